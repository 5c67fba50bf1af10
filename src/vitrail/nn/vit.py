"""The Vision Transformer (Dosovitskiy et al., 2021), with DeiT's distillation token and DINOv2's registers."""

import math

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import Backbone, linear_head
from vitrail.nn.block import Block, initialise
from vitrail.nn.positions import Positions
from vitrail.nn.stems import ConvStem, PatchStem
from vitrail.nn.tokens import leading_only, merging, size_bias
from vitrail.spec import ViTSpec


class Tokenizer(nn.Module):
    """Images (B, 3, H, W) -> tokens (B, N, D): the learned prefix, then the patches row by row with their positions."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        hybrid = spec.stem == "conv"
        self.patches = (
            ConvStem(spec.width, spec.patch) if hybrid else PatchStem(spec.width, spec.patch, spec.patch_bias)
        )
        self.positions = Positions(spec)
        # Class, distillation and register tokens. A learned token needs no learned position beside it.
        self.prefix = nn.Parameter(torch.empty(spec.prefix, spec.width).normal_(std=0.02))
        self.norm = nn.LayerNorm(spec.width, spec.eps) if spec.norm_before_blocks else nn.Identity()

    def forward(self, images: Tensor) -> Tensor:
        patches = self.positions(self.patches(images)).flatten(1, 2)
        return self.norm(torch.cat([self.prefix.expand(patches.shape[0], -1, -1), patches], dim=1))


class DistilledHead(nn.Module):
    """DeiT's two classifiers, on the class and the distillation token. The answer is their mean."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.labels = nn.Linear(width, classes)
        self.teacher = nn.Linear(width, classes)

    def both(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        class_token, distillation_token = pooled.chunk(2, dim=-1)
        return self.labels(class_token), self.teacher(distillation_token)

    def forward(self, pooled: Tensor) -> Tensor:
        from_labels, from_teacher = self.both(pooled)
        return (from_labels + from_teacher) / 2


class ViT(Backbone):
    """Patches become tokens, and in every block each token attends to all the others."""

    spec: ViTSpec
    merging = staticmethod(merging)  # a GPU replaces it

    def __init__(self, spec: ViTSpec = ViTSpec(), classes: int = 1000) -> None:
        super().__init__()
        self.spec = spec
        self.stem = Tokenizer(spec)
        self.blocks = nn.ModuleList(
            Block(Attention(spec.width, spec.heads), spec.mlp_ratio, spec.eps, spec.activation, spec.layer_scale)
            for _ in range(spec.depth)
        )
        self.norm = nn.LayerNorm(spec.width, spec.eps)
        two_heads = spec.distilled and classes
        self.head = DistilledHead(spec.width, classes) if two_heads else linear_head(spec.features, classes)
        initialise(self)

    def encode(self, x: Tensor, start: int = 0) -> Tensor:
        spec, sizes = self.spec, None
        patches = int(x.shape[1]) - spec.prefix
        for index, block in list(enumerate(self.blocks))[start:]:
            assert isinstance(block, Block)
            keep = math.ceil(spec.keep[index] * patches) if spec.keep else patches
            if index == spec.depth - 1 and spec.pooling == "class":  # nothing will read the patches again
                x = leading_only(block, x, 1 + spec.distilled, sizes)
            elif spec.prefix + keep < x.shape[1]:
                x, sizes = self.merging(block, x, sizes, spec.prefix, keep)
            else:
                x = block(x, size_bias(sizes))
        return x

    def pool(self, x: Tensor) -> Tensor:
        spec = self.spec
        if spec.pooling == "class":
            return self.norm(x[:, : 1 + spec.distilled]).flatten(1)
        if spec.pooling == "mean_then_norm":
            return self.norm(x[:, spec.prefix :].mean(1))
        x = self.norm(x)
        mean = x[:, spec.prefix :].mean(1)
        return mean if spec.pooling == "mean" else torch.cat([x[:, 0], mean], dim=1)

    def maps(self, images: Tensor) -> list[Tensor]:
        x = self.norm(super().encode(self.stem(images)))
        rows = math.ceil(int(images.shape[2]) / self.spec.patch)
        return [x[:, self.spec.prefix :].unflatten(1, (rows, -1)).permute(0, 3, 1, 2)]
