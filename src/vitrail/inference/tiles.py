"""Cutting a picture into overlapping inputs, and painting their answers into one mask."""

import math
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PIL import Image

from vitrail.data.decode import Picture
from vitrail.data.frame import Frame
from vitrail.spec import Preprocess

OVERLAP = 0.25  # the least, as a share of a tile
_PIXELS_AT_ONCE = 1 << 21


class Tile(NamedTuple):
    frame: Frame
    rows: range  # the pixels of the original that this tile answers for: those nearer its centre than another's
    columns: range
    place: tuple[int, int] | None = None  # its row and column among the tiles. None if it is not one of them

    @classmethod
    def whole(cls, frame: Frame) -> "Tile":
        """An input that holds all of the picture."""
        return cls(frame, range(frame.original[0]), range(frame.original[1]))


def tiles(whole: Frame, overlap: float = OVERLAP) -> list[Tile]:
    """The tiles that cover `whole`, row by row."""
    vertical = _spans(whole.original[0], whole.resized[0], whole.size[0], overlap)
    horizontal = _spans(whole.original[1], whole.resized[1], whole.size[1], overlap)
    return [
        Tile(Frame(whole.original, whole.resized, whole.size, (top, left)), rows, columns, (row, column))
        for (row, (top, rows)), (column, (left, columns)) in product(enumerate(vertical), enumerate(horizontal))
    ]


def _spans(original: int, resized: int, size: int, overlap: float) -> list[tuple[int, range]]:
    """Along one axis: where each tile starts in the resized picture, and the original's pixels that it answers for."""
    excess = max(resized - size, 0)
    count = 1 + math.ceil(excess / (size * (1 - overlap)))
    starts = np.linspace(0, excess, count).round().astype(int).tolist()
    borders = [round((first + second + size) / 2 * original / resized) for first, second in pairwise(starts)]
    return [(start, range(*ends)) for start, ends in zip(starts, pairwise([0, *borders, original]), strict=True)]


def overview(whole: Frame) -> Frame:
    """All of the picture, fitted into one input of the same size."""
    return Frame.of(whole.original, Preprocess(size=whole.size, fit="pad"))


def are_large(xyxy: np.ndarray, whole: Frame) -> np.ndarray:
    """Which boxes of the original are so large at the scale of `whole` that the `overview` must find them."""
    corners = whole.boxes_to_input(xyxy)
    return (corners[:, 2:] - corners[:, :2] > (1 - OVERLAP) * np.array(whole.size[::-1])).any(1)


def cut(image: Image.Image, frame: Frame, resample: Image.Resampling, fill: int | tuple[int, ...]) -> np.ndarray:
    """The part of `image` inside `frame`, padded with `fill`. Only that part is resized."""
    offset, resized, size = (np.array(pair[::-1]) for pair in (frame.offset, frame.resized, frame.size))
    start = offset.clip(0)
    end = np.minimum(offset + size, resized)
    box = np.concatenate([start / resized * image.size, end / resized * image.size])
    canvas = Image.new(image.mode, frame.size[::-1], fill)
    canvas.paste(image.resize((end - start).tolist(), resample, tuple(box)), (start - offset).tolist())
    return np.array(canvas)


def cut_pixels(picture: Picture, frame: Frame, preprocess: Preprocess) -> np.ndarray:
    """`cut` for the model's input, which is padded with the mean colour."""
    resample = Image.Resampling[preprocess.filter.upper()]
    if not picture.channels:
        return cut(picture.image, frame, resample, preprocess.mean_colour)
    fills = zip(picture.channels, preprocess.mean_colour, strict=True)
    return np.dstack([cut(channel, frame, resample, fill) for channel, fill in fills])


def paint(mask: np.ndarray, tile: Tile, logits: np.ndarray) -> None:
    """Fill the tile's part of `mask` with the best class of `logits` (K, H, W), which are resized band by band."""
    frame = tile.frame
    columns = tile.columns
    present = np.flatnonzero(np.bincount(logits.argmax(0).ravel()))
    maps = [Image.fromarray(logits[index]) for index in present]
    step = max(_PIXELS_AT_ONCE // max(len(columns), 1), 1)
    for top in tile.rows[::step] if columns else ():
        band = mask[top : min(top + step, tile.rows.stop), columns.start : columns.stop]
        box = frame.boxes_to_input([columns.start, top, columns.stop, top + len(band)]).clip(0, frame.size[::-1] * 2)
        best = np.full(band.shape, -np.inf, np.float32)
        for index, image in zip(present, maps, strict=True):
            values = np.asarray(image.resize(band.shape[::-1], Image.Resampling.BILINEAR, tuple(box)))
            band[values > best] = index
            np.maximum(best, values, out=best)
