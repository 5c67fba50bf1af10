"""The cheaper forms that a classifier can take with the weights that it has."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import torch

from vitrail.nn import Backbone
from vitrail.nn.cascade import Shortcut
from vitrail.spec import BackboneSpec, ShortcutSpec, Size, SwinSpec, ViTSpec

Point = tuple[int, ...]  # a place along each axis

_SCALES = (1, 6 / 7, 5 / 7, 9 / 14, 4 / 7, 1 / 2, 3 / 7, 2 / 7)
_CROPS = (1.0, 0.875, 0.75, 0.64)
# A ViT's tokens start to merge after this share of its depth, and by that share are down to this share of them.
_STARTS, _ENDS, _FLOORS = (0.25, 1 / 6, 1 / 12, 0.0), (1.0, 0.8, 0.62, 0.45), (1.0, 0.35, 0.16, 0.08)


class Space:
    """A grid of shortcuts: the input's size, its crop and, for a ViT, the schedule of tokens."""

    def __init__(self, backbone: BackboneSpec, size: Size) -> None:
        self.backbone, self.size = backbone, size
        step = backbone.patch if isinstance(backbone, ViTSpec) else backbone.pyramid[-1][0] // 2
        sizes = ((max(round(size[0] * scale / step), 1), max(round(size[1] * scale / step), 1)) for scale in _SCALES)
        self.sizes = [(step * rows, step * columns) for rows, columns in dict.fromkeys(sizes)]
        schedules = (_STARTS, _ENDS, _FLOORS) if isinstance(backbone, ViTSpec) else ()
        self.lengths = [len(axis) for axis in (self.sizes, _CROPS, *schedules)]

    def openings(self) -> list[Point]:
        """Where to begin: at about two fifths of the cost, by fewer pixels and, for a ViT, by fewer tokens."""
        middle = len(self.sizes) * 3 // 8
        if isinstance(self.backbone, ViTSpec):
            return [(0, 0, 3, 1, 2), (middle, 0, 1, 0, 1)]
        return [(middle, 1)]

    def neighbours(self, point: Point) -> Iterator[Point]:
        """One step along an axis, or along size and crop together, which keeps the scale of things."""
        moves = [*((axis,) for axis in reversed(range(len(point)))), (0, 1)]
        for axes, step in product(moves, (1, -1)):
            moved = tuple(place + step * (axis in axes) for axis, place in enumerate(point))
            if all(0 <= place < length for place, length in zip(moved, self.lengths, strict=True)):
                yield moved

    def spec(self, point: Point) -> ShortcutSpec:
        backbone, size = self.backbone, self.sizes[point[0]]
        if isinstance(backbone, SwinSpec):
            grids = [tuple(-(-side // stride) for side in size) for stride, _ in backbone.pyramid]
            backbone = replace(backbone, windows=tuple(map(_window, grids, backbone.windows)))
        elif isinstance(backbone, ViTSpec):
            keep = _schedule(backbone.depth, _STARTS[point[2]], _ENDS[point[3]], _FLOORS[point[4]])
            backbone = replace(backbone, keep=keep, grid=(size[0] // backbone.patch, size[1] // backbone.patch))
        return ShortcutSpec(backbone=backbone, crop=_CROPS[point[1]], size=size)


def _window(grid: tuple[int, ...], trained: int) -> int:
    """The window that needs the least padding, and of those the one nearest to what the model was trained with."""
    windows = range(min(*grid, max(trained - 2, 2)), trained + 3)
    return min(windows, key=lambda window: (sum(-side % window for side in grid), abs(window - trained)))


def _schedule(depth: int, start: float, end: float, floor: float) -> tuple[float, ...]:
    """The side of the kept area shrinks evenly from block to block."""
    if floor == 1:
        return ()
    along = (min(max((block / max(depth - 1, 1) - start) / (end - start), 0), 1) for block in range(depth))
    return tuple(round((1 - share * (1 - floor**0.5)) ** 2, 3) for share in along)


@torch.no_grad()
def shortcut_of(original: Backbone, spec: ShortcutSpec, classes: int, multi_label: bool) -> Shortcut:
    """A shortcut that shares the original's weights, with its positions fitted to the new grid or windows."""
    with torch.device("meta"):
        shortcut = Shortcut(spec, classes, multi_label)
    weights = original.state_dict()
    if isinstance(spec.backbone, ViTSpec):
        weights["stem.positions.table"] = original.get_submodule("stem.positions").at(spec.backbone.grid).contiguous()  # type: ignore[operator]
    for name, wanted in shortcut.backbone.state_dict().items():
        if name.endswith("bias_table"):
            weights[name] = _rewindowed(weights[name], round(len(wanted) ** 0.5))
    shortcut.backbone.load_state_dict(weights, assign=True)
    return shortcut.eval()


def _rewindowed(table: torch.Tensor, offsets: int) -> torch.Tensor:
    """The centre of a table of relative position biases. An offset that it lacks gets the nearest one's bias."""
    had = round(len(table) ** 0.5)
    places = (torch.arange(offsets, device=table.device) + (had - offsets) // 2).clamp(0, had - 1)
    return table.unflatten(0, (had, had))[places][:, places].flatten(0, 1)
