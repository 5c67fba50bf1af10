"""The description of a Vision Transformer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

from vitrail.spec.backbones import cost
from vitrail.spec.backbones.base import BackboneSpec, Setting, Stage
from vitrail.spec.backbones.block import BlockSpec, RotarySpec
from vitrail.spec.preprocess import Size

_MERGING_SETTINGS = (
    Setting((0.25, 1 / 6, 1 / 12, 0.0), strong=0.0, mild=1 / 6),  # start
    Setting((1.0, 0.8, 0.62, 0.45), strong=0.8, mild=1.0),  # end
    Setting((1.0, 0.35, 0.16, 0.08), strong=0.16, mild=0.35),  # floor
)


@dataclass(frozen=True, kw_only=True)
class ViTSpec(BlockSpec, BackboneSpec):
    """The defaults are ViT-B/16."""

    width: int = 768
    depth: int = 12
    heads: int = 12
    patch: int = 16
    grid: tuple[int, int] = (14, 14)  # rows and columns of the stored position tables
    stem: Literal["patch", "conv"] = "patch"  # "conv" makes a hybrid
    patch_bias: bool = True
    patch_norm: bool = False  # a norm on the patches, before their positions are added
    drop_partial_patches: bool = False  # pixels past the last whole patch are ignored, not padded to one more
    norm_before_blocks: bool = False
    final_norm: bool = True
    class_token: bool = True
    distilled: bool = False  # DeiT's second token and head
    registers: int = 0
    # "mean" is of the patches and "attention" is over all tokens. Only "mean_then_norm" pools before the final norm.
    pooling: Literal["class", "mean", "class_and_mean", "mean_then_norm", "attention"] = "class"
    earlier_depths: tuple[int, ...] = ()  # the vector begins with the pooled tokens after each of these many blocks
    pool_heads: int | None = None  # the heads of attention pooling, where they differ from the blocks'
    pool_mlp_ratio: float | None = None  # its MLP's ratio, where that differs from the blocks'
    position_table: bool = True  # a learned vector is added to each patch
    rotary: RotarySpec | None = None
    relative_bias: bool = False  # each block learns a bias of the attention logits for each offset between patches
    position_resize: Literal["bicubic", "bicubic_antialiased", "bicubic_aligned"] = "bicubic_antialiased"
    keep: tuple[float, ...] = ()  # token merging: the share of the patches that leaves each block; empty keeps all

    fine_tuning_rate = 7e-5
    global_attention = True
    can_drop_patches = True

    @property
    def stages(self) -> tuple[Stage, ...]:
        return (Stage(self.patch, self.width, self.depth),)

    @property
    def features(self) -> int:
        each_depth = self.width * (2 if self.distilled or self.pooling == "class_and_mean" else 1)
        return each_depth * len(self.pooled_depths)

    @property
    def pooled_depths(self) -> tuple[int, ...]:
        return (*self.earlier_depths, self.depth)

    @property
    def prefix(self) -> int:
        return self.class_token + self.distilled + self.registers

    @property
    def class_tokens(self) -> int:
        return 1 + self.distilled if self.pooling.startswith("class") else 0

    @property
    def pools_patches(self) -> bool:
        return self.pooling != "class"

    @property
    def relative_positions(self) -> bool:
        """Whether the blocks need to know where each token lies."""
        return self.rotary is not None or self.relative_bias

    @property
    def bias_table_rows(self) -> int:
        """One for each offset, then three for the prefix tokens: as the query, as the key, and as both."""
        return (2 * self.grid[0] - 1) * (2 * self.grid[1] - 1) + 3

    @property
    def pool_block(self) -> BlockSpec:
        """The settings of attention pooling's norm and MLP."""
        ratio = self.pool_mlp_ratio or self.mlp_ratio
        return BlockSpec(mlp_ratio=ratio, eps=self.eps, activation=self.activation, norm=self.norm)

    @property
    def cheaper_settings(self) -> tuple[Setting, ...]:
        return () if self.relative_positions else _MERGING_SETTINGS  # a merged token has no single position

    @property
    def approximation(self) -> str:
        return f"merged to {self.keep[self.depth // 2]:.0%} of the tokens at half depth" if self.keep else ""

    def grid_at(self, size: Size) -> Size:
        if self.drop_partial_patches:
            return max(size[0] // self.patch, 1), max(size[1] // self.patch, 1)
        return super().grid_at(size)

    def patches_after(self, index: int, patches: int) -> int:
        """The most patch tokens that may leave block `index`, if the first block was given `patches`."""
        return math.ceil(self.keep[index] * patches) if self.keep else patches

    def tapped_depths(self, taps: int) -> set[int]:
        """`taps` evenly spaced depths that end with the last."""
        return {math.ceil(self.depth * part / taps) for part in range(1, taps + 1)}

    def dense_inputs(self, taps: int) -> list[tuple[int, int]]:
        return [(self.patch, self.width * len(self.tapped_depths(taps)))]

    def useful_sides(self, smallest: int, largest: int, trained: int) -> list[int]:
        if not self.prefix:  # SigLIP's features change little at 192 pixels, but are lost at 128
            smallest = max(smallest, trained * 6 // 7)
        return super().useful_sides(smallest, largest, trained)

    def at_size(self, size: Size) -> Self:
        return replace(self, grid=self.grid_at(size))

    def cheaper(self, *values: float) -> Self:
        """Merge tokens from the share `start` of the depth to the share `end`, where the share `floor` remains."""
        if not values:
            return self
        start, end, floor = values
        keep = []
        for index in range(self.depth):
            progress = (index / max(self.depth - 1, 1) - start) / (end - start)
            side = 1 - min(max(progress, 0), 1) * (1 - floor**0.5)  # of a square with the area that is kept
            keep.append(round(side**2, 3))
        return replace(self, keep=tuple(keep) if floor < 1 else ())

    def exact(self) -> Self:
        return replace(self, keep=())

    def for_classifier(self, *, teacher: bool, after_mae: bool) -> Self:
        plain = replace(self, earlier_depths=())
        can_distil = self.class_token and self.pooling != "attention" and not self.relative_positions
        if (teacher and can_distil) or self.distilled:
            return replace(plain, distilled=True, pooling="class")
        return replace(plain, pooling="mean") if after_mae else plain  # an MAE does not train its class token

    def layers(self, size: Size) -> Iterator[cost.Layer]:
        yield from self._stem_layers(size)
        width = self.width
        patches = math.prod(self.grid_at(size))
        tokens = self.prefix + patches
        for index in range(self.depth):
            kept = min(self.prefix + self.patches_after(index, patches), tokens)
            block = cost.block("blocks", (kept, width), tokens, tokens, self.heads, self)
            if kept < tokens:  # merging compares each patch's key with all others and with the kept ones, then averages
                all_pairs = (tokens - self.prefix) ** 2
                pairs = (tokens - self.prefix) * (kept - self.prefix)
                macs = (all_pairs + pairs) * (width // self.heads) + (pairs + tokens) * width
                block = block.plus(macs=macs, saved=pairs)
                block = replace(block, working=max(block.working, 2 * all_pairs + 6 * tokens * width))
            if self.rotary:
                block = block.plus(macs=2 * tokens * width * (width // self.heads), saved=2 * tokens * width)
            if self.relative_bias:  # the bias is a whole matrix for each head, and needs the gradient of the logits
                logits = self.heads * tokens**2
                block = block.plus(parameters=self.heads * self.bias_table_rows, working=logits, saved=logits)
            if index == self.depth - 1:
                block = block.plus(parameters=self.final_norm * self.norm_parameters(width))
                if not self.pools_patches:  # the patches stop after the projection to q, k and v
                    block = replace(block, saved=5 * tokens * width)
            yield block
            tokens = kept
        if self.pooling == "attention":
            yield self._pooling_layer(tokens)

    def _pooling_layer(self, tokens: int) -> cost.Layer:
        width = self.width
        hidden = self.pool_block.hidden_width(width)
        return cost.Layer(
            stage="pooling",
            shape=(1, width),
            parameters=3 * width**2 + 2 * width * hidden + 5 * width + hidden + self.norm_parameters(width),
            macs=2 * tokens * width * (width + 1) + width**2 + 2 * width * hidden,
            attention_macs=2 * tokens * width,
            working=4 * tokens * width,
            saved=4 * tokens * width,
        )

    def _stem_layers(self, size: Size) -> Iterator[cost.Layer]:
        channels = self.channels * self.patch**2
        if self.stem == "conv":
            channels = self.channels
            for index, width in enumerate(self.convolution_widths(), 1):
                yield cost.convolution("convolutions", cost.downsampled(size, 2**index), channels, width, kernel=3)
                channels = width
        has_bias = self.patch_bias or self.stem == "conv"
        vectors = self.position_table * math.prod(self.grid) + self.prefix + has_bias
        norms = self.norm_parameters(self.width) * (self.patch_norm + self.norm_before_blocks)
        projection = cost.linear("patches", self.grid_at(size), channels, self.width)
        yield projection.plus(parameters=vectors * self.width + norms)

    def convolution_widths(self) -> list[int]:
        """The channels after each convolution of a hybrid's stem. Each halves the resolution."""
        if self.patch.bit_count() != 1:
            raise ValueError(f"a convolutional stem needs a patch size that is a power of two, not {self.patch}")
        return [max(self.width // 2**later, 16) for later in reversed(range(self.patch.bit_length() - 1))]
