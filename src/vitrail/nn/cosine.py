"""Swin V2's attention (Liu et al., 2022): scaled cosines for logits, and a continuous position bias."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.windows import WindowAttention
from vitrail.spec.backbones.swin import BIAS_MLP_WIDTH

_LARGEST_LOG_SCALE = math.log(100)
_LARGEST_BIAS = 16
_SHORTEST = 1e-4  # the key of a padded token is zero, and fp16 would round a smaller divisor to zero too


class CosineWindowAttention(WindowAttention):
    """An MLP computes the bias of each offset, measured in units of `bias_window`, so any window has its biases."""

    def __init__(self, width: int, heads: int, window: int, shifted: bool, masked: float, bias_window: int) -> None:
        super().__init__(width, heads, window, shifted, masked)
        self.bias_window = bias_window
        self.bias_table = None
        self.qkv = nn.Linear(width, 3 * width, bias=False)  # the keys have no bias
        self.q_bias = nn.Parameter(torch.zeros(width))
        self.v_bias = nn.Parameter(torch.zeros(width))
        self.log_scale = nn.Parameter(torch.full((heads,), math.log(10)))
        self.bias_mlp = BiasMLP(heads)

    def project(self, x: Tensor, first: int | None) -> tuple[Tensor, Tensor, Tensor]:
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        q = F.normalize(self.split_heads(q + self.q_bias), dim=-1, eps=_SHORTEST)
        k = F.normalize(self.split_heads(k), dim=-1, eps=_SHORTEST)
        scale = self.log_scale.clamp(max=_LARGEST_LOG_SCALE).exp() * math.sqrt(self.width // self.heads)
        return q * scale[:, None, None], k, self.split_heads(v + self.v_bias)  # `attend` divides by that square root

    def offset_biases(self) -> Tensor:
        steps = torch.arange(1 - self.window, self.window, device=self.log_scale.device, dtype=self.log_scale.dtype)
        scaled = 8 * steps / max(self.bias_window - 1, 1)
        spaced = scaled.sign() * torch.log(1 + scaled.abs()) / math.log(8)
        offsets = torch.stack(torch.meshgrid(spaced, spaced, indexing="ij"), dim=-1).flatten(0, 1)
        return _LARGEST_BIAS * self.bias_mlp(offsets).sigmoid()


class BiasMLP(nn.Module):
    """Offsets (n, 2) -> a number for each head (n, h).

    Its input is a constant, so it has no `nn.Linear` layers for quantisation to round.
    """

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.up_weight = nn.Parameter(torch.empty(BIAS_MLP_WIDTH, 2).normal_(std=0.02))
        self.up_bias = nn.Parameter(torch.zeros(BIAS_MLP_WIDTH))
        self.down_weight = nn.Parameter(torch.empty(heads, BIAS_MLP_WIDTH).normal_(std=0.02))

    def forward(self, offsets: Tensor) -> Tensor:
        return F.linear(F.linear(offsets, self.up_weight, self.up_bias).relu(), self.down_weight)
