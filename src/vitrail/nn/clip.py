"""CLIP (Radford et al., 2021): images and texts become vectors of one space, close where they belong together."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import build_backbone
from vitrail.nn.block import Block, initialise
from vitrail.spec import BackboneSpec, CLIPSpec, ViTSpec

_BASE = ViTSpec(eps=1e-5, activation="quick_gelu", patch_bias=False, norm_before_blocks=True, position_resize="bicubic")


class TextTower(nn.Module):
    """Token ids (B, N) -> unit vectors (B, D). No token sees a later one, so padding changes nothing."""

    def __init__(self, spec: CLIPSpec) -> None:
        super().__init__()
        self.end_token = spec.end_token
        self.token_table = nn.Parameter(torch.empty(spec.vocabulary, spec.width).normal_(std=0.02))
        self.position_table = nn.Parameter(torch.empty(spec.context, spec.width).normal_(std=0.01))
        self.blocks = nn.ModuleList(
            Block(Attention(spec.width, spec.heads), spec.mlp_ratio, spec.eps, spec.activation)
            for _ in range(spec.depth)
        )
        self.norm = nn.LayerNorm(spec.width, spec.eps)
        self.projection = nn.Linear(spec.width, spec.features, bias=False)
        initialise(self)

    def forward(self, tokens: Tensor) -> Tensor:
        count, length = tokens.shape
        x = F.embedding(tokens, self.token_table) + self.position_table[:length]
        causal = x.new_full((length, length), -math.inf).triu(1)
        for block in self.blocks:
            x = block(x, causal)
        ends = (tokens == self.end_token).int().argmax(1)
        return _unit(self.projection(self.norm(x[torch.arange(count, device=x.device), ends])))


class CLIP(nn.Module):
    """Any image `backbone` with a projection, a `text` tower, and the learned inverse temperature."""

    def __init__(self, backbone: BackboneSpec = _BASE, spec: CLIPSpec = CLIPSpec()) -> None:
        super().__init__()
        self.spec = spec
        self.backbone = build_backbone(backbone)
        self.projection = nn.Linear(backbone.features, spec.features, bias=False)
        self.text = TextTower(spec)
        self.log_scale = nn.Parameter(torch.full((), math.log(1 / 0.07)))

    def embed(self, images: Tensor) -> Tensor:
        """One unit vector an image: (B, spec.features)."""
        return _unit(self.projection(self.backbone.embed(images)))

    def forward(self, images: Tensor, tokens: Tensor | None = None) -> Tensor:
        """The logits (B, K) of each image for K texts. Without texts, the images' vectors."""
        vectors = self.embed(images)
        return vectors if tokens is None else self.log_scale.exp() * vectors @ self.text(tokens).T


def contrastive_loss(
    images: Tensor, texts: Tensor, log_scale: Tensor, duplicates: Tensor | None = None, rows: slice = slice(None)
) -> Tensor:
    """The cross-entropy of matching each image to its text and each text to its image, for B pairs of vectors (B, D).

    Pairs marked as `duplicates` (B, B) are not each other's negatives. The mean is over the pairs in `rows`.
    """
    pairs = torch.arange(len(images), device=images.device)
    own = pairs[rows]
    with torch.autocast(images.device.type, enabled=False):  # at a scale of 100, bf16 would round logits to halves
        logits = log_scale.exp() * torch.cat([images[rows] @ texts.T, texts[rows] @ images.T])
        if duplicates is not None:
            logits = logits.masked_fill((duplicates[rows] & (own[:, None] != pairs)).repeat(2, 1), -math.inf)
        return F.cross_entropy(logits, own.repeat(2))


def _unit(vectors: Tensor) -> Tensor:
    return F.normalize(vectors.float(), dim=-1)
