"""Replacements for a block's two residual connections. Each fuses the sum with the layers before it."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from vitrail.kernels.gradients import AddLinear, FeedForward
from vitrail.kernels.modules import FusedLayerNorm, FusedWindowAttention, fusable, hooked, kernel_dtype, needs_gradient
from vitrail.kernels.narrow_mlp import WIDTHS, narrow_mlp
from vitrail.nn.block import Residual


class DeferredSum(NamedTuple):
    """x + linear(mixed), not yet computed. In a narrow block, the MLP's kernel computes it as well."""

    x: Tensor
    mixed: Tensor
    weight: Tensor
    bias: Tensor


class AttentionResidual(Residual):
    """Replaces `add1`. In a narrow block it returns a `DeferredSum`, which `MLPResidual` takes."""

    def forward(self, x: Tensor, norm: nn.Module, attention: Any, *arguments: Any) -> Any:
        bias, first, merger, positions = arguments
        windowed = isinstance(attention, FusedWindowAttention)
        suitable = first is None and fusable(attention) and fusable(attention.out)
        if windowed:  # its kernel also does the work of these
            suitable = suitable and fusable(attention.qkv, attention.attend)
        dtype = kernel_dtype(x, attention.out.weight) if suitable else None
        if not dtype:
            return super().forward(x, norm, attention, *arguments)
        x, normed = norm.with_skip(x, dtype) if isinstance(norm, FusedLayerNorm) and fusable(norm) else (x, norm(x))
        if windowed:
            mixed = attention.mix_grid(normed.to(dtype))
        else:
            mixed = attention.mix(normed, bias, None, merger, positions)
        projection = _scaled_weights(attention.out, self, mixed.dtype)
        if x.shape[-1] in WIDTHS and not (self.training or merger or hooked(self)):
            return DeferredSum(x, mixed, *projection)
        return AddLinear.apply(x, _survival(x, self), mixed, *projection)


class MLPResidual(Residual):
    """Replaces `add2`."""

    def forward(self, x: Any, norm: Any, mlp: Any, *_: Any) -> Tensor:
        deferred = x if isinstance(x, DeferredSum) else None
        x = deferred.x if deferred else x
        dtype = kernel_dtype(x, mlp.up.weight) if fusable(norm, mlp, *mlp.children()) else None
        weights = []
        if dtype:
            weights = [norm.weight, norm.bias, mlp.up.weight.to(dtype), mlp.up.bias]
            weights += _scaled_weights(mlp.down, self, dtype)
        if deferred:
            if dtype and not (self.training or needs_gradient(*deferred, *weights)):
                return narrow_mlp(x, weights, norm.eps, None, deferred.mixed, [deferred.weight, deferred.bias])
            x = AddLinear.apply(x, None, deferred.mixed, deferred.weight, deferred.bias)
        return FeedForward.apply(x, _survival(x, self), norm.eps, *weights) if dtype else super().forward(x, norm, mlp)


def _scaled_weights(layer: nn.Linear, residual: Residual, dtype: torch.dtype) -> list[Tensor]:
    """The weight and bias of a branch's last layer, with the layer scale multiplied in."""
    if residual.scale is None:
        return [layer.weight.to(dtype), layer.bias]
    return [(layer.weight * residual.scale[:, None]).to(dtype), layer.bias * residual.scale]


def _survival(x: Tensor, residual: Residual) -> Tensor | None:
    """Stochastic depth's factor for each image: 0 where the branch is dropped."""
    if not (residual.training and residual.drop_rate):
        return None
    return x.new_empty(len(x), dtype=torch.float32).bernoulli_(1 - residual.drop_rate).div_(1 - residual.drop_rate)
