"""The cheaper forms that a classifier can take with the weights that it has."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import torch

from vitrail.nn import Backbone
from vitrail.nn.cascade import Shortcut
from vitrail.spec import BackboneSpec, ShortcutSpec, Size

Point = tuple[int, ...]  # an index on each axis of a `Space`

_SCALES = (1, 6 / 7, 5 / 7, 9 / 14, 4 / 7, 1 / 2, 3 / 7, 2 / 7)
_CROPS = (1.0, 0.875, 0.75, 0.64)


class Space:
    """A grid of shortcuts. Its axes are the input's size, its crop and the backbone's own `cheaper_settings`."""

    def __init__(self, backbone: BackboneSpec, size: Size) -> None:
        self.backbone = backbone
        self.size = size
        step = max(backbone.stride, backbone.stages[-1].stride // 2)
        sizes = ((max(round(size[0] * scale / step), 1), max(round(size[1] * scale / step), 1)) for scale in _SCALES)
        self.sizes = [(step * rows, step * columns) for rows, columns in dict.fromkeys(sizes)]
        self.axes: list[Sequence[Any]] = [self.sizes, _CROPS, *(each.values for each in backbone.cheaper_settings)]

    def openings(self) -> list[Point]:
        """Where the search starts: at about two fifths of the full cost."""
        smaller = len(self.sizes) * 3 // 8
        settings = self.backbone.cheaper_settings
        if not settings:
            return [(smaller, 1)]
        strong = [setting.values.index(setting.strong) for setting in settings]
        mild = [setting.values.index(setting.mild) for setting in settings]
        return [(0, 0, *strong), (smaller, 0, *mild)]

    def neighbours(self, point: Point) -> Iterator[Point]:
        """One step along an axis, or along size and crop together, which keeps objects at the same scale."""
        moves = [*((axis,) for axis in reversed(range(len(point)))), (0, 1)]
        for axes, step in product(moves, (1, -1)):
            moved = tuple(index + step * (axis in axes) for axis, index in enumerate(point))
            if all(0 <= index < len(axis) for index, axis in zip(moved, self.axes, strict=True)):
                yield moved

    def spec(self, point: Point) -> ShortcutSpec:
        size, crop, *values = (axis[index] for axis, index in zip(self.axes, point, strict=True))
        return ShortcutSpec(backbone=self.backbone.at_size(size).cheaper(*values), crop=crop, size=size)


@torch.no_grad()
def shortcut_of(original: Backbone, spec: ShortcutSpec, classes: int, multi_label: bool) -> Shortcut:
    """A shortcut that shares the original's weights."""
    with torch.device("meta"):
        shortcut = Shortcut(spec, classes, multi_label)
    shortcut.backbone.load_state_dict(original.weights_for(spec.backbone), assign=True)
    return shortcut.eval()
