"""The q, k, v projection and window attention in one kernel, for narrow stages: q, k and v never reach memory."""

import math

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import like_first, operation
from vitrail.kernels.tiles import halves
from vitrail.kernels.window_attention import plain_window_attention
from vitrail.kernels.windows import SIZES, head_biases, launch_plan, program_part, program_window, softmax_terms

WIDTHS = (32, 64, 96, 128, 192)  # wider, the projection is faster as a matrix product of its own
LARGEST_WINDOW = 8


def plain_projected_attention(
    x: Tensor, weight: Tensor, bias: Tensor, table: Tensor, window: int, shift: int
) -> Tensor:
    return plain_window_attention(F.linear(x, weight), bias, table, window, shift)


@operation(plain_projected_attention, like_first, batched="x")
def projected_attention(x: Tensor, weight: Tensor, bias: Tensor, table: Tensor, window: int, shift: int) -> Tensor:
    """Normalised tokens (B, H, W, D) -> (B, H, W, D)."""
    out = like_first(x)
    width = x.shape[3]
    grid, sizes = launch_plan(x, table, window, shift, per_multiprocessor=12)
    tensors = x.contiguous(), weight.contiguous(), bias, table.contiguous(), out
    _project_and_attend[grid](*tensors, D=width, PIECE=math.gcd(width, 64), **sizes, maxnreg=168)
    return out


@triton.jit
def _load_weights(weight, outputs, D: tl.constexpr, PIECE: tl.constexpr):
    """A tile's sides are powers of two, so 96 inputs are held as three pieces of 32."""
    pieces = ()
    for start in tl.static_range(0, D, PIECE):
        pieces += (tl.load(weight + outputs * D + start + tl.arange(0, PIECE)[:, None]),)
    return pieces


@triton.jit(do_not_specialize=SIZES)
def _project_and_attend(
    x, weight, qkv_bias, table, out, batch, height, width, shift,
    D: tl.constexpr, PIECE: tl.constexpr, HEADS: tl.constexpr, WINDOW: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    HEAD: tl.constexpr = D // HEADS
    start = program_part(HEADS, WINDOW)[0] * HEAD
    kv_channels = tl.arange(0, 2 * HEAD)[None, :]
    channels = start + tl.arange(0, HEAD)[None, :]
    _, _, tokens, real, bias = program_window(table, height, width, shift, HEADS, WINDOW, KEYS)
    q_bias, v_bias = head_biases(qkv_bias, channels, D)
    to_q = _load_weights(weight, channels, D, PIECE)
    to_kv = _load_weights(weight, D + kv_channels // HEAD * D + start + kv_channels % HEAD, D, PIECE)
    dtype: tl.constexpr = x.dtype.element_ty
    for image in range(tl.program_id(1), batch, tl.num_programs(1)):
        rows = (tl.cast(image, tl.int64) * height * width + tokens) * D
        q = tl.zeros((KEYS, HEAD), tl.float32)
        kv = tl.zeros((KEYS, 2 * HEAD), tl.float32)
        for i in tl.static_range(len(to_q)):
            piece = tl.load(x + rows + i * PIECE + tl.arange(0, PIECE)[None, :], real, 0.0)
            q = tl.dot(piece, to_q[i], q)
            kv = tl.dot(piece, to_kv[i], kv)
        k, v = halves(kv)
        weights, inverse_sum = softmax_terms((q + q_bias).to(dtype), k.to(dtype), bias)
        tl.store(out + rows + channels, tl.dot(weights.to(dtype), v.to(dtype)) * inverse_sum + v_bias, real)
