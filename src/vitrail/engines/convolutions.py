"""Convolutions that keep their precision. Each mode applies to its own thread, unlike `torch.backends`."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.modules.utils import _pair
from torch.overrides import TorchFunctionMode


class NarrowMapsInFP32(TorchFunctionMode):
    """Runs a convolution in fp32 if its input is narrower than its stride, as deep in a ResNet on small images.

    For such an input, oneDNN's AVX-512 kernel for the bf16 weight gradient reads scratch memory that it has not
    written (seen in oneDNN 3.12). The gradient is NaN whenever that memory happens to hold a NaN or an infinity.
    """

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is not torch.conv2d:
            return function(*args, **(kwargs or {}))
        x, weight, bias, stride, *others = _arguments(*args, **(kwargs or {}))
        if x.shape[-1] >= stride[-1]:
            return function(x, weight, bias, stride, *others)
        with torch.autocast("cpu", enabled=False):
            return function(x.float(), weight, bias, stride, *others).bfloat16()


class WithoutTF32(TorchFunctionMode):
    """By default cuDNN rounds the inputs of an fp32 convolution to TF32, which keeps ten bits of each."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is not torch.conv2d:
            return function(*args, **(kwargs or {}))
        x, weight, bias, stride, padding, dilation, groups = _arguments(*args, **(kwargs or {}))
        flags = {"benchmark": False, "deterministic": False, "cudnn_enabled": True, "allow_tf32": False}
        return torch._convolution(x, weight, bias, stride, padding, dilation, False, (0, 0), groups, **flags)


def _arguments(
    x: Tensor, weight: Tensor, bias: Any = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1
) -> tuple[Any, ...]:
    """All the arguments of `torch.conv2d`, in order."""
    return x, weight, bias, _pair(stride), _pair(padding), _pair(dilation), groups
