"""Blocks that hand on fewer tokens than they were given."""

import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.nn.block import Block


def leading_only(block: Block, x: Tensor, count: int, sizes: Tensor | None = None) -> Tensor:
    """The block's exact output for the first `count` tokens. The others serve only as keys and values."""
    q, k, v = block.attention.qkv(block.norm1(x)).chunk(3, dim=-1)
    update = block.attention.mix(q[:, :count], k, v, size_bias(sizes))
    return block.feed_forward(block.add1(x[:, :count], update))


def merging(block: Block, x: Tensor, sizes: Tensor | None, prefix: int, keep: int) -> tuple[Tensor, Tensor]:
    """Run a block that hands on the `prefix` leading tokens and `keep` patches.

    Between attention and the MLP, the patches are grouped by their keys and the class token's attention, and averaged.
    `sizes` (B, N) counts the patches that each token stands for.
    """
    attention, bias = block.attention, size_bias(sizes)
    q, k, v = attention.qkv(block.norm1(x)).chunk(3, dim=-1)
    x = block.add1(x, attention.mix(q, k, v, bias))
    sizes = torch.ones_like(x[..., 0]) if sizes is None else sizes

    with torch.no_grad():
        keys = attention.split_heads(k)
        logits = attention.split_heads(q[:, :1]) @ keys.transpose(2, 3) * keys.shape[-1] ** -0.5
        importance = (logits if bias is None else logits + bias).softmax(-1).mean((1, 2))[:, prefix:]
        nearest = groups(importance, F.normalize(keys.mean(1)[:, prefix:], dim=-1), keep)
        members = (nearest[:, None] == torch.arange(keep, device=x.device)[:, None]) * sizes[:, None, prefix:]
        totals = members.sum(-1).clamp(min=1e-6)  # a patch with a twin's key can lose even itself

    patches = (members / totals[..., None]).to(x.dtype) @ x[:, prefix:]
    x = torch.cat([x[:, :prefix], patches], dim=1)
    return block.feed_forward(x), torch.cat([sizes[:, :prefix], totals], dim=1)


def groups(importance: Tensor, directions: Tensor, keep: int) -> Tensor:
    """For each token, which of `keep` groups it joins, given its importance (B, N) and its unit vector (B, N, d).

    A token leads a group if it is important and unlike every more important one (after Rodriguez and Laio, 2014).
    """
    likeness = directions @ directions.transpose(1, 2)
    outranked = importance[:, None] > importance[:, :, None]
    distinctness = 1.001 - torch.where(outranked, likeness, -1.0).amax(-1).float()
    leaders = (importance * distinctness).topk(keep, dim=1).indices
    anchors = directions.gather(1, leaders[..., None].expand(-1, -1, directions.shape[-1]))
    return (directions @ anchors.transpose(1, 2)).argmax(-1)


def size_bias(sizes: Tensor | None) -> Tensor | None:
    """With log(size) added to its logit, a merged token draws the attention of all that it stands for."""
    return None if sizes is None else sizes.log()[:, None, None]
