"""Shifted-window attention that reads and writes tokens where they lie on the grid.

The projection's bias is added here. Until then a padded token is zero, so no padded copy is needed.
"""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import is_hopper, tiles
from vitrail.kernels.windows import (
    QUERIES,
    SIZES,
    head_biases,
    launch_plan,
    program_part,
    program_window,
    softmax_terms,
)
from vitrail.nn.windows import MASKED, layout, relative_offsets

HEAD_WIDTHS = (16, 32, 64)
LARGEST_WINDOW = 12


def plain_window_attention(qkv: Tensor, qkv_bias: Tensor, table: Tensor, window: int, shift: int) -> Tensor:
    _, height, width, _ = qkv.shape
    order, home, regions = (torch.from_numpy(part).to(qkv.device) for part in layout(height, width, window, shift))
    padded = F.pad(qkv, (0, 0, 0, -width % window, 0, -height % window)) + qkv_bias
    q, k, v = padded.flatten(1, 2)[:, order].unflatten(3, (3, table.shape[1], -1)).permute(3, 0, 1, 4, 2, 5)
    offsets = torch.from_numpy(relative_offsets(window))
    bias = table.T[:, offsets] + MASKED * (regions[:, None, :, None] != regions[:, None, None])
    mixed = (q @ k.mT * q.shape[-1] ** -0.5 + bias).softmax(-1) @ v
    return mixed.transpose(2, 3).flatten(3).flatten(1, 2)[:, home]


def plain_gradients(d_out: Tensor, qkv: Tensor, qkv_bias: Tensor, table: Tensor, window: int, shift: int) -> Any:
    attend = partial(plain_window_attention, window=window, shift=shift)
    return torch.func.vjp(attend, qkv, qkv_bias, table)[1](d_out)


def _empty_output(qkv: Tensor, *_: Any) -> Tensor:
    return qkv.new_empty(*qkv.shape[:3], qkv.shape[3] // 3)


def _empty_gradients(d_out: Tensor, *inputs: Any) -> tuple[Tensor, ...]:
    return tuple(part.new_empty(part.shape) for part in inputs[:3])


@operation(plain_window_attention, _empty_output, batched="qkv")
def window_attention(qkv: Tensor, qkv_bias: Tensor, table: Tensor, window: int, shift: int) -> Tensor:
    """Projected tokens (B, H, W, 3 D) -> (B, H, W, D). `table` ((2 w - 1)², h) is the relative position bias."""
    out = _empty_output(qkv)
    grid, sizes = launch_plan(qkv, table, window, shift, per_multiprocessor=16)
    _attend[grid](qkv.contiguous(), qkv_bias, table.contiguous(), out, D=out.shape[3], **sizes)
    return out


@operation(plain_gradients, _empty_gradients, batched="d_out qkv")
def window_attention_backward(
    d_out: Tensor, qkv: Tensor, qkv_bias: Tensor, table: Tensor, window: int, shift: int
) -> tuple[Tensor, Tensor, Tensor]:
    grid, sizes = launch_plan(qkv, table, window, shift, per_multiprocessor=8)
    parts = tiles(window**2, QUERIES.value)
    heads = table.shape[1]
    programs = grid[0] * grid[1] // heads
    # Each program sums into its own row, because atomic additions to so few addresses are slow.
    d_qkv = qkv.new_empty(qkv.shape) if parts == 1 else qkv.new_zeros(parts, *qkv.shape)
    sums = qkv.new_empty(programs, qkv.shape[3], dtype=torch.float32)
    pairs = qkv.new_empty(programs // parts, window**4 * heads, dtype=torch.float32)
    tensors = d_out.contiguous(), qkv.contiguous(), qkv_bias, table.contiguous(), d_qkv, sums, pairs
    stages = 3 if parts == 1 or is_hopper(qkv.device) else 1  # a GeForce has 99 kB of shared memory
    _attend_backward[grid](*tensors, D=d_out.shape[3], **sizes, num_stages=stages)
    # Each query's pairs cover one w x w patch of the bias table, reversed, and `fold` sums overlapping patches.
    d_table = F.fold(pairs.sum(0).view(heads * window**2, -1), 2 * window - 1, window).flatten(1).T
    return d_qkv if parts == 1 else d_qkv.sum(0), sums.sum(0).to(qkv_bias.dtype), d_table.to(table.dtype).contiguous()


@triton.jit(do_not_specialize=SIZES)
def _attend(
    qkv, qkv_bias, table, out, batch, height, width, shift,
    D: tl.constexpr, HEADS: tl.constexpr, WINDOW: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    channels = program_part(HEADS, WINDOW)[0] * (D // HEADS) + tl.arange(0, D // HEADS)[None, :]
    queries, q_real, keys, k_real, bias = program_window(table, height, width, shift, HEADS, WINDOW, KEYS)
    q_bias, v_bias = head_biases(qkv_bias, channels, D)
    for image in range(tl.program_id(1), batch, tl.num_programs(1)):
        first = tl.cast(image, tl.int64) * height * width
        q = tl.load(qkv + (first + queries) * 3 * D + channels, q_real, 0.0)
        k = tl.load(qkv + (first + keys) * 3 * D + D + channels, k_real, 0.0)
        v = tl.load(qkv + (first + keys) * 3 * D + 2 * D + channels, k_real, 0.0)
        weights, inverse_sum = softmax_terms((q + q_bias).to(k.dtype), k, bias)
        tl.store(out + (first + queries) * D + channels, tl.dot(weights.to(v.dtype), v) * inverse_sum + v_bias, q_real)


@triton.jit(do_not_specialize=SIZES)
def _attend_backward(
    d_out, qkv, qkv_bias, table, d_qkv, sums, pairs, batch, height, width, shift,
    D: tl.constexpr, HEADS: tl.constexpr, WINDOW: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    head, part, index = program_part(HEADS, WINDOW)
    channels = head * (D // HEADS) + tl.arange(0, D // HEADS)[None, :]
    queries, q_real, keys, k_real, bias = program_window(table, height, width, shift, HEADS, WINDOW, KEYS)
    q_bias, _ = head_biases(qkv_bias, channels, D)
    d_qkv += part.to(tl.int64) * batch * height * width * 3 * D
    d_bias = tl.zeros((QUERIES, KEYS), tl.float32)
    d_q_bias = tl.zeros((QUERIES, D // HEADS), tl.float32)
    d_v_bias = tl.zeros((KEYS, D // HEADS), tl.float32)
    for image in range(tl.program_id(1), batch, tl.num_programs(1)):
        first = tl.cast(image, tl.int64) * height * width
        at_queries = (first + queries) * 3 * D + channels
        at_keys = (first + keys) * 3 * D + D + channels
        k, v = tl.load(qkv + at_keys, k_real, 0.0), tl.load(qkv + at_keys + D, k_real, 0.0)
        q = (tl.load(qkv + at_queries, q_real, 0.0) + q_bias).to(k.dtype)
        d_mixed = tl.load(d_out + (first + queries) * D + channels, q_real, 0.0)

        weights, inverse_sum = softmax_terms(q, k, bias)
        weights *= inverse_sum
        d_weights = tl.dot(d_mixed, tl.trans(v))
        d_logits = weights * (d_weights - tl.sum(weights * d_weights, 1)[:, None])
        d_products = (d_logits * (D // HEADS) ** -0.5).to(q.dtype)
        d_q = tl.dot(d_products, k)
        d_v = tl.dot(tl.trans(weights.to(q.dtype)), d_mixed)
        tl.store(d_qkv + at_queries, d_q, q_real)
        tl.store(d_qkv + at_keys, tl.dot(tl.trans(d_products), q), k_real)
        tl.store(d_qkv + at_keys + D, d_v, k_real)
        d_bias = d_bias + d_logits
        d_q_bias = d_q_bias + d_q
        d_v_bias = d_v_bias + d_v

    sums += (tl.program_id(0) // HEADS * tl.num_programs(1) + tl.program_id(1)) * 3 * D + channels
    tl.store(sums, tl.sum(d_q_bias, 0)[None, :])
    tl.store(sums + D, 0.0)
    tl.store(sums + 2 * D, tl.sum(d_v_bias, 0)[None, :])
    N: tl.constexpr = WINDOW * WINDOW
    rows, columns = part * QUERIES + tl.arange(0, QUERIES)[:, None], tl.arange(0, KEYS)[None, :]
    pairs += ((index * tl.num_programs(1) + tl.program_id(1)) * HEADS + head).to(tl.int64) * N * N
    tl.store(pairs + rows * N + N - 1 - columns, d_bias, (rows < N) & (columns < N))
