"""Norm, MLP and residual in one kernel, for rows that fit in registers: the hidden layer never reaches memory."""

# mypy: disable-error-code="no-untyped-def, assignment"

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.gelu import twice_gelu
from vitrail.kernels.operation import like_first, operation
from vitrail.kernels.tiles import each_image, is_hopper, tiled, tiles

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
    x: Tensor, weights: list[Tensor], eps: float, kept: Tensor | None, mixed: Tensor | None, joining: list[Tensor]
) -> Tensor:
    gain, shift, up, up_bias, down, down_bias = weights
    if mixed is not None:
        x = x + F.linear(mixed, *joining)
    update = F.linear(F.gelu(F.linear(F.layer_norm(x, gain.shape, gain, shift, eps), up, up_bias)), down, down_bias)
    return x + (update if kept is None else each_image(kept, x) * update)


@operation(plain_narrow_mlp, like_first, batched="x kept mixed")
def narrow_mlp(
    x: Tensor, weights: list[Tensor], eps: float, kept: Tensor | None, mixed: Tensor | None, joining: list[Tensor]
) -> Tensor:
    """x + kept MLP(norm(x)). `weights` are the weight and bias of the norm and of both layers, and `kept` is (B,).

    Attention's output `mixed`, if given, is first added to x through the weight and bias in `joining`.
    """
    gain, shift, up, up_bias, down, down_bias = weights
    out, (hidden, width), count = like_first(x), up.shape, x.numel() // x.shape[-1]
    rows, step, piece, registers = _TILINGS[width]
    stages = 2 if width == 96 or (width == 256 and mixed is None) else 3  # what leaves room for other programs
    if width >= 192 and not is_hopper(x.device):  # a GeForce has 99 kB of shared memory
        rows, step, stages = 64, 32, 2
    before = [None] * 3 if mixed is None else [tiled(mixed, rows, 32), tiled(joining[0], piece, 32), joining[1]]
    _narrow_mlp[(tiles(count, rows),)](
        tiled(x, rows, piece), *before, gain, shift, tiled(up, step, piece), up_bias, tiled(down, piece, step),
        down_bias, kept, tiled(out, rows, piece), eps, count, count // len(x), width, hidden,
        num_warps=rows // 16, num_stages=stages, maxnreg=registers,
    )  # fmt: skip
    return out


@triton.jit
def _vector(values, start, LENGTH: tl.constexpr):
    return tl.load(values + start + tl.arange(0, LENGTH)[None, :]).to(tl.float32)


@triton.jit
def _accumulate(sums, inputs, weight, start):
    """Add to each piece of the rows its share of a product, for the weight's columns from `start`."""
    result = ()
    for i in tl.static_range(len(sums)):
        result += (tl.dot(inputs, weight.load([i * weight.block_shape[0], start]).T, sums[i]),)
    return result


@triton.jit(do_not_specialize=["count", "per_image"])
def _narrow_mlp(
    x, mixed, joining, joining_bias, gain, shift, up, up_bias, down, down_bias, kept, out, eps, count, per_image,
    D: tl.constexpr, HIDDEN: tl.constexpr,
):  # fmt: skip
    """The rows are a tuple of pieces, because a tile's sides are powers of two. They are the products' accumulator."""
    ROWS: tl.constexpr = x.block_shape[0]
    PIECE: tl.constexpr = x.block_shape[1]
    STEP: tl.constexpr = up.block_shape[0]
    top = tl.program_id(0) * ROWS
    stream = ()
    for left in tl.static_range(0, D, PIECE):
        values = x.load([top, left]).to(tl.float32)
        stream += (values if mixed is None else values + _vector(joining_bias, left, PIECE),)
    if mixed is not None:
        for start in range(0, D, mixed.block_shape[1]):
            stream = _accumulate(stream, mixed.load([top, start]), joining, start)

    total, squares = tl.zeros((ROWS,), tl.float32), tl.zeros((ROWS,), tl.float32)
    for i in tl.static_range(len(stream)):
        total += tl.sum(stream[i], 1)
    mean = total[:, None] * (1 / D)
    for i in tl.static_range(len(stream)):
        squares += tl.sum((stream[i] - mean) * (stream[i] - mean), 1)
    factor = tl.rsqrt(squares * (1 / D) + eps)[:, None]
    normed, doubled = (), ()  # doubling the rows here saves halving each of four times as many hidden values
    for i in tl.static_range(len(stream)):
        values = (stream[i] * factor - mean * factor) * _vector(gain, i * PIECE, PIECE)
        normed += ((values + _vector(shift, i * PIECE, PIECE)).to(up.dtype),)
        doubled += (2 * stream[i],)

    rows = top + tl.arange(0, ROWS)
    share = 1.0 if kept is None else tl.load(kept + rows // per_image, rows < count, 0.0).to(tl.float32)[:, None]
    for start in range(0, HIDDEN, STEP):
        hidden = tl.zeros((ROWS, STEP), tl.float32)
        for i in tl.static_range(len(normed)):
            hidden = tl.dot(normed[i], up.load([start, i * PIECE]).T, hidden)
        hidden = twice_gelu(hidden + _vector(up_bias, start, STEP)) * share
        doubled = _accumulate(doubled, hidden.to(up.dtype), down, start)
    for i in tl.static_range(len(doubled)):
        out.store([top, i * PIECE], (0.5 * doubled[i] + share * _vector(down_bias, i * PIECE, PIECE)).to(out.dtype))
