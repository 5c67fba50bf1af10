"""Multi-head attention (Vaswani et al., 2017), shared by every model."""

import torch.nn.functional as F
from torch import Tensor, nn


class Attend(nn.Module):
    """softmax(q kᵀ / √d + bias) v, on (B, h, N, d). It is a module so that it can be hooked or replaced."""

    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, attn_mask=None if bias is None else bias.to(q.dtype))


class Attention(nn.Module):
    """Tokens (B, N, D) attend to each other. `bias` broadcasts to the logits (B, h, N, N)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads = width, heads
        self.qkv = nn.Linear(width, 3 * width)
        self.attend = Attend()
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        return self.mix(q, k, v, bias)

    def cross(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
        """Attention from `queries` (B, Q, D) to other tokens (B, N, D)."""
        q, k, v = map(F.linear, (queries, keys, values), self.qkv.weight.chunk(3), self.qkv.bias.chunk(3))
        return self.mix(q, k, v, bias)

    def mix(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        """Attend head by head with projected queries, keys and values, then join the heads."""
        mixed = self.attend(self.split_heads(q), self.split_heads(k), self.split_heads(v), bias)
        return self.out(mixed.transpose(1, 2).flatten(2))

    def split_heads(self, x: Tensor) -> Tensor:
        """(B, N, D) -> (B, h, N, d)"""
        return x.unflatten(2, (self.heads, self.width // self.heads)).transpose(1, 2)
