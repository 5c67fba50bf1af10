"""Attention pooling (Lee et al., 2019), as SigLIP and the Perception Encoder use it."""

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attend
from vitrail.nn.block import MLP
from vitrail.nn.norms import make_norm
from vitrail.spec import ViTSpec


class AttentionPool(nn.Module):
    """Tokens (B, N, D) -> (B, D): one learned query attends to them, and an MLP follows."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        self.heads = spec.pool_heads or spec.heads
        self.head_width = spec.width // self.heads
        self.query = nn.Parameter(torch.empty(spec.width).normal_(std=0.02))
        self.kv = nn.Linear(spec.width, 2 * spec.width)
        self.attend = Attend()
        self.out = nn.Linear(spec.width, spec.width)
        self.norm = make_norm(spec.width, spec.pool_block)
        self.mlp = MLP(spec.width, spec.pool_block.hidden_width(spec.width), spec.pool_block)

    def forward(self, x: Tensor) -> Tensor:
        k, v = self.kv(x).unflatten(2, (2, self.heads, self.head_width)).permute(2, 0, 3, 1, 4).unbind(0)
        q = self.query.view(1, self.heads, 1, self.head_width).expand(x.shape[0], -1, -1, -1)
        pooled = self.out(self.attend(q.to(k.dtype), k, v, None).flatten(1))
        return pooled + self.mlp(self.norm(pooled))
