"""Shifted windows by index arithmetic, for the attention kernels. `vitrail.nn.windows.layout` does the same in NumPy.

A program serves one head of one window in several images, so it works out its addresses, bias and mask once.
"""

import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.tiles import multiprocessors, power_of_two, tiles
from vitrail.nn import windows

LOG2_E = tl.constexpr(1.4426950408889634)  # logits are kept in base two, for `exp2`
QUERIES = tl.constexpr(64)  # a larger window is shared among several programs
SIZES = ["batch", "height", "width", "shift"]  # a kernel is not compiled again when these change

_MASKED = tl.constexpr(windows.MASKED * LOG2_E.value)


def launch_plan(
    x: Tensor, table: Tensor, window: int, shift: int, per_multiprocessor: int
) -> tuple[tuple[int, int], dict[str, int]]:
    """The grid, which is (heads x tiles of queries x windows, splits of the batch), and the kernels' arguments."""
    batch, height, width, _ = x.shape
    heads = table.shape[1]
    parts = tiles(window**2, QUERIES.value)
    per_image = heads * parts * tiles(height, window) * tiles(width, window)
    splits = min(max(per_multiprocessor * multiprocessors(x.device) // per_image, 1), batch)
    constants = {"HEADS": heads, "WINDOW": window, "KEYS": max(power_of_two(window**2), QUERIES.value)}
    return (per_image, splits), dict(zip(SIZES, (batch, height, width, shift), strict=True)) | constants


@triton.jit
def _locate(index, positions, height, width, shift, WINDOW: tl.constexpr):
    """For `positions` of window `index`: each token's index, whether it is real (not padding), and its region."""
    down, across = tl.cdiv(height, WINDOW), tl.cdiv(width, WINDOW)
    row = index // across * WINDOW + tl.where(down > 1, shift, 0) + positions // WINDOW
    column = index % across * WINDOW + tl.where(across > 1, shift, 0) + positions % WINDOW
    row_wraps, column_wraps = row >= down * WINDOW, column >= across * WINDOW
    row = tl.where(row_wraps, row - down * WINDOW, row)
    column = tl.where(column_wraps, column - across * WINDOW, column)
    real = (positions < WINDOW * WINDOW) & (row < height) & (column < width)
    return (row * width + column).to(tl.int64), real, 2 * row_wraps.to(tl.int32) + column_wraps.to(tl.int32)


@triton.jit
def program_part(HEADS: tl.constexpr, WINDOW: tl.constexpr):
    """This program's head, tile of queries and window."""
    PARTS: tl.constexpr = (WINDOW * WINDOW + QUERIES - 1) // QUERIES
    return tl.program_id(0) % HEADS, tl.program_id(0) // HEADS % PARTS, tl.program_id(0) // (HEADS * PARTS)


@triton.jit
def program_window(table, height, width, shift, HEADS: tl.constexpr, WINDOW: tl.constexpr, KEYS: tl.constexpr):
    """For the queries and the keys: their indices, and which are real. Then the bias plus mask of each pair."""
    head, part, index = program_part(HEADS, WINDOW)
    queries = part * QUERIES + tl.arange(0, QUERIES)
    keys = tl.arange(0, KEYS)
    q_tokens, q_real, q_regions = _locate(index, queries, height, width, shift, WINDOW)
    k_tokens, k_real, k_regions = _locate(index, keys, height, width, shift, WINDOW)

    SIDE: tl.constexpr = 2 * WINDOW - 1
    q_codes, k_codes = queries // WINDOW * SIDE + queries % WINDOW, keys // WINDOW * SIDE + keys % WINDOW
    offsets = q_codes[:, None] - k_codes[None, :] + SIDE * SIDE // 2
    is_key = keys[None, :] < WINDOW * WINDOW  # the others only fill the tile
    bias = tl.load(table + offsets * HEADS + head, is_key & (queries[:, None] < WINDOW * WINDOW), 0.0)
    bias = bias.to(tl.float32) * LOG2_E + tl.where(q_regions[:, None] == k_regions[None, :], 0.0, _MASKED)
    return q_tokens[:, None], q_real[:, None], k_tokens[:, None], k_real[:, None], tl.where(is_key, bias, float("-inf"))


@triton.jit
def head_biases(qkv_bias, channels, D: tl.constexpr):
    """The biases of q and v. That of k moves all of a query's logits alike, so the softmax ignores it."""
    return tl.load(qkv_bias + channels).to(tl.float32), tl.load(qkv_bias + 2 * D + channels).to(tl.float32)


@triton.jit
def softmax_terms(q, k, bias):
    """The softmax's numerators, and one over their sum for each query."""
    logits = tl.dot(q, tl.trans(k)) * (LOG2_E * q.shape[1] ** -0.5) + bias
    weights = tl.exp2(logits - tl.max(logits, 1)[:, None])
    return weights, 1 / tl.sum(weights, 1)[:, None]
