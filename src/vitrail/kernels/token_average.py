"""Averages groups of tokens. The matrix that assigns tokens to groups is built in registers, a tile at a time."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import tiles

_GROUPS, _TOKENS, _CHANNELS = 64, 32, 256


def plain_token_average(x: Tensor, log_sizes: Tensor, destinations: Tensor, groups: int) -> tuple[Tensor, Tensor]:
    members = (destinations[:, None] == torch.arange(groups, device=x.device)[:, None]) * log_sizes[:, None].exp()
    totals = members.sum(-1).clamp(min=1e-6)
    return members @ x / totals[..., None], totals


def _empty_outputs(x: Tensor, log_sizes: Tensor, destinations: Tensor, groups: int) -> tuple[Tensor, Tensor]:
    return x.new_empty(len(x), groups, x.shape[2]), log_sizes.new_empty(len(x), groups)


@operation(plain_token_average, _empty_outputs, batched="x log_sizes destinations")
def token_average(x: Tensor, log_sizes: Tensor, destinations: Tensor, groups: int) -> tuple[Tensor, Tensor]:
    """Tokens (B, N, D), each with a size and a group -> the groups' weighted means (B, G, D) and sizes (B, G)."""
    out, totals = _empty_outputs(x, log_sizes, destinations, groups)
    batch, count, width = x.shape
    _average[tiles(groups, _GROUPS) * batch, tiles(width, _CHANNELS)](
        x.contiguous(), log_sizes.contiguous(), destinations.contiguous(), out, totals, count, groups,
        width, _GROUPS, _TOKENS, _CHANNELS,
    )  # fmt: skip
    return out, totals


@triton.jit(do_not_specialize=["count", "kept"])
def _average(
    x, log_sizes, destinations, out, totals, count, kept,
    D: tl.constexpr, GROUPS: tl.constexpr, TOKENS: tl.constexpr, CHANNELS: tl.constexpr,
):  # fmt: skip
    image = (tl.program_id(0) // tl.cdiv(kept, GROUPS)).to(tl.int64)
    groups = tl.program_id(0) % tl.cdiv(kept, GROUPS) * GROUPS + tl.arange(0, GROUPS)[:, None]
    channels = tl.program_id(1) * CHANNELS + tl.arange(0, CHANNELS)[None, :]
    sums = tl.zeros((GROUPS, CHANNELS), tl.float32)
    total = tl.zeros((GROUPS,), tl.float32)
    for start in range(0, count, TOKENS):
        tokens = start + tl.arange(0, TOKENS)
        group = tl.load(destinations + image * count + tokens, tokens < count, -1).to(tl.int32)
        size = tl.exp(tl.load(log_sizes + image * count + tokens, tokens < count, 0.0))
        rows = x + (image * count + tokens[:, None]) * D
        values = tl.load(rows + channels, (tokens[:, None] < count) & (channels < D), 0.0)
        members = tl.where(group[None, :] == groups, size[None, :], 0.0).to(values.dtype)
        sums = tl.dot(members, values, sums)
        total = total + tl.sum(members.to(tl.float32), 1)
    total = tl.maximum(total, 1e-6)[:, None]
    tl.store(out + (image * kept + groups) * D + channels, sums * (1 / total), (groups < kept) & (channels < D))
    tl.store(totals + image * kept + groups, total, (groups < kept) & (tl.program_id(1) == 0))
