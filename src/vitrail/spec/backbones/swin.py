"""The description of a Swin Transformer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from vitrail.spec.backbones import cost
from vitrail.spec.backbones.base import BackboneSpec, Stage
from vitrail.spec.backbones.block import BlockSpec
from vitrail.spec.preprocess import Size

BIAS_MLP_WIDTH = 512


@dataclass(frozen=True, kw_only=True)
class SwinSpec(BackboneSpec):
    """Each stage halves the resolution and doubles the width. The defaults are Swin-T."""

    width: int = 96
    depths: tuple[int, ...] = (2, 2, 6, 2)
    heads: tuple[int, ...] = (3, 6, 12, 24)
    windows: tuple[int, ...] = (7, 7, 7, 7)
    mlp_ratio: float = 4.0
    patch: int = 4
    eps: float = 1e-5
    masked: float = -100.0  # is added to the logit of a pair that the shift has wrapped together
    # Swin V2 sets the next two.
    post_norm: bool = False  # in the blocks and in patch merging
    cosine_attention: bool = False  # with a position bias that a small MLP computes from each offset
    bias_windows: tuple[int, ...] = ()  # the windows by which that MLP's offsets are scaled, if not `windows`

    fine_tuning_rate = 2e-4

    @property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(
            Stage(self.patch * 2**index, self.width * 2**index, depth + (index > 0))  # with its patch merging
            for index, depth in enumerate(self.depths)
        )

    @property
    def block(self) -> BlockSpec:
        return BlockSpec(mlp_ratio=self.mlp_ratio, eps=self.eps, post_norm=self.post_norm)

    def useful_sides(self, smallest: int, largest: int, trained: int) -> list[int]:
        return [trained // 2, trained]  # other sides leave windows partly empty

    def at_size(self, size: Size) -> Self:
        grids = [cost.downsampled(size, stage.stride) for stage in self.stages]
        windows = tuple(map(_best_window, grids, self.windows))
        if self.cosine_attention and windows != self.windows:  # each offset keeps its bias
            return replace(self, windows=windows, bias_windows=self.bias_windows or self.windows)
        return replace(self, windows=windows)

    def layers(self, size: Size) -> Iterator[cost.Layer]:
        stem = cost.linear("patches", self.grid_at(size), self.channels * self.patch**2, self.width)
        yield stem.plus(parameters=3 * self.width)  # a bias and a norm
        for index, (stride, width, _) in enumerate(self.stages):
            name = f"stage {index + 1}"
            grid = cost.downsampled(size, stride)
            if index:  # patch merging and its norm
                yield cost.linear(name, grid, 2 * width, width).plus(parameters=(2 if self.post_norm else 4) * width)
            heads = self.heads[index]
            window = self.windows[index]
            padded = math.prod(cost.downsampled(grid, window)) * window**2
            block = cost.block(name, (*grid, width), padded, window**2, heads, self.block)
            # The position bias needs the gradient of the logits, so training keeps the attention matrices.
            block = block.plus(saved=heads * padded * window**2)
            offsets = (2 * window - 1) ** 2
            if self.cosine_attention:  # the MLP and a scale for each head, but no bias of the keys
                weights = (2 + heads) * BIAS_MLP_WIDTH
                block = block.plus(parameters=weights + BIAS_MLP_WIDTH + heads - width, macs=offsets * weights)
            else:
                block = block.plus(parameters=heads * offsets)
            yield from [block] * self.depths[index]
        yield cost.Layer(stage=name, shape=block.shape, parameters=2 * self.features)  # the final norm


def _best_window(grid: Size, trained: int) -> int:
    """The window near the `trained` one that needs the least padding. Ties go to the nearest."""
    windows = range(min(*grid, max(trained - 2, 2)), trained + 3)
    return min(windows, key=lambda window: (sum(-side % window for side in grid), abs(window - trained)))
