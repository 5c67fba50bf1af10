"""Multi-head attention (Vaswani et al., 2017), shared by every model."""

import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.merging import Merger


class Attend(nn.Module):
    """softmax(q kᵀ / √d + bias) v, on (B, h, N, d). It is a module so that it can be hooked or replaced."""

    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, attn_mask=None if bias is None else bias.to(q.dtype))


class Attention(nn.Module):
    """Tokens (B, N, D) attend to each other. `bias` broadcasts to the logits (B, h, N, N)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width = width
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.attend = Attend()
        self.out = nn.Linear(width, width)

    def forward(
        self, x: Tensor, bias: Tensor | None = None, first: int | None = None, merger: Merger | None = None
    ) -> Tensor:
        """`first` and `merger` are those of `Block.forward`."""
        return self.out(self.mix(x, bias, first, merger))

    def mix(self, x: Tensor, bias: Tensor | None, first: int | None, merger: Merger | None) -> Tensor:
        """The heads' outputs side by side, before the output projection."""
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        if first is not None:
            q = q[:, :first]
        q, k, v = map(self.split_heads, (q, k, v))
        if merger:
            merger.observe(q, k)
        return self.join_heads(self.attend(q, k, v, bias))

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
