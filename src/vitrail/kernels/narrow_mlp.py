"""Norm, MLP and residual in one kernel, for rows that fit in registers: the hidden layer never reaches memory."""

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.gelu import twice_gelu
from vitrail.kernels.operation import like_first, operation
from vitrail.kernels.tiles import by_image, is_hopper, tiled, tiles

# For each width: rows of a program, hidden values of a step, width of a piece of a row, and most registers.
# Triton 3.6 miscompiles a row of one piece that is as wide as a step.
_TILINGS = {
    32: (64, 64, 32, 168),
    64: (64, 32, 64, 168),
    96: (64, 64, 32, 168),
    128: (64, 32, 128, 168),
    192: (128, 64, 64, 255),
    256: (64, 32, 256, 255),
}
WIDTHS = tuple(_TILINGS)


def plain_narrow_mlp(
    x: Tensor, weights: list[Tensor], eps: float, survival: Tensor | None, mixed: Tensor | None, proj: list[Tensor]
) -> Tensor:
    gain, shift, up, up_bias, down, down_bias = weights
    if mixed is not None:
        x = x + F.linear(mixed, *proj)
    update = F.linear(F.gelu(F.linear(F.layer_norm(x, gain.shape, gain, shift, eps), up, up_bias)), down, down_bias)
    return x + (update if survival is None else by_image(survival, x) * update)


@operation(plain_narrow_mlp, like_first, batched="x survival mixed")
def narrow_mlp(
    x: Tensor, weights: list[Tensor], eps: float, survival: Tensor | None, mixed: Tensor | None, proj: list[Tensor]
) -> Tensor:
    """x + survival * MLP(norm(x)), where `survival` (B,) is stochastic depth's factor.

    `weights` are the weight and bias of the norm and of both layers.
    Attention's output `mixed`, if given, is first added to x through the weight and bias in `proj`.
    """
    gain, shift, up, up_bias, down, down_bias = weights
    out = like_first(x)
    hidden, width = up.shape
    count = x.numel() // x.shape[-1]
    rows, step, piece, registers = _TILINGS[width]
    stages = 2 if width == 96 or (width == 256 and mixed is None) else 3  # to leave shared memory for other programs
    if width >= 192 and not is_hopper(x.device):  # a GeForce has 99 kB of shared memory
        rows = 64
        step = 32
        stages = 2
    before = [None] * 3 if mixed is None else [tiled(mixed, rows, 32), tiled(proj[0], piece, 32), proj[1]]
    _narrow_mlp[(tiles(count, rows),)](
        tiled(x, rows, piece), *before, gain, shift, tiled(up, step, piece), up_bias, tiled(down, piece, step),
        down_bias, survival, tiled(out, rows, piece), eps, count, count // len(x), width, hidden,
        num_warps=rows // 16, num_stages=stages, maxnreg=registers,
    )  # fmt: skip
    return out


@triton.jit
def _vector(values, start, LENGTH: tl.constexpr):
    return tl.load(values + start + tl.arange(0, LENGTH)[None, :]).to(tl.float32)


@triton.jit
def _accumulate(sums, inputs, weight, start):
    """Add to each piece of the rows its part of a product, for the weight's columns from `start`."""
    result = ()
    for i in tl.static_range(len(sums)):
        result += (tl.dot(inputs, weight.load([i * weight.block_shape[0], start]).T, sums[i]),)
    return result


@triton.jit(do_not_specialize=["count", "per_image"])
def _narrow_mlp(
    x, mixed, proj, proj_bias, gain, shift, up, up_bias, down, down_bias, survival, out, eps, count, per_image,
    D: tl.constexpr, HIDDEN: tl.constexpr,
):  # fmt: skip
    """A tile's sides are powers of two, so the rows are held as a tuple of pieces. The products accumulate in them."""
    ROWS: tl.constexpr = x.block_shape[0]
    PIECE: tl.constexpr = x.block_shape[1]
    STEP: tl.constexpr = up.block_shape[0]
    top = tl.program_id(0) * ROWS
    pieces = ()
    for left in tl.static_range(0, D, PIECE):
        values = x.load([top, left]).to(tl.float32)
        pieces += (values if mixed is None else values + _vector(proj_bias, left, PIECE),)
    if mixed is not None:
        for start in range(0, D, mixed.block_shape[1]):
            pieces = _accumulate(pieces, mixed.load([top, start]), proj, start)

    total = tl.zeros((ROWS,), tl.float32)
    squares = tl.zeros((ROWS,), tl.float32)
    for i in tl.static_range(len(pieces)):
        total += tl.sum(pieces[i], 1)
    mean = total[:, None] * (1 / D)
    for i in tl.static_range(len(pieces)):
        squares += tl.sum((pieces[i] - mean) * (pieces[i] - mean), 1)
    factor = tl.rsqrt(squares * (1 / D) + eps)[:, None]
    normed = ()
    doubled = ()  # doubling the rows here saves halving each of four times as many hidden values
    for i in tl.static_range(len(pieces)):
        values = (pieces[i] * factor - mean * factor) * _vector(gain, i * PIECE, PIECE)
        normed += ((values + _vector(shift, i * PIECE, PIECE)).to(up.dtype),)
        doubled += (2 * pieces[i],)

    rows = top + tl.arange(0, ROWS)
    keep = 1.0 if survival is None else tl.load(survival + rows // per_image, rows < count, 0.0).to(tl.float32)[:, None]
    for start in range(0, HIDDEN, STEP):
        hidden = tl.zeros((ROWS, STEP), tl.float32)
        for i in tl.static_range(len(normed)):
            hidden = tl.dot(normed[i], up.load([start, i * PIECE]).T, hidden)
        hidden = twice_gelu(hidden + _vector(up_bias, start, STEP)) * keep
        doubled = _accumulate(doubled, hidden.to(up.dtype), down, start)
    for i in tl.static_range(len(doubled)):
        out.store([top, i * PIECE], (0.5 * doubled[i] + keep * _vector(down_bias, i * PIECE, PIECE)).to(out.dtype))
