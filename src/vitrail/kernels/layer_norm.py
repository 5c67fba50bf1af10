"""Layer norm with many rows to a program, which narrow rows need. It can gather Swin's 2x2 groups as it reads."""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import multiprocessors, power_of_two, tiles


def plain_layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float, merge: bool, dtype: torch.dtype) -> Tensor:
    if merge:
        x = F.pad(x, (0, 0, 0, x.shape[2] % 2, 0, x.shape[1] % 2))
        x = torch.cat([x[:, row::2, column::2] for column in (0, 1) for row in (0, 1)], dim=-1)
    return F.layer_norm(x, weight.shape, weight, bias, eps)


def plain_gradients(d_out: Tensor, x: Tensor, weight: Tensor, eps: float, merge: bool, d_skip: Tensor | None) -> Any:
    norm = partial(plain_layer_norm, eps=eps, merge=merge, dtype=x.dtype)
    d_x, d_weight, d_bias = torch.func.vjp(norm, x, weight, weight)[1](d_out)
    return d_x if d_skip is None else d_x + d_skip, torch.stack([d_weight, d_bias])


def _empty_output(x: Tensor, weight: Tensor, bias: Tensor, eps: float, merge: bool, dtype: torch.dtype) -> Tensor:
    shape = (x.shape[0], tiles(x.shape[1], 2), tiles(x.shape[2], 2), 4 * x.shape[3]) if merge else x.shape
    return x.new_empty(shape, dtype=dtype)


def _empty_gradients(d_out: Tensor, x: Tensor, weight: Tensor, *_: Any) -> tuple[Tensor, Tensor]:
    return x.new_empty(x.shape), weight.new_empty(2, len(weight))


@operation(plain_layer_norm, _empty_output, batched="x")
def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float, merge: bool, dtype: torch.dtype) -> Tensor:
    """Normalise the last axis into `dtype`. With `merge`, (B, H, W, D) -> (B, H / 2, W / 2, 4 D), rounding up."""
    out = _empty_output(x, weight, bias, eps, merge, dtype)
    sizes = _sizes(x, out, merge, tile=2048)
    _normalise[(tiles(sizes["count"], sizes["ROWS"]),)](x.contiguous(), weight, bias, out, eps, **sizes)
    return out


@operation(plain_gradients, _empty_gradients, batched="d_out x d_skip")
def layer_norm_backward(
    d_out: Tensor, x: Tensor, weight: Tensor, eps: float, merge: bool, d_skip: Tensor | None
) -> tuple[Tensor, Tensor]:
    """The gradient of x, with `d_skip` from the residual path added, and those of the weight and bias as (2, D)."""
    sizes = _sizes(x, d_out, merge, tile=1024)
    programs = min(tiles(sizes["count"], sizes["ROWS"]), 8 * multiprocessors(x.device))
    d_x = x.new_empty(x.shape)
    sums = x.new_empty(programs, 2, len(weight), dtype=torch.float32)
    d_skip = None if d_skip is None else d_skip.contiguous()
    tensors = d_out.contiguous(), x.contiguous(), weight, d_skip, d_x, sums
    _normalise_backward[(programs,)](*tensors, eps, **sizes, num_warps=2 if sizes["COLUMNS"] in (512, 1024) else 4)
    return d_x, sums.sum(0).to(weight.dtype)


def _sizes(x: Tensor, out: Tensor, merge: bool, tile: int) -> dict[str, int]:
    height, width = x.shape[1:3] if merge else (0, 0)
    channels = out.shape[-1]
    tiling = {"ROWS": max(tile // power_of_two(channels), 1), "COLUMNS": power_of_two(channels)}
    return {"count": out.numel() // channels, "height": height, "width": width, "D": channels, "MERGE": merge, **tiling}


@triton.jit
def _sources(rows, columns, inside, height, width, D: tl.constexpr, MERGE: tl.constexpr):
    """Where each element of a tile lies in x, and whether it does: a group on an odd edge is padded with zeros."""
    if MERGE:
        down = (height + 1) // 2
        across = (width + 1) // 2
        member = columns // (D // 4)
        row, column = rows // across % down * 2 + member % 2, rows % across * 2 + member // 2
        tokens = (rows // (down * across) * height + row) * width + column
        offsets = tokens.to(tl.int64) * (D // 4) + columns % (D // 4)
        inside = inside & (row < height) & (column < width)
    else:
        offsets = rows.to(tl.int64) * D + columns
    return offsets, inside


@triton.jit
def standardise(values, inside, eps, D: tl.constexpr):
    """Rows of mean 0 and variance 1, and the factor that each was scaled by. Outside its D columns, a row is 0."""
    centred = tl.where(inside, values - tl.sum(values, 1)[:, None] * (1 / D), 0.0)
    factor = tl.rsqrt(tl.sum(centred * centred, 1) * (1 / D) + eps)[:, None]
    return centred * factor, factor


@triton.jit(do_not_specialize=["count", "height", "width"])
def _normalise(
    x, weight, bias, out, eps, count, height, width,
    D: tl.constexpr, MERGE: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr,
):  # fmt: skip
    rows, columns = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None], tl.arange(0, COLUMNS)[None, :]
    inside = (rows < count) & (columns < D)
    sources, present = _sources(rows, columns, inside, height, width, D, MERGE)
    standard, _ = standardise(tl.load(x + sources, present, 0.0).to(tl.float32), columns < D, eps, D)
    normed = standard * tl.load(weight + columns, columns < D) + tl.load(bias + columns, columns < D)
    tl.store(out + rows.to(tl.int64) * D + columns, normed, inside)


@triton.jit(do_not_specialize=["count", "height", "width"])
def _normalise_backward(
    d_out, x, weight, d_skip, d_x, sums, eps, count, height, width,
    D: tl.constexpr, MERGE: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr,
):  # fmt: skip
    columns = tl.arange(0, COLUMNS)[None, :]
    gain = tl.load(weight + columns, columns < D, 0.0).to(tl.float32)
    d_weight = tl.zeros((ROWS, COLUMNS), tl.float32)
    d_bias = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(tl.program_id(0) * ROWS, count, tl.num_programs(0) * ROWS):
        rows = start + tl.arange(0, ROWS)[:, None]
        inside = (rows < count) & (columns < D)
        sources, present = _sources(rows, columns, inside, height, width, D, MERGE)
        values = tl.load(x + sources, present, 0.0).to(tl.float32)
        d_normed = tl.load(d_out + rows.to(tl.int64) * D + columns, inside, 0.0).to(tl.float32)
        d_values = 0.0 if d_skip is None else tl.load(d_skip + sources, present).to(tl.float32)
        standard, factor = standardise(values, columns < D, eps, D)
        d_weight += d_normed * standard
        d_bias += d_normed
        d_standard = d_normed * gain
        along = tl.sum(d_standard, 1)[:, None] + standard * tl.sum(d_standard * standard, 1)[:, None]
        tl.store(d_x + sources, d_values + (d_standard - along * (1 / D)) * factor, present)
    sums += tl.program_id(0) * 2 * D + columns
    tl.store(sums, tl.sum(d_weight, 0)[None, :], columns < D)
    tl.store(sums + D, tl.sum(d_bias, 0)[None, :], columns < D)
