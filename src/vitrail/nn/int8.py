"""A linear layer or a convolution on integers, written in floats so that it runs anywhere."""

from contextlib import nullcontext
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

INPUT_LEVELS = 255
# Seven bits. Processors without VNNI add pairs of products in 16 bits, which eight-bit weights would overflow.
WEIGHT_LEVELS = 63

# In an exported graph, these two operators stand for the functions below. Each format translates them into the
# quantisation operations that its runtime turns into integer products.
torch.library.define("vitrail::round_to_uint8", "(Tensor x) -> Tensor")
torch.library.define("vitrail::dequantise", "(Tensor integers, Tensor scale) -> Tensor")
torch.library.impl("vitrail::round_to_uint8", "Meta", lambda x: x.new_empty(x.shape))
torch.library.impl("vitrail::dequantise", "Meta", lambda integers, scale: scale.new_empty(integers.shape))


def round_to_uint8(x: Tensor) -> Tensor:
    """The nearest of the whole numbers 0 to 255, as floats."""
    if torch.compiler.is_exporting():
        return torch.ops.vitrail.round_to_uint8(x)
    return torch.fake_quantize_per_tensor_affine(x, 1.0, 0, 0, INPUT_LEVELS)


def dequantise(integers: Tensor, scale: Tensor) -> Tensor:
    """Weights in floats, given a `scale` for each output channel."""
    if torch.compiler.is_exporting():
        return torch.ops.vitrail.dequantise(integers, scale)
    return integers * scale.view(-1, *[1] * (integers.ndim - 1))


class Int8(nn.Module):
    """Each input channel has its own range, mapped to the integers 0 to 255, and each output channel its own scale.

    The ranges are folded into the weights and the bias, so they cost nothing.
    """

    weight: Tensor
    scale: Tensor
    bias: Tensor
    gain: Tensor
    offset: Tensor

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
        in_autocast = torch.is_autocast_enabled(x.device.type)
        with torch.autocast(x.device.type, enabled=False) if in_autocast else nullcontext():
            weight = dequantise(self.weight, self.scale)
            if self.geometry:
                levels = round_to_uint8(x * self.gain.view(-1, 1, 1) + self.offset.view(-1, 1, 1))
                return F.conv2d(levels, weight, self.bias, *self.geometry)
            return F.linear(round_to_uint8(x * self.gain + self.offset), weight, self.bias)
