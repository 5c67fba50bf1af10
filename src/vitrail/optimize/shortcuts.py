"""The cheaper forms that a classifier can take with the weights that it has."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import torch

from vitrail.nn import Backbone
from vitrail.nn.cascade import KernelHead, Shortcut
from vitrail.nn.int8 import Int8
from vitrail.spec import BackboneSpec, ShortcutSpec, Size

Point = tuple[int, ...]  # an index on each axis of a `Space`

_SCALES = (1, 6 / 7, 11 / 14, 5 / 7, 9 / 14, 4 / 7, 1 / 2, 3 / 7, 5 / 14, 2 / 7, 3 / 14)
_CROPS = (1.0, 0.875, 0.75, 0.64)


class Space:
    """A grid of shortcuts. Its axes are the input's size, its crop and the backbone's own `cheaper_settings`.

    A point with two indices leaves the backbone exact.
    """

    def __init__(self, backbone: BackboneSpec, size: Size, can_crop: bool = True) -> None:
        self.backbone = backbone
        self.size = size
        self.step = max(backbone.stride, backbone.stages[-1].stride // 2)
        self.sizes = list(dict.fromkeys(map(self._scaled, _SCALES)))
        crops = _CROPS if can_crop else _CROPS[:1]
        self.axes: list[Sequence[Any]] = [self.sizes, crops, *(each.values for each in backbone.cheaper_settings)]

    def openings(self, own_head: bool) -> list[Point]:
        """Where the search starts. A pass with its `own_head` can be much smaller."""
        points: list[Point] = [(self._index(1 / 2), 0), (self._index(2 / 7), 0)] if own_head else []
        points = points or [(self._index(5 / 7), min(1, len(self.axes[1]) - 1))]
        if settings := self.backbone.cheaper_settings:
            points.append((self._index(6 / 7), 0, *(each.values.index(each.mild) for each in settings)))
            points.append((0, 0, *(each.values.index(each.strong) for each in settings)))
        return points

    def neighbours(self, point: Point) -> Iterator[Point]:
        """One step along size and crop together, which keeps objects at the same scale, or along one axis."""
        for axes in [(0, 1), *((axis,) for axis in range(len(point)))]:
            for step in (1, -1):
                moved = tuple(index + step * (axis in axes) for axis, index in enumerate(point))
                if all(0 <= index < len(axis) for index, axis in zip(moved, self.axes, strict=False)):
                    yield moved

    def spec(self, point: Point) -> ShortcutSpec:
        size, crop, *values = (axis[index] for axis, index in zip(self.axes, point, strict=False))
        backbone = self.backbone.at_size(size)
        if values:
            backbone = backbone.cheaper(*values)
        return ShortcutSpec(backbone=backbone, crop=crop, size=size, resize="antialiased")

    def _scaled(self, scale: float) -> Size:
        height, width = (self.step * max(round(side * scale / self.step), 1) for side in self.size)
        return height, width

    def _index(self, scale: float) -> int:
        return self.sizes.index(self._scaled(scale))


@torch.no_grad()
def shortcut_of(
    full: Backbone, spec: ShortcutSpec, classes: int, multi_label: bool, head: KernelHead | None = None
) -> Shortcut:
    """A shortcut with a copy of the weights of `full`, whose int8 layers stay so. It needs a `head` if `spec` has."""
    with torch.device("meta"):
        shortcut = Shortcut(spec, classes, multi_label)
    backbone = shortcut.backbone
    for name, _ in list(backbone.named_modules()):
        if name != "head" and isinstance(layer := full.get_submodule(name), Int8):
            backbone.set_submodule(name, deepcopy(layer))
    weights = full.weights_for(spec.backbone)
    backbone.load_state_dict({name: weights[name].clone() for name in backbone.state_dict()}, assign=True)
    shortcut.head = head
    return shortcut.eval()


def describe(spec: ShortcutSpec) -> str:
    parts = [f"a pass at {spec.size[0]}x{spec.size[1]}"]
    if spec.crop < 1:
        parts[0] += f" of the central {spec.crop:.0%}"
    if spec.backbone.approximation:
        parts.append(spec.backbone.approximation)
    if spec.head:
        parts.append(f"with its own head after block {spec.head.depth}")
    return ", ".join(parts)
