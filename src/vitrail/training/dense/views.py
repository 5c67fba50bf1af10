"""Pictures with their masks or boxes, augmented together."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from torch import Tensor

from vitrail.data.dataset import Boxes, Dataset, Sample
from vitrail.data.frame import Frame
from vitrail.data.masks import IGNORED
from vitrail.inference.tiles import cut, cut_pixels, open_for, whole_frame
from vitrail.spec import Size, Spec

_ZOOM = 1.35  # at most, in or out
_STRETCH = 1.12
_SHIFT = 0.1  # of the input, past the picture's edge
_LEAST_VISIBLE = 0.4  # a box with less in view is ignored by the loss


@dataclass(frozen=True, eq=False)
class View:
    """One input. `maps` are a frozen backbone's features of it, each (H, W, C)."""

    pixels: np.ndarray
    mask: np.ndarray | None = None
    boxes: Boxes | None = None
    maps: tuple[Tensor, ...] = ()

    def cropped(self, top: int, left: int, size: Size) -> "View":
        """The window must consist of whole places of each map."""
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


def view_of(
    sample: Sample, dataset: Dataset, spec: Spec, size: Size, random: np.random.Generator, augmented: bool
) -> View:
    """An input of `size` from a random place. Unless `augmented`, it is as a prediction would see it."""
    picture = open_for(sample.path, spec)
    resized = np.array(whole_frame(picture.size, spec).resized)
    margin = np.zeros(2)
    if augmented:
        zoom = _ZOOM ** random.uniform(-1, 1) * _STRETCH ** random.uniform(-0.5, 0.5, 2)
        resized = np.maximum(resized * zoom, 1).round().astype(int)
        margin = _SHIFT * np.minimum(size, resized)
    excess = resized - size
    lowest = np.minimum(excess, 0) if augmented else 0
    offset = random.uniform(lowest - margin, np.maximum(excess, 0) + margin).round().astype(int)
    frame = Frame(picture.size, tuple(resized.tolist()), size, tuple(offset.tolist()))
    mask = None
    boxes = sample.boxes
    if sample.mask:
        mask = cut(Image.fromarray(dataset.read_mask(sample)), frame, Image.Resampling.NEAREST, IGNORED)
    if boxes is not None:
        boxes = _within(boxes, frame.boxes_to_input(boxes.xyxy), size)
    view = View(cut_pixels(picture, frame, spec.preprocess), mask, boxes)
    return view.recoloured(random) if augmented else view


def _within(boxes: Boxes, moved: np.ndarray, size: Size) -> Boxes:
    """`boxes` with the corners `moved`, cut at the edges of `size`."""
    corners = moved.clip(0, size[::-1] * 2)
    whole, visible = ((each[:, 2:] - each[:, :2]).prod(1) for each in (moved, corners))
    return replace(boxes, xyxy=corners, crowd=boxes.crowd | (visible < _LEAST_VISIBLE * whole))[visible > 0]
