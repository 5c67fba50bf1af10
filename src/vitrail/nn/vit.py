"""The Vision Transformer (Dosovitskiy et al., 2021). DeiT, DINO, SigLIP, EVA and BEiT are settings of it."""

from collections.abc import Iterator

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import Backbone, gather_tokens, linear_head
from vitrail.nn.block import Block, initialise
from vitrail.nn.merging import Merger, TokenMerging
from vitrail.nn.norms import optional_norm
from vitrail.nn.pooling import AttentionPool
from vitrail.nn.positions import Positions
from vitrail.nn.relative import RelativePositions, resize_bias_table
from vitrail.nn.stems import ConvStem, PatchStem, covering, image_size
from vitrail.spec import Size, ViTSpec


class ViTStem(nn.Module):
    """Images (B, C, H, W) -> tokens (B, N, D): the learned prefix, then the patches row by row with their positions."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        self.spec = spec
        hybrid = spec.stem == "conv"
        self.patches = ConvStem(spec) if hybrid else PatchStem(spec.width, spec.patch, spec.patch_bias, spec.channels)
        self.patch_norm = optional_norm(spec.patch_norm, spec.width, spec)
        self.positions = Positions(spec) if spec.position_table else nn.Identity()
        # Class, distillation and register tokens. A learned token needs no learned position beside it.
        self.prefix = nn.Parameter(torch.empty(spec.prefix, spec.width).normal_(std=0.02)) if spec.prefix else None
        self.norm = optional_norm(spec.norm_before_blocks, spec.width, spec)

    def forward(self, images: Tensor) -> Tensor:
        if self.spec.drop_partial_patches:
            rows, columns = self.spec.grid_at(image_size(images))
            images = images[..., : rows * self.spec.patch, : columns * self.spec.patch]
        x = self.positions(self.patch_norm(self.patches(images))).flatten(1, 2)
        if self.prefix is not None:
            x = torch.cat([self.prefix.expand(x.shape[0], -1, -1), x], dim=1)
        return self.norm(x)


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
    stem: ViTStem

    def __init__(self, spec: ViTSpec = ViTSpec(), classes: int = 1000) -> None:
        super().__init__()
        self.spec = spec
        self.stem = ViTStem(spec)
        bias_rows = spec.bias_table_rows if spec.relative_bias else 0
        self.blocks = nn.ModuleList(
            Block(Attention(spec.width, spec.heads, spec, bias_rows), spec) for _ in range(spec.depth)
        )
        self.merging = TokenMerging(spec.prefix, spec.class_token)
        self.norm = optional_norm(spec.final_norm, spec.width, spec)
        self.attention_pool = AttentionPool(spec) if spec.pooling == "attention" else None
        two_heads = spec.distilled and classes
        self.head = DistilledHead(spec.width, classes) if two_heads else linear_head(spec.features, classes)
        initialise(self)

    def run(
        self, x: Tensor, start: int = 0, stop: int | None = None, size: Size | None = None, kept: Tensor | None = None
    ) -> Tensor:
        x, positions = self._placed(x, size, kept)
        for block in list(self.blocks)[start:stop]:
            x = block(x, positions=positions)
        return x

    def encode(self, x: Tensor, start: int = 0, size: Size | None = None, kept: Tensor | None = None) -> Tensor:
        return next(tokens for depth, tokens in self._depths(x, start, size, kept) if depth == self.spec.depth)

    def embed_tokens(self, x: Tensor, start: int = 0, size: Size | None = None, kept: Tensor | None = None) -> Tensor:
        pooled_depths = self.spec.pooled_depths
        parts = [self.pool(tokens) for depth, tokens in self._depths(x, start, size, kept) if depth in pooled_depths]
        return torch.cat(parts, dim=1) if len(pooled_depths) > 1 else parts[0]

    def _depths(self, x: Tensor, start: int, size: Size | None, kept: Tensor | None) -> Iterator[tuple[int, Tensor]]:
        """Each depth from `start` to the last, with the tokens after that many blocks."""
        spec = self.spec
        x, positions = self._placed(x, size, kept)
        yield start, x
        patches = int(x.shape[1]) - spec.prefix
        merger = Merger(self.merging)
        for index in range(start, spec.depth):
            block = self.blocks[index]
            merger.keep = spec.patches_after(index, patches)
            if index == spec.depth - 1 and not spec.pools_patches:
                x = block(x, merger.bias(), first=spec.class_tokens, positions=positions)
            elif spec.prefix + merger.keep < x.shape[1]:
                x = block(x, merger.bias(), merger=merger)
            else:
                x = block(x, merger.bias(), positions=positions)
            yield index + 1, x

    def _placed(self, x: Tensor, size: Size | None, kept: Tensor | None) -> tuple[Tensor, RelativePositions | None]:
        """The tokens that go on, and their positions if the blocks need them."""
        if kept is not None:
            prefix = self.spec.prefix
            x = torch.cat([x[:, :prefix], gather_tokens(x[:, prefix:], kept)], dim=1)
        if not self.spec.relative_positions:
            return x, None
        grid = self.spec.grid_at(size) if size else self.spec.grid
        return x, RelativePositions(self.spec, grid, kept, x.device)

    def pool(self, x: Tensor) -> Tensor:
        spec = self.spec
        if spec.pooling == "class":
            return self.norm(x[:, : spec.class_tokens]).flatten(1)
        if spec.pooling == "mean_then_norm":
            return self.norm(x[:, spec.prefix :].mean(1))
        x = self.norm(x)
        if self.attention_pool:
            return self.attention_pool(x)
        mean = x[:, spec.prefix :].mean(1)
        return mean if spec.pooling == "mean" else torch.cat([x[:, 0], mean], dim=1)

    def dense_maps(self, images: Tensor, taps: int) -> list[Tensor]:
        """One map, with the tokens of `taps` depths side by side."""
        tapped = self.intermediates(images, self.spec.tapped_depths(taps))
        normalised = [self.norm(x) if self.spec.final_norm else F.layer_norm(x, [self.spec.width]) for x in tapped]
        return [self.to_map(torch.cat(normalised, dim=-1), images)]

    def to_map(self, x: Tensor, images: Tensor) -> Tensor:
        size = image_size(images)
        grid = x[:, self.spec.prefix :].unflatten(1, self.spec.grid_at(size)).permute(0, 3, 1, 2)
        return covering(grid, size, self.spec.patch)

    def weights_for(self, variant: ViTSpec) -> dict[str, Tensor]:
        weights = super().weights_for(variant)
        if isinstance(self.stem.positions, Positions):
            weights["stem.positions.table"] = self.stem.positions.at(variant.grid).detach().contiguous()
        for name in weights:
            if name.endswith("bias_table"):
                weights[name] = resize_bias_table(weights[name], self.spec.grid, variant.grid)
        if variant.distilled and not self.spec.distilled:  # the distillation token starts as a copy of the class token
            weights["stem.prefix"] = torch.cat([weights["stem.prefix"][:1], weights["stem.prefix"]])
        return weights

    def cast_weights(self, dtype: torch.dtype) -> None:
        """The positions and the prefix are cast too, so that the tokens stay in `dtype` from the stem on."""
        super().cast_weights(dtype)
        self.stem.positions.to(dtype)
        if self.stem.prefix is not None:
            self.stem.prefix.data = self.stem.prefix.data.to(dtype)
