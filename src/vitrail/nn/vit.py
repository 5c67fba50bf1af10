"""The Vision Transformer (Dosovitskiy et al., 2021), with DeiT's distillation token and DINOv2's registers."""

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import Backbone, linear_head
from vitrail.nn.block import Block, initialise
from vitrail.nn.merging import Merger, TokenMerging
from vitrail.nn.positions import Positions
from vitrail.nn.stems import ConvStem, PatchStem
from vitrail.spec import ViTSpec


class Tokenizer(nn.Module):
    """Images (B, C, H, W) -> tokens (B, N, D): the learned prefix, then the patches row by row with their positions."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        hybrid = spec.stem == "conv"
        self.patches = ConvStem(spec) if hybrid else PatchStem(spec.width, spec.patch, spec.patch_bias, spec.channels)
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


class ViT(Backbone, spec=ViTSpec):
    """Patches become tokens, and in every block each token attends to all the others."""

    spec: ViTSpec
    stem: Tokenizer

    def __init__(self, spec: ViTSpec = ViTSpec(), classes: int = 1000) -> None:
        super().__init__()
        self.spec = spec
        self.stem = Tokenizer(spec)
        self.blocks = nn.ModuleList(
            Block(Attention(spec.width, spec.heads), spec.mlp_ratio, spec.eps, spec.activation, spec.layer_scale)
            for _ in range(spec.depth)
        )
        self.merging = TokenMerging(spec.prefix)
        self.norm = nn.LayerNorm(spec.width, spec.eps)
        two_heads = spec.distilled and classes
        self.head = DistilledHead(spec.width, classes) if two_heads else linear_head(spec.features, classes)
        initialise(self)

    def encode(self, x: Tensor, start: int = 0) -> Tensor:
        spec = self.spec
        patches = int(x.shape[1]) - spec.prefix
        merger = Merger(self.merging)
        for index in range(start, spec.depth):
            block = self.blocks[index]
            merger.keep = spec.patches_after(index, patches)
            if index == spec.depth - 1 and not spec.pools_patches:
                x = block(x, merger.bias(), first=spec.class_tokens)
            elif spec.prefix + merger.keep < x.shape[1]:
                x = block(x, merger.bias(), merger=merger)
            else:
                x = block(x, merger.bias())
        return x

    def pool(self, x: Tensor) -> Tensor:
        spec = self.spec
        if spec.pooling == "class":
            return self.norm(x[:, : spec.class_tokens]).flatten(1)
        if spec.pooling == "mean_then_norm":
            return self.norm(x[:, spec.prefix :].mean(1))
        x = self.norm(x)
        mean = x[:, spec.prefix :].mean(1)
        return mean if spec.pooling == "mean" else torch.cat([x[:, 0], mean], dim=1)

    def dense_maps(self, images: Tensor, taps: int) -> list[Tensor]:
        """One map, with the tokens of `taps` depths side by side."""
        tapped = self.intermediates(images, self.spec.tapped_depths(taps))
        return [self.to_map(torch.cat([self.norm(x) for x in tapped], dim=-1), images)]

    def to_map(self, x: Tensor, images: Tensor) -> Tensor:
        grid = self.spec.grid_at((int(images.shape[2]), int(images.shape[3])))
        return x[:, self.spec.prefix :].unflatten(1, grid).permute(0, 3, 1, 2)

    def weights_for(self, variant: ViTSpec) -> dict[str, Tensor]:
        weights = super().weights_for(variant)
        weights["stem.positions.table"] = self.stem.positions.at(variant.grid).detach().contiguous()
        if variant.distilled and not self.spec.distilled:  # the distillation token starts as a copy of the class token
            weights["stem.prefix"] = torch.cat([weights["stem.prefix"][:1], weights["stem.prefix"]])
        return weights

    def cast_weights(self, dtype: torch.dtype) -> None:
        """The positions and the prefix are cast too, so that the tokens stay in `dtype` from the stem on."""
        super().cast_weights(dtype)
        self.stem.positions.to(dtype)
        self.stem.prefix.data = self.stem.prefix.data.to(dtype)
