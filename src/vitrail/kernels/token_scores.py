"""What token merging reads from the keys, in one pass over them."""

from typing import Any

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import tiles

_TOKENS = 32


def plain_token_scores(query: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    return (query[:, :, None] * keys).sum(-1) * keys.shape[-1] ** -0.5, F.normalize(keys.mean(1), dim=-1)


def _empty_outputs(query: Tensor, keys: Tensor) -> Any:
    batch, heads, count, width = keys.shape
    return keys.new_empty(batch, heads, count, dtype=torch.float32), keys.new_empty(batch, count, width)


@operation(plain_token_scores, _empty_outputs, batched="query keys")
def token_scores(query: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """The logits (B, h, N) of one query (B, h, d) for keys (B, h, N, d), and each token's mean key as a unit vector."""
    logits, directions = _empty_outputs(query, keys)
    batch, heads, count, width = keys.shape
    _score[batch, tiles(count, _TOKENS)](
        query, keys, logits, directions, query.stride(), keys.stride(), count, heads, width, _TOKENS
    )
    return logits, directions


@triton.jit(do_not_specialize=["count"])
def _score(
    query, keys, logits, directions, q_strides, k_strides, count,
    HEADS: tl.constexpr, WIDTH: tl.constexpr, TOKENS: tl.constexpr,
):  # fmt: skip
    image = tl.program_id(0).to(tl.int64)
    channels = tl.arange(0, WIDTH)[None, :]
    tokens = tl.program_id(1) * TOKENS + tl.arange(0, TOKENS)[:, None]
    query += image * q_strides[0] + channels * q_strides[2]
    keys += image * k_strides[0] + tokens * k_strides[2] + channels * k_strides[3]
    total = tl.zeros((TOKENS, WIDTH), tl.float32)
    for head in tl.range(HEADS, num_stages=3):
        key = tl.load(keys + head * k_strides[1], tokens < count, 1.0).to(tl.float32)
        products = tl.sum(key * tl.load(query + head * q_strides[1]), 1)[:, None]
        tl.store(logits + (image * HEADS + head) * count + tokens, products * WIDTH**-0.5, tokens < count)
        total += key
    length = tl.maximum(tl.sqrt(tl.sum(total * total, 1)), 1e-12)[:, None]
    tl.store(directions + (image * count + tokens) * WIDTH + channels, total / length, tokens < count)
