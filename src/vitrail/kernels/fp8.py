"""8-bit floats in the three large linear layers of each wide block, for inference.

Nothing is calibrated. A norm's output has a known bound, which sets its scale, and the hidden layer is stored as it is,
saturating at 448. `optimize` measures what that costs on the user's images.
"""

import torch
from torch import Tensor, nn

from vitrail.kernels.layer_norm import layer_norm
from vitrail.kernels.linear import linear
from vitrail.kernels.modules import fusable
from vitrail.kernels.narrow_mlp import WIDTHS
from vitrail.kernels.residuals import MLPResidual
from vitrail.nn.attention import Attention
from vitrail.nn.block import Block

FP8 = torch.float8_e4m3fn
_LARGEST = torch.finfo(FP8).max


class Fp8Norm(nn.Module):
    """A layer norm whose output is fp8, in units of `unit`."""

    def __init__(self, norm: nn.Module) -> None:
        super().__init__()
        assert isinstance(norm, nn.LayerNorm)  # no other block is fused
        bound = (norm.weight.abs() * len(norm.weight) ** 0.5 + norm.bias.abs()).max().float()
        self.unit = bound.clamp(min=1e-12) / _LARGEST
        self.gain = norm.weight.float() / self.unit
        self.shift = norm.bias.float() / self.unit
        self.eps = norm.eps

    def forward(self, x: Tensor) -> Tensor:
        return layer_norm(x, self.gain, self.shift, self.eps, False, FP8)


class Fp8Linear(nn.Module):
    """fp8 inputs in units of `unit` -> bf16."""

    def __init__(self, layer: nn.Linear, unit: Tensor) -> None:
        super().__init__()
        self.unit = unit
        self.bias = layer.bias.bfloat16()
        self.weight, self.scale = _quantised(layer.weight, layer.weight.abs().max())

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        y = torch._scaled_mm(rows, self.weight.T, self.unit, self.scale, self.bias, None, torch.bfloat16, True)
        return y.unflatten(0, x.shape[:-1])


class Fp8MLPResidual(nn.Module):
    """x + MLP(norm(x)), from its own copy of the block's weights, with a scale for each output of both layers."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        self.norm = Fp8Norm(block.norm2)
        up = block.mlp.up
        down = block.mlp.down
        weight, scale = _quantised(up.weight, up.weight.abs().amax(1))
        self.up = weight, up.bias, scale * self.norm.unit
        weight, scale = _quantised(down.weight, down.weight.abs().amax(1))
        layer_scale = 1.0 if block.add2.scale is None else block.add2.scale
        self.down = weight, down.bias * layer_scale, scale * layer_scale

    def forward(self, x: Tensor, *_: nn.Module) -> Tensor:
        hidden = linear(self.norm(x), *self.up, None, None)
        return linear(hidden, *self.down, None, x)


@torch.no_grad()
def use_fp8(model: nn.Module) -> None:
    """Quantise a fused model in place. Afterwards it can only run inference, in bf16, on its present device."""
    for block in [part for part in model.modules() if isinstance(part, Block)]:
        wide = block.attention.width > max(WIDTHS)
        if wide and isinstance(block.add2, MLPResidual) and fusable(*block.mlp.children()):
            block.add_module("add2", Fp8MLPResidual(block))
            if type(block.attention) is Attention:
                norm = Fp8Norm(block.norm1)
                block.add_module("norm1", norm)
                block.attention.add_module("qkv", Fp8Linear(block.attention.qkv, norm.unit))


def _quantised(weight: Tensor, largest: Tensor) -> tuple[Tensor, Tensor]:
    scale = largest.float().clamp(min=1e-12) / _LARGEST
    return (weight.float() / scale[..., None]).to(FP8), scale
