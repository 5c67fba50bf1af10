"""The middle of an MLP's backward pass. It computes the hidden layer again, so the forward pass need not keep it."""

from typing import Any

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.gelu import gelu_and_slope
from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import tiled, tiles

_ROWS, _COLUMNS, _DEPTH = 128, 64, 32


def plain_hidden_backward(normed: Tensor, d_update: Tensor, up: Tensor, up_bias: Tensor, down: Tensor) -> Any:
    hidden, backward, *_ = torch.func.vjp(F.gelu, F.linear(normed, up, up_bias))
    (d_before,) = backward(d_update @ down)
    return hidden, d_before, d_before.flatten(0, -2).sum(0)


def _empty_outputs(normed: Tensor, d_update: Tensor, up: Tensor, up_bias: Tensor, down: Tensor) -> tuple[Tensor, ...]:
    shape = *normed.shape[:-1], len(up)
    return normed.new_empty(shape), normed.new_empty(shape), torch.empty_like(up_bias)


@operation(plain_hidden_backward, _empty_outputs, batched="normed d_update")
def hidden_backward(
    normed: Tensor, d_update: Tensor, up: Tensor, up_bias: Tensor, down: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The hidden layer, the gradient before its GELU, and the gradient of `up_bias`."""
    hidden, d_before, _ = _empty_outputs(normed, d_update, up, up_bias, down)
    sums = up.new_empty(tiles(hidden.numel() // len(up), _ROWS), len(up), dtype=torch.float32)
    _hidden_backward[(len(sums) * len(up) // _COLUMNS,)](
        tiled(normed, _ROWS, _DEPTH), tiled(d_update, _ROWS, _DEPTH), tiled(up, _COLUMNS, _DEPTH), up_bias,
        tiled(down, _DEPTH, _COLUMNS), tiled(hidden, _ROWS, _COLUMNS), tiled(d_before, _ROWS, _COLUMNS), sums,
        *up.shape,
    )  # fmt: skip
    return hidden, d_before, sums.sum(0).to(up_bias.dtype)


@triton.jit
def _hidden_backward(
    normed, d_update, up, up_bias, down, hidden, d_before, sums, HIDDEN: tl.constexpr, D: tl.constexpr
):  # fmt: skip
    ROWS: tl.constexpr = hidden.block_shape[0]
    COLUMNS: tl.constexpr = hidden.block_shape[1]
    strip = tl.program_id(0) // (HIDDEN // COLUMNS)
    left = tl.program_id(0) % (HIDDEN // COLUMNS) * COLUMNS
    top = strip * ROWS
    columns = left + tl.arange(0, COLUMNS)
    before = tl.zeros((ROWS, COLUMNS), tl.float32)
    d_after = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(0, D, normed.block_shape[1]):
        before = tl.dot(normed.load([top, start]), up.load([left, start]).T, before)
        d_after = tl.dot(d_update.load([top, start]), down.load([start, left]), d_after)
    after, slope = gelu_and_slope(before + tl.load(up_bias + columns)[None, :])
    hidden.store([top, left], after.to(hidden.dtype))
    d_before.store([top, left], (d_after * slope).to(hidden.dtype))
    tl.store(sums + strip * HIDDEN + columns, tl.sum(d_after * slope, 0))
