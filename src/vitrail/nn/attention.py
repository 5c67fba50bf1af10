"""Multi-head attention (Vaswani et al., 2017), shared by every model."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.merging import Merger
from vitrail.nn.norms import optional_norm
from vitrail.nn.relative import RelativePositions
from vitrail.spec.backbones.block import PLAIN_BLOCK, BlockSpec


class Attend(nn.Module):
    """softmax(q kᵀ / √d + bias) v, on (B, h, N, d). It is a module so that it can be hooked or replaced."""

    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, attn_mask=None if bias is None else bias.to(q.dtype))


class Attention(nn.Module):
    """Tokens (B, N, D) attend to each other. `bias` broadcasts to the logits (B, h, N, N)."""

    def __init__(self, width: int, heads: int, spec: BlockSpec = PLAIN_BLOCK, bias_rows: int = 0) -> None:
        """With `bias_rows`, it learns a table of relative position biases."""
        super().__init__()
        self.width = width
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.q_norm = optional_norm(spec.qk_norm, width // heads, spec)
        self.k_norm = optional_norm(spec.qk_norm, width // heads, spec)
        self.attend = Attend()
        self.norm = optional_norm(spec.attention_norm, width, spec)
        self.out = nn.Linear(width, width)
        self.bias_table = nn.Parameter(torch.empty(bias_rows, heads).normal_(std=0.02)) if bias_rows else None

    def forward(
        self,
        x: Tensor,
        bias: Tensor | None = None,
        first: int | None = None,
        merger: Merger | None = None,
        positions: RelativePositions | None = None,
    ) -> Tensor:
        """The arguments are those of `Block.forward`."""
        return self.out(self.mix(x, bias, first, merger, positions))

    def mix(
        self,
        x: Tensor,
        bias: Tensor | None,
        first: int | None,
        merger: Merger | None,
        positions: RelativePositions | None,
    ) -> Tensor:
        """The heads' outputs side by side, before the output projection."""
        q, k, v = self.project(x, first)
        if positions:
            q = positions.rotate(q)
            k = positions.rotate(k)
            if self.bias_table is not None:
                bias = positions.bias(self.bias_table, first)
        if merger:
            merger.observe(q, k)
        return self.norm(self.join_heads(self.attend(q, k, v, bias)))

    def project(self, x: Tensor, first: int | None) -> tuple[Tensor, Tensor, Tensor]:
        """The queries of all or the `first` tokens, the keys and the values: each (B, h, N, d)."""
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        if first is not None:
            q = q[:, :first]
        return self.q_norm(self.split_heads(q)), self.k_norm(self.split_heads(k)), self.split_heads(v)

    def cross(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
        """Attention from `queries` (B, Q, D) to other tokens (B, N, D)."""
        projected = map(F.linear, (queries, keys, values), self.qkv.weight.chunk(3), self.qkv.bias.chunk(3))
        return self.out(self.join_heads(self.attend(*map(self.split_heads, projected), bias)))

    def split_heads(self, x: Tensor) -> Tensor:
        """(B, N, D) -> (B, h, N, d)"""
        return x.unflatten(2, (self.heads, self.width // self.heads)).transpose(1, 2)

    def join_heads(self, x: Tensor) -> Tensor:
        """(B, h, N, d) -> (B, N, D)"""
        return x.transpose(1, 2).flatten(2)
