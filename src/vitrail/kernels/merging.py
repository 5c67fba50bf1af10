"""`vitrail.nn.tokens.merging` on the kernels, for inference."""

import torch
from torch import Tensor

from vitrail.kernels.modules import FusedBlock, learning
from vitrail.kernels.token_average import token_average
from vitrail.kernels.token_scores import token_scores
from vitrail.kernels.window_attention import HEAD_WIDTHS
from vitrail.nn import tokens
from vitrail.nn.block import Block
from vitrail.nn.vit import ViT


def merging(block: Block, x: Tensor, sizes: Tensor | None, prefix: int, keep: int) -> tuple[Tensor, Tensor]:
    fused = isinstance(block, FusedBlock) and block.number_type(x) == x.dtype
    if not fused or x.shape[2] // block.attention.heads not in HEAD_WIDTHS or learning(x, block):
        return tokens.merging(block, x, sizes, prefix, keep)
    assert isinstance(block, FusedBlock)
    attention = block.attention
    log_sizes = x.new_zeros(x.shape[:2], dtype=torch.float32) if sizes is None else sizes.log()
    q, k, v = attention.qkv(block.norm1(x)).chunk(3, dim=-1)
    x = block.join(x, block.attend(q, k, v, None if sizes is None else log_sizes[:, None, None]))

    logits, directions = token_scores(attention.split_heads(q)[:, :, 0], attention.split_heads(k))
    importance, directions = (logits + log_sizes[:, None]).softmax(-1).mean(1)[:, prefix:], directions[:, prefix:]
    nearest = tokens.groups(importance, directions, keep)
    homes = torch.cat([torch.arange(prefix, device=x.device).expand(len(x), -1), prefix + nearest], dim=1)
    x, sizes = token_average(x, log_sizes, homes, prefix + keep)
    return block.feed_forward(x), sizes


class FusedViT(ViT):
    merging = staticmethod(merging)
