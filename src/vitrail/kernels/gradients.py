"""The kernels as differentiable functions."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd import Function
from torch.autograd.function import once_differentiable

from vitrail.kernels.hidden_backward import hidden_backward
from vitrail.kernels.layer_norm import layer_norm, layer_norm_backward
from vitrail.kernels.linear import linear
from vitrail.kernels.narrow_mlp import WIDTHS, narrow_mlp
from vitrail.kernels.residual_backward import residual_backward
from vitrail.kernels.window_attention import window_attention, window_attention_backward

_FEW_ROWS = 2048  # fewer would leave most of a GPU idle under the tiles of `linear`


class Norm(Function):
    """Returns x and its norm. The gradient of a residual connection from that x is added inside the norm's kernel."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, gain: Tensor, shift: Tensor, eps: float, merge: bool, dtype: torch.dtype) -> Any:
        ctx.save_for_backward(x, gain)
        ctx.set_materialize_grads(False)
        ctx.settings = (eps, merge)
        return x.view_as(x), layer_norm(x, gain, shift, eps, merge, dtype)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_skip: Tensor | None, d_normed: Tensor) -> Any:
        d_x, (d_gain, d_shift) = layer_norm_backward(d_normed, *ctx.saved_tensors, *ctx.settings, d_skip)
        return d_x, d_gain, d_shift, None, None, None


class AttendInWindows(Function):
    @staticmethod
    def forward(ctx: Any, qkv: Tensor, qkv_bias: Tensor, table: Tensor, window: int, shift: int) -> Tensor:
        ctx.save_for_backward(qkv, qkv_bias, table)
        ctx.settings = (window, shift)
        return window_attention(qkv, qkv_bias, table, window, shift)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> Any:
        return *window_attention_backward(d_out, *ctx.saved_tensors, *ctx.settings), None, None


class AddLinear(Function):
    """x + survival * linear(mixed), where `survival` (B,) is stochastic depth's factor, or None."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, survival: Tensor | None, mixed: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(survival, mixed, weight)
        return _add_linear(x, survival, mixed, weight, bias)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> Any:
        survival, mixed, weight = ctx.saved_tensors
        d_update, d_bias = residual_backward(d_out, survival, weight.dtype)
        return d_out, None, d_update @ weight, _weight_gradient(d_update, mixed), d_bias


class FeedForward(Function):
    """x + survival * MLP(norm(x)). The backward pass computes the hidden layer again, so that it need not be stored."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, survival: Tensor | None, eps: float, *weights: Tensor) -> Tensor:
        ctx.save_for_backward(x, survival, *weights[:-1])
        ctx.eps = eps
        gain, shift, up, up_bias, down, down_bias = weights
        if x.shape[-1] in WIDTHS:
            return narrow_mlp(x, list(weights), eps, survival, None, [])
        normed = layer_norm(x, gain, shift, eps, False, up.dtype)
        if _has_few_rows(x):
            hidden = F.gelu(F.linear(normed, up, up_bias))
        else:
            hidden = linear(normed, up, up_bias, None, None, None)
        return _add_linear(x, survival, hidden, down, down_bias)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> Any:
        x, survival, gain, shift, up, up_bias, down = ctx.saved_tensors
        d_update, d_down_bias = residual_backward(d_out, survival, up.dtype)
        normed = layer_norm(x, gain, shift, ctx.eps, False, up.dtype)
        hidden, d_before, d_up_bias = hidden_backward(normed, d_update, up, up_bias, down)
        d_x, (d_gain, d_shift) = layer_norm_backward(d_before @ up, x, gain, ctx.eps, False, d_out)
        d_up = _weight_gradient(d_before, normed)
        d_down = _weight_gradient(d_update, hidden)
        return d_x, None, None, d_gain, d_shift, d_up, d_up_bias, d_down, d_down_bias


def _has_few_rows(x: Tensor) -> bool:
    return x.numel() < _FEW_ROWS * x.shape[-1]


def _add_linear(x: Tensor, survival: Tensor | None, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    if survival is None and _has_few_rows(x):
        return x + F.linear(inputs, weight, bias.to(weight.dtype))
    return linear(inputs, weight, bias, None, survival, x)


def _weight_gradient(d_outputs: Tensor, inputs: Tensor) -> Tensor:
    return d_outputs.flatten(0, -2).T @ inputs.flatten(0, -2)
