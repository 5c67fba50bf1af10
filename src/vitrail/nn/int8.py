"""A linear layer or a convolution on integers, written in floats so that it runs anywhere."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

INPUT_LEVELS = 255
# Seven bits. Processors without VNNI add pairs of products in 16 bits, which eight-bit weights would overflow.
WEIGHT_LEVELS = 63


class Int8(nn.Module):
    """Each input channel has its own range, mapped to the integers 0 to 255, and each output channel its own scale.

    The ranges are folded into the weights and the bias, so they cost nothing. An export shows the rounding as the
    quantisation operations that OpenVINO and ONNX Runtime turn into integer products.
    """

    weight: Tensor
    scale: Tensor
    bias: Tensor
    gain: Tensor
    offset: Tensor
    as_convolution = False  # run a linear layer as a 1x1 convolution, for a runtime whose kernel for that is faster

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        assert isinstance(layer, nn.Linear | nn.Conv2d)
        outputs, inputs = layer.weight.shape[:2]
        self.geometry: Any = (layer.stride, layer.padding, layer.dilation) if isinstance(layer, nn.Conv2d) else None
        self.register_buffer("weight", torch.zeros(layer.weight.shape, dtype=torch.int8))
        self.register_buffer("scale", torch.ones(outputs))
        self.register_buffer("bias", torch.zeros(outputs))
        self.register_buffer("gain", torch.ones(inputs))
        self.register_buffer("offset", torch.zeros(inputs))

    def forward(self, x: Tensor) -> Tensor:
        # The bias cancels most of the product, so 16-bit floats would leave little of the answer.
        with torch.autocast(x.device.type, enabled=False):
            per_channel = (-1, 1, 1) if self.geometry else (-1,)
            levels = x * self.gain.view(per_channel) + self.offset.view(per_channel)
            levels = torch.fake_quantize_per_tensor_affine(levels, 1.0, 0, 0, INPUT_LEVELS)
            if self.geometry:
                return F.conv2d(levels, self._weight(self.weight), self.bias, *self.geometry)
            if self.as_convolution:
                row = levels.reshape(1, 1, -1, len(self.gain)).permute(0, 3, 1, 2)
                row = F.conv2d(row, self._weight(self.weight[:, :, None, None]), self.bias)
                return row.permute(0, 2, 3, 1).reshape(*x.shape[:-1], len(self.scale))
            return F.linear(levels, self._weight(self.weight), self.bias)

    def _weight(self, integers: Tensor) -> Tensor:
        """The weight in floats. An export rounds it again, which marks it as integers for the runtime."""
        weight = integers * self.scale.view(-1, *[1] * (integers.ndim - 1))
        if not (torch.jit.is_tracing() or torch.compiler.is_exporting()):
            return weight
        zeros = torch.zeros(len(self.scale), dtype=torch.int32)
        return torch.fake_quantize_per_channel_affine(weight, self.scale, zeros, 0, -128, 127)
