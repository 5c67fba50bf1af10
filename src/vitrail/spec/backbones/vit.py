"""The description of a Vision Transformer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

from vitrail.spec.backbones import cost
from vitrail.spec.backbones.base import BackboneSpec, Setting, Stage
from vitrail.spec.preprocess import Size

Activation = Literal["gelu", "gelu_tanh", "quick_gelu", "relu"]


@dataclass(frozen=True, kw_only=True)
class ViTSpec(BackboneSpec):
    """The defaults are ViT-B/16."""

    width: int = 768
    depth: int = 12
    heads: int = 12
    mlp_ratio: float = 4.0
    patch: int = 16
    grid: tuple[int, int] = (14, 14)  # rows and columns of the stored position table
    eps: float = 1e-6
    activation: Activation = "gelu"
    stem: Literal["patch", "conv"] = "patch"  # "conv" makes a hybrid
    patch_bias: bool = True
    norm_before_blocks: bool = False
    layer_scale: bool = False
    distilled: bool = False  # DeiT's second token and head
    registers: int = 0
    # "class", "mean" (of the patches) and "class_and_mean" pool after the last norm, "mean_then_norm" before it.
    pooling: Literal["class", "mean", "class_and_mean", "mean_then_norm"] = "class"
    position_resize: Literal["bicubic", "bicubic_antialiased", "bicubic_aligned"] = "bicubic_antialiased"
    keep: tuple[float, ...] = ()  # token merging: the share of the patches that leaves each block; empty keeps all

    fine_tuning_rate = 7e-5
    global_attention = True
    can_drop_patches = True
    cheaper_settings = (
        Setting((0.25, 1 / 6, 1 / 12, 0.0), strong=0.0, mild=1 / 6),  # start
        Setting((1.0, 0.8, 0.62, 0.45), strong=0.8, mild=1.0),  # end
        Setting((1.0, 0.35, 0.16, 0.08), strong=0.16, mild=0.35),  # floor
    )

    @property
    def stages(self) -> tuple[Stage, ...]:
        return (Stage(self.patch, self.width, self.depth),)

    @property
    def features(self) -> int:
        return self.width * (2 if self.distilled or self.pooling == "class_and_mean" else 1)

    @property
    def prefix(self) -> int:
        return 1 + self.distilled + self.registers

    @property
    def class_tokens(self) -> int:
        return 1 + self.distilled if self.pooling.startswith("class") else 0

    @property
    def pools_patches(self) -> bool:
        return self.pooling != "class"

    @property
    def approximation(self) -> str:
        return f"merged to {self.keep[self.depth // 2]:.0%} of the tokens at half depth" if self.keep else ""

    def patches_after(self, index: int, patches: int) -> int:
        """The most patch tokens that may leave block `index`, if the first block was given `patches`."""
        return math.ceil(self.keep[index] * patches) if self.keep else patches

    def tapped_depths(self, taps: int) -> set[int]:
        """`taps` evenly spaced depths that end with the last."""
        return {math.ceil(self.depth * part / taps) for part in range(1, taps + 1)}

    def dense_inputs(self, taps: int) -> list[tuple[int, int]]:
        return [(self.patch, self.width * len(self.tapped_depths(taps)))]

    def at_size(self, size: Size) -> Self:
        return replace(self, grid=self.grid_at(size))

    def cheaper(self, *values: float) -> Self:
        """Merge tokens from the share `start` of the depth to the share `end`, where the share `floor` remains."""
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
        if teacher or self.distilled:
            return replace(self, distilled=True, pooling="class")
        return replace(self, pooling="mean") if after_mae else self  # an MAE does not train its class token

    def layers(self, size: Size) -> Iterator[cost.Layer]:
        yield from self._stem_layers(size)
        width = self.width
        patches = math.prod(self.grid_at(size))
        tokens = self.prefix + patches
        for index in range(self.depth):
            kept = min(self.prefix + self.patches_after(index, patches), tokens)
            block = cost.block("blocks", (kept, width), tokens, tokens, self.heads, self.mlp_ratio)
            if kept < tokens:  # merging compares each patch's key with all others and with the kept ones, then averages
                all_pairs = (tokens - self.prefix) ** 2
                pairs = (tokens - self.prefix) * (kept - self.prefix)
                macs = (all_pairs + pairs) * (width // self.heads) + (pairs + tokens) * width
                block = block.plus(macs=macs, saved=pairs)
                block = replace(block, working=max(block.working, 2 * all_pairs + 6 * tokens * width))
            if self.layer_scale:
                block = block.plus(parameters=2 * width, saved=2 * tokens * width)
            if index == self.depth - 1:
                block = block.plus(parameters=2 * width)  # the final norm
                if not self.pools_patches:  # the patches stop after the projection to q, k and v
                    block = replace(block, saved=5 * tokens * width)
            yield block
            tokens = kept

    def _stem_layers(self, size: Size) -> Iterator[cost.Layer]:
        channels = self.channels * self.patch**2
        if self.stem == "conv":
            channels = self.channels
            for index, width in enumerate(self.convolution_widths(), 1):
                yield cost.convolution("convolutions", cost.downsampled(size, 2**index), channels, width, kernel=3)
                channels = width
        has_bias = self.patch_bias or self.stem == "conv"
        vectors = math.prod(self.grid) + self.prefix + has_bias + 2 * self.norm_before_blocks
        yield cost.linear("patches", self.grid_at(size), channels, self.width).plus(parameters=vectors * self.width)

    def convolution_widths(self) -> list[int]:
        """The channels after each convolution of a hybrid's stem. Each halves the resolution."""
        if self.patch.bit_count() != 1:
            raise ValueError(f"a convolutional stem needs a patch size that is a power of two, not {self.patch}")
        return [max(self.width // 2**later, 16) for later in reversed(range(self.patch.bit_length() - 1))]
