"""The description of a Swin Transformer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from vitrail.spec.backbones import cost
from vitrail.spec.backbones.base import BackboneSpec, Stage
from vitrail.spec.preprocess import Size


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

    fine_tuning_rate = 2e-4

    @property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(
            Stage(self.patch * 2**index, self.width * 2**index, depth + (index > 0))  # with its patch merging
            for index, depth in enumerate(self.depths)
        )

    def useful_sides(self, smallest: int, largest: int, trained: int) -> list[int]:
        return [trained // 2, trained]  # other sides leave windows partly empty

    def at_size(self, size: Size) -> Self:
        grids = [cost.downsampled(size, stage.stride) for stage in self.stages]
        return replace(self, windows=tuple(map(_best_window, grids, self.windows)))

    def layers(self, size: Size) -> Iterator[cost.Layer]:
        stem = cost.linear("patches", self.grid_at(size), self.channels * self.patch**2, self.width)
        yield stem.plus(parameters=3 * self.width)  # a bias and a norm
        for index, (stride, width, _) in enumerate(self.stages):
            name = f"stage {index + 1}"
            grid = cost.downsampled(size, stride)
            if index:
                yield cost.linear(name, grid, 2 * width, width).plus(parameters=4 * width)  # patch merging and its norm
            heads = self.heads[index]
            window = self.windows[index]
            padded = math.prod(cost.downsampled(grid, window)) * window**2
            block = cost.block(name, (*grid, width), padded, window**2, heads, self.mlp_ratio)
            # The position bias needs the gradient of the logits, so training keeps the attention matrices.
            block = block.plus(parameters=heads * (2 * window - 1) ** 2, saved=heads * padded * window**2)
            yield from [block] * self.depths[index]
        yield cost.Layer(stage=name, shape=block.shape, parameters=2 * self.features)  # the final norm


def _best_window(grid: Size, trained: int) -> int:
    """Of the windows near the `trained` one, that which needs the least padding. Ties go to the nearest."""
    windows = range(min(*grid, max(trained - 2, 2)), trained + 3)
    return min(windows, key=lambda window: (sum(-side % window for side in grid), abs(window - trained)))
