"""A linear layer that also applies what follows it, so that its output is written once."""

from typing import NamedTuple

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.gelu import twice_gelu
from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import by_image, halves, is_hopper, multiprocessors, tiled, tiles


class Tiling(NamedTuple):
    columns: int
    warps: int
    stages: int
    resident: int = 0  # programs on each multiprocessor, which loop over the tiles; 0 starts a program for each tile
    halved: bool = False  # finish a tile in two halves, to save shared memory


_ROWS = 128
_BYTES_PER_STEP = 128
_PORTABLE = Tiling(128, 4, 3)
# The fastest tilings on an H100. They need its shared memory.
_WITH_GELU = Tiling(128, 4, 3, 2, True)
_DEEP = Tiling(128, 8, 5, 1)
_LARGE = Tiling(256, 8, 3, 1, True)


def plain_linear(
    x: Tensor, weight: Tensor, bias: Tensor, scale: Tensor | None, survival: Tensor | None, skip: Tensor | None
) -> Tensor:
    y = (F.linear(x, weight) if scale is None else F.linear(x, weight) * scale) + bias
    return F.gelu(y) if skip is None else skip + (y if survival is None else by_image(survival, y) * y)


def _empty_output(
    x: Tensor, weight: Tensor, bias: Tensor, scale: Tensor | None, survival: Tensor | None, skip: Tensor | None
) -> Tensor:
    return (x if skip is None else skip).new_empty(*x.shape[:-1], len(weight))


@operation(plain_linear, _empty_output, batched="x survival skip")
def linear(
    x: Tensor, weight: Tensor, bias: Tensor, scale: Tensor | None, survival: Tensor | None, skip: Tensor | None
) -> Tensor:
    """With y = x weightᵀ scale + bias: `skip` + `survival` * y, or GELU(y) where there is no `skip`.

    The operands are 16-bit or fp8. `scale` has a factor for each output, and `survival` one for each image.
    """
    out = _empty_output(x, weight, bias, scale, survival, skip)
    count = x.numel() // x.shape[-1]
    columns, warps, stages, resident, halved = _tiling(weight, skip)
    depth = _BYTES_PER_STEP // x.element_size()
    part = columns // (1 + halved)
    programs = tiles(count, _ROWS) * tiles(len(weight), columns)
    _linear[(min(programs, resident * multiprocessors(x.device)) or programs,)](
        tiled(x, _ROWS, depth), tiled(weight, columns, depth), bias, scale, survival,
        None if skip is None else tiled(skip, _ROWS, part), tiled(out, _ROWS, part),
        count, count // len(x), *weight.shape, resident > 0, num_warps=warps, num_stages=stages,
    )  # fmt: skip
    return out


def _tiling(weight: Tensor, skip: Tensor | None) -> Tiling:
    outputs, inputs = weight.shape
    if not is_hopper(weight.device):
        return _PORTABLE
    if skip is None:
        return _WITH_GELU
    if inputs < 768 or skip.element_size() > 2:
        return _PORTABLE
    return _DEEP if outputs % 256 else _LARGE


@triton.jit
def _finish(y, bias, scale, survival, skip, out, top, left, count, per_image, N: tl.constexpr):
    rows, columns = top + tl.arange(0, y.shape[0])[:, None], left + tl.arange(0, y.shape[1])[None, :]
    if scale is not None:
        y *= tl.load(scale + columns, columns < N)
    y += tl.load(bias + columns, columns < N)
    if survival is not None:
        y *= tl.load(survival + rows // per_image, rows < count)
    y = 0.5 * twice_gelu(y) if skip is None else y + skip.load([top, left])
    out.store([top, left], y.to(out.dtype))


@triton.jit
def _tile(x, weight, bias, scale, survival, skip, out, tile, count, per_image, N: tl.constexpr, K: tl.constexpr):
    ROWS: tl.constexpr = x.block_shape[0]
    COLUMNS: tl.constexpr = weight.block_shape[0]
    ACROSS: tl.constexpr = (N + COLUMNS - 1) // COLUMNS
    top, left = tile // ACROSS * ROWS, tile % ACROSS * COLUMNS
    y = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(0, K, x.block_shape[1]):
        y = tl.dot(x.load([top, start]), weight.load([left, start]).T, y)
    if out.block_shape[1] < COLUMNS:
        first, second = halves(y)
        _finish(first, bias, scale, survival, skip, out, top, left, count, per_image, N)
        _finish(second, bias, scale, survival, skip, out, top, left + COLUMNS // 2, count, per_image, N)
    else:
        _finish(y, bias, scale, survival, skip, out, top, left, count, per_image, N)


@triton.jit(do_not_specialize=["count", "per_image"])
def _linear(
    x, weight, bias, scale, survival, skip, out, count, per_image, N: tl.constexpr, K: tl.constexpr, LOOP: tl.constexpr
):  # fmt: skip
    if LOOP:
        total = tl.cdiv(count, x.block_shape[0]) * tl.cdiv(N, weight.block_shape[0])
        for tile in tl.range(tl.program_id(0), total, tl.num_programs(0), flatten=True):
            _tile(x, weight, bias, scale, survival, skip, out, tile, count, per_image, N, K)
    else:
        _tile(x, weight, bias, scale, survival, skip, out, tl.program_id(0), count, per_image, N, K)
