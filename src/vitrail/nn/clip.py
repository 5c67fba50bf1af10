"""CLIP (Radford et al., 2021) and SigLIP (Zhai et al., 2023): images and texts become vectors of one space."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import build_backbone
from vitrail.nn.block import Block, initialise
from vitrail.spec import BackboneSpec, CLIPSpec, ViTSpec
from vitrail.spec.backbones import BlockSpec

_BASE = ViTSpec(eps=1e-5, activation="quick_gelu", patch_bias=False, norm_before_blocks=True, position_resize="bicubic")


class TextTower(nn.Module):
    """Token ids (B, N) -> unit vectors (B, D). If it is causal, padding changes nothing."""

    def __init__(self, spec: CLIPSpec) -> None:
        super().__init__()
        self.spec = spec
        self.token_table = nn.Parameter(torch.empty(spec.vocabulary, spec.width).normal_(std=0.02))
        self.position_table = nn.Parameter(torch.empty(spec.context, spec.width).normal_(std=0.01))
        block = BlockSpec(mlp_ratio=spec.mlp_ratio, eps=spec.eps, activation=spec.activation)
        self.blocks = nn.ModuleList(Block(Attention(spec.width, spec.heads), block) for _ in range(spec.depth))
        self.norm = nn.LayerNorm(spec.width, spec.eps)
        self.projection = nn.Linear(spec.width, spec.features, bias=spec.text_bias)
        initialise(self)

    def forward(self, tokens: Tensor) -> Tensor:
        x = F.embedding(tokens, self.token_table) + self.position_table[: tokens.shape[1]]
        read = self._at_end_token(x, tokens) if self.spec.causal else self._at_last_token(x)
        return _unit(self.projection(self.norm(read)))

    def _at_end_token(self, x: Tensor, tokens: Tensor) -> Tensor:
        count, length = tokens.shape
        causal = x.new_full((length, length), -math.inf).triu(1)
        for block in self.blocks:
            x = block(x, causal)
        ends = (tokens == self.spec.end_token).int().argmax(1)
        return x[torch.arange(count, device=x.device), ends]

    def _at_last_token(self, x: Tensor) -> Tensor:
        x = x.flip(1)  # attention ignores order, and the last block can then compute that token alone
        *earlier, last = self.blocks
        for block in earlier:
            x = block(x)
        return last(x, first=1)[:, 0]


class CLIP(nn.Module):
    """Any image `backbone` with a projection, a `text` tower, and the learned scale and bias of the logits."""

    def __init__(self, backbone: BackboneSpec = _BASE, spec: CLIPSpec = CLIPSpec()) -> None:
        super().__init__()
        self.spec = spec
        self.backbone = build_backbone(backbone)
        projects = spec.image_projection
        self.projection = nn.Linear(backbone.features, spec.features, bias=False) if projects else nn.Identity()
        self.text = TextTower(spec)
        self.log_scale = nn.Parameter(torch.full((), math.log(1 / 0.07)))
        self.logit_bias = nn.Parameter(torch.full((), -10.0)) if spec.sigmoid else None

    def embed(self, images: Tensor) -> Tensor:
        """One unit vector an image: (B, spec.features)."""
        return _unit(self.projection(self.backbone.embed(images)))

    def forward(self, images: Tensor, tokens: Tensor | None = None) -> Tensor:
        """The logits (B, K) of each image for K texts. Without texts, the images' vectors."""
        vectors = self.embed(images)
        if tokens is None:
            return vectors
        logits = self.log_scale.exp() * vectors @ self.text(tokens).T
        return logits if self.logit_bias is None else logits + self.logit_bias

    def loss(self, images: Tensor, texts: Tensor, duplicates: Tensor, rows: slice) -> Tensor:
        """The loss that this kind of model is trained with. The arguments are those of `contrastive_loss`."""
        if self.logit_bias is None:
            return contrastive_loss(images, texts, self.log_scale, duplicates, rows)
        return sigmoid_loss(images, texts, self.log_scale, self.logit_bias, duplicates, rows)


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


def sigmoid_loss(
    images: Tensor, texts: Tensor, log_scale: Tensor, bias: Tensor, duplicates: Tensor, rows: slice = slice(None)
) -> Tensor:
    """As `contrastive_loss`, but each image and text is a yes-or-no question, summed over an image's texts."""
    pairs = torch.arange(len(images), device=images.device)
    is_match = pairs[rows, None] == pairs
    with torch.autocast(images.device.type, enabled=False):
        logits = log_scale.exp() * images[rows] @ texts.T + bias
        losses = F.binary_cross_entropy_with_logits(logits, is_match.float(), reduction="none")
        return losses.masked_fill(duplicates[rows] & ~is_match, 0).sum(1).mean()


def _unit(vectors: Tensor) -> Tensor:
    return F.normalize(vectors.float(), dim=-1)
