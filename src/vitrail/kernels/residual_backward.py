"""The gradient that enters a residual branch, and in the same pass that of the branch's last bias."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import by_image, multiprocessors, power_of_two, tiles


def plain_residual_backward(d_out: Tensor, survival: Tensor | None, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    d_update = d_out if survival is None else d_out * by_image(survival, d_out)
    return d_update, d_update.flatten(0, -2).sum(0)


def _empty_outputs(d_out: Tensor, survival: Tensor | None, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    return d_out.new_empty(d_out.shape, dtype=dtype), d_out.new_empty(d_out.shape[-1], dtype=torch.float32)


@operation(plain_residual_backward, _empty_outputs, batched="d_out survival")
def residual_backward(d_out: Tensor, survival: Tensor | None, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """`d_out` (B, ..., D) times `survival` (B,) in `dtype`, and its sum (D,)."""
    width = d_out.shape[-1]
    columns = power_of_two(d_out.shape[-1])
    count = d_out.numel() // width
    rows = max(4096 // columns, 1)
    d_update = d_out.new_empty(d_out.shape, dtype=dtype)
    sums = d_out.new_empty(min(tiles(count, rows), 4 * multiprocessors(d_out.device)), width, dtype=torch.float32)
    per_image = count // len(d_out)
    _scale_and_sum[(len(sums),)](d_out.contiguous(), survival, d_update, sums, count, per_image, width, rows, columns)
    return d_update, sums.sum(0)


@triton.jit(do_not_specialize=["count", "per_image"])
def _scale_and_sum(
    d_out, survival, d_update, sums, count, per_image, D: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr
):  # fmt: skip
    columns = tl.arange(0, COLUMNS)[None, :]
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(tl.program_id(0) * ROWS, count, tl.num_programs(0) * ROWS):
        rows = start + tl.arange(0, ROWS)[:, None]
        offsets = rows.to(tl.int64) * D + columns
        inside = (rows < count) & (columns < D)
        values = tl.load(d_out + offsets, inside, 0.0).to(tl.float32)
        if survival is not None:
            values *= tl.load(survival + rows // per_image, rows < count, 0.0)
        tl.store(d_update + offsets, values, inside)
        total += values
    tl.store(sums + tl.program_id(0) * D + columns, tl.sum(total, 0)[None, :], columns < D)
