"""Attention among a few hundred tokens with a bias for each key, which is what merged tokens need."""

from typing import Any

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import tiles
from vitrail.kernels.windows import LOG2_E

_QUERIES, _KEYS = 64, 32


def plain_token_attention(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, bias[:, None, None]).transpose(1, 2)


def _empty_output(q: Tensor, *_: Any) -> Tensor:
    return q.new_empty(q.transpose(1, 2).shape)


@operation(plain_token_attention, _empty_output, batched="q k v bias")
def token_attention(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    """q (B, h, Q, d), k and v (B, h, N, d), bias (B, N) -> (B, Q, h, d)."""
    out = _empty_output(q)
    batch, heads, queries, width = q.shape
    _attend_to_tokens[(batch * heads * tiles(queries, _QUERIES),)](
        q, k, v, bias.contiguous(), out, q.stride(), k.stride(), v.stride(), queries, k.shape[2], heads, width,
        _QUERIES, _KEYS,
    )  # fmt: skip
    return out


@triton.jit
def _load(x, strides, image, head, tokens, count, WIDTH: tl.constexpr):
    start = x + image * strides[0] + head * strides[1]
    offsets = tokens[:, None] * strides[2] + tl.arange(0, WIDTH)[None, :] * strides[3]
    return tl.load(start + offsets, tokens[:, None] < count, 0.0)


@triton.jit(do_not_specialize=["q_count", "k_count"])
def _attend_to_tokens(
    q, k, v, bias, out, q_strides, k_strides, v_strides, q_count, k_count,
    HEADS: tl.constexpr, WIDTH: tl.constexpr, QUERIES: tl.constexpr, KEYS: tl.constexpr,
):  # fmt: skip
    parts = tl.cdiv(q_count, QUERIES)
    image = (tl.program_id(0) // parts // HEADS).to(tl.int64)
    head = tl.program_id(0) // parts % HEADS
    queries = tl.program_id(0) % parts * QUERIES + tl.arange(0, QUERIES)
    q_tile = _load(q, q_strides, image, head, queries, q_count, WIDTH)
    running_max = tl.full((QUERIES,), float("-inf"), tl.float32)
    total = tl.zeros((QUERIES,), tl.float32)
    mixed = tl.zeros((QUERIES, WIDTH), tl.float32)
    for start in range(0, k_count, KEYS):
        keys = start + tl.arange(0, KEYS)
        key_bias = tl.load(bias + image * k_count + keys, keys < k_count, float("-inf")).to(tl.float32) * LOG2_E
        products = tl.dot(q_tile, tl.trans(_load(k, k_strides, image, head, keys, k_count, WIDTH)))
        logits = products * (LOG2_E * WIDTH**-0.5) + key_bias[None, :]
        new_max = tl.maximum(running_max, tl.max(logits, 1))
        weights = tl.exp2(logits - new_max[:, None])
        rescale = tl.exp2(running_max - new_max)
        values = _load(v, v_strides, image, head, keys, k_count, WIDTH)
        mixed = tl.dot(weights.to(values.dtype), values, mixed * rescale[:, None])
        running_max = new_max
        total = total * rescale + tl.sum(weights, 1)
    offsets = ((image * q_count + queries[:, None]) * HEADS + head) * WIDTH + tl.arange(0, WIDTH)[None, :]
    tl.store(out + offsets, mixed * (1 / total)[:, None], queries[:, None] < q_count)
