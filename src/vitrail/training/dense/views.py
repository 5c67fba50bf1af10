"""Pictures with their masks or boxes, augmented together."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from torch import Tensor

from vitrail.data.dataset import Boxes, Dataset, Sample
from vitrail.data.frame import Frame
from vitrail.data.masks import IGNORED
from vitrail.inference.scale import open_for, usual_reading, whole_frame
from vitrail.inference.tiles import are_large, cut, cut_pixels, overview, tiles
from vitrail.results.detection import box_areas
from vitrail.spec import Size, Spec

_ZOOM = 1.35  # at most, in or out
_STRETCH = 1.12
_SHIFT = 0.1  # of the input, past the picture's edge
_MIN_VISIBLE = 0.4  # a box with less in view is ignored by the loss
_FULL_TILES_PER_EMPTY = 3
_OVERVIEWS = 0.2  # the share of the views that show all of a tiled picture with a large object


@dataclass(frozen=True, eq=False)
class View:
    """One input. `maps` are a frozen backbone's features of it, each (H, W, C)."""

    pixels: np.ndarray
    mask: np.ndarray | None = None
    boxes: Boxes | None = None
    maps: tuple[Tensor, ...] = ()
    filled: Size | None = None  # of a view at the training scale: any pixels beyond these rows and columns are padding

    def cropped(self, top: int, left: int, size: Size) -> "View":
        """The window must consist of whole cells of each map."""
        window = np.s_[top : top + size[0], left : left + size[1]]
        strides = [len(self.pixels) // len(x) for x in self.maps]
        return View(
            self.pixels[window],
            None if self.mask is None else self.mask[window],
            None if self.boxes is None else _within(self.boxes, self.boxes.xyxy - [left, top] * 2, size),
            tuple(
                x[top // s : (top + size[0]) // s, left // s : (left + size[1]) // s]
                for x, s in zip(self.maps, strides, strict=True)
            ),
        )

    def recoloured(self, random: np.random.Generator) -> "View":
        """With another brightness, contrast and tint. Other channels than three are measurements, and stay."""
        if self.pixels.shape[2] != 3:
            return self
        gains = np.exp(random.uniform(-0.25, 0.25) + random.uniform(-0.05, 0.05, (3, 1)))
        table = (np.arange(256) * gains + random.uniform(-16, 16)).clip(0, 255).astype(np.uint8)
        return replace(self, pixels=np.array(Image.fromarray(self.pixels).point(table.ravel().tolist())))


class Scene:
    """A decoded training picture with its mask or boxes, from which views of `size` are cut."""

    def __init__(self, sample: Sample, dataset: Dataset, spec: Spec, size: Size) -> None:
        read_as = usual_reading(spec)
        self.picture = open_for(sample.path, spec, read_as)
        self.preprocess = spec.preprocess
        self.whole = replace(whole_frame(self.picture.size, spec, read_as), size=size)
        self.mask = Image.fromarray(dataset.read_mask(sample)) if sample.mask else None
        self.boxes = sample.boxes
        self.grid = tiles(self.whole, overlap=0)
        self.centres = np.zeros((0, 2))  # the row and column of each object in a picture that is tiled
        self.is_large = np.zeros(0, bool)  # for each of its boxes
        if self.boxes and len(self.grid) > 1:
            corners = self.boxes.xyxy[~self.boxes.crowd]
            self.centres = (corners[:, 1::-1] + corners[:, :1:-1]) / 2
            self.is_large = are_large(self.boxes.xyxy, self.whole) & ~self.boxes.crowd

    def plain_frames(self, random: np.random.Generator) -> list[Frame]:
        """Inputs that cover the picture once. Those with objects come early, in case there is no time for all."""
        shuffled = [self.grid[place] for place in random.permutation(len(self.grid))]
        counts = {True: 0, False: 0}
        ranks = []
        for tile in shuffled:
            start = (tile.rows.start, tile.columns.start)
            stop = (tile.rows.stop, tile.columns.stop)
            has_object = bool(((start <= self.centres) & (self.centres < stop)).all(1).any())
            counts[has_object] += 1 if has_object else _FULL_TILES_PER_EMPTY
            ranks.append(counts[has_object])
        frames = [shuffled[place].frame for place in np.argsort(ranks, kind="stable")]
        return [overview(self.whole), *frames] if self.is_large.any() else frames

    def plain_view(self, frame: Frame) -> View:
        """As a prediction would see it."""
        is_overview = frame.resized != self.whole.resized
        return replace(self._view(frame, is_overview), filled=None if is_overview else frame.resized)

    def augmented_view(self, random: np.random.Generator) -> View:
        """Zoomed, shifted and recoloured. In a tiled picture, half of these views hold an object."""
        is_overview = bool(self.is_large.any()) and random.random() < _OVERVIEWS
        whole = overview(self.whole) if is_overview else self.whole
        zoom = _ZOOM ** random.uniform(-1, 1) * _STRETCH ** random.uniform(-0.5, 0.5, 2)
        resized = np.maximum(whole.resized * zoom, 1).round().astype(int)
        margin = _SHIFT * np.minimum(whole.size, resized)
        excess = resized - whole.size
        lowest = np.minimum(excess, 0) - margin
        highest = np.maximum(excess, 0) + margin
        offset = random.uniform(lowest, highest)
        if len(self.centres) and not is_overview and random.random() < 0.5:
            centre = random.choice(self.centres) * resized / whole.original
            offset = np.clip(centre - random.uniform(0.1, 0.9, 2) * whole.size, lowest, highest)
        frame = Frame(whole.original, tuple(resized.tolist()), whole.size, tuple(offset.round().astype(int).tolist()))
        return self._view(frame, is_overview).recoloured(random)

    def _view(self, frame: Frame, is_overview: bool) -> View:
        mask = None if self.mask is None else cut(self.mask, frame, Image.Resampling.NEAREST, IGNORED)
        boxes = self.boxes
        if boxes is not None:
            if is_overview:  # small objects are left to the tiles
                boxes = replace(boxes, crowd=~self.is_large)
            boxes = _within(boxes, frame.boxes_to_input(boxes.xyxy), frame.size)
        return View(cut_pixels(self.picture, frame, self.preprocess), mask, boxes)


def _within(boxes: Boxes, moved: np.ndarray, size: Size) -> Boxes:
    """`boxes` with the corners `moved`, cut at the edges of `size`."""
    corners = moved.clip(0, size[::-1] * 2)
    visible = box_areas(corners)
    return replace(boxes, xyxy=corners, crowd=boxes.crowd | (visible < _MIN_VISIBLE * box_areas(moved)))[visible > 0]
