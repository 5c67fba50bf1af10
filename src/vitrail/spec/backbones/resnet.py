"""The description of a ResNet, which serves as a baseline, as a teacher and as DETR's backbone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from vitrail.spec.backbones import cost
from vitrail.spec.backbones.base import BackboneSpec, Stage
from vitrail.spec.preprocess import Size


@dataclass(frozen=True, kw_only=True)
class ResNetSpec(BackboneSpec):
    """The defaults are ResNet-50."""

    depths: tuple[int, int, int, int] = (3, 4, 6, 3)
    bottleneck: bool = True
    small_stem: bool = False  # a 3x3 convolution of stride 2 and no pooling, for images of about 32 pixels

    any_size_graph = True

    @property
    def stages(self) -> tuple[Stage, ...]:
        stride = 2 if self.small_stem else 4
        width = 256 if self.bottleneck else 64
        return tuple(Stage(stride * 2**index, width * 2**index, depth) for index, depth in enumerate(self.depths))

    def layers(self, size: Size) -> Iterator[cost.Layer]:
        channels = 64
        kernel = 3 if self.small_stem else 7
        yield cost.convolution("stem", cost.downsampled(size, 2), self.channels, channels, kernel)
        before = self.grid_at(size)
        if not self.small_stem:
            pooled = 3 * math.prod(before) * channels  # each maximum, and its 64-bit index
            yield cost.Layer(stage="stem", shape=(*before, channels), working=pooled, saved=pooled)
        for number, (stride, width, depth) in enumerate(self.stages, 1):
            grid = cost.downsampled(size, stride)
            inner = width // 4
            for _ in range(depth):
                if self.bottleneck:
                    convolutions = [(before, channels, inner, 1), (grid, inner, inner, 3), (grid, inner, width, 1)]
                else:
                    convolutions = [(grid, channels, width, 3), (grid, width, width, 3)]
                if channels != width:  # a projection on the skip connection
                    convolutions.append((grid, channels, width, 1))
                skip = math.prod(before) * channels  # the block's input is held until its end
                yield from (cost.convolution(f"stage {number}", *each).plus(working=skip) for each in convolutions)
                before = grid
                channels = width
