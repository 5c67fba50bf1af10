"""Cutting a picture into overlapping inputs, and putting their answers together."""

import math
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PIL import Image

from vitrail.data.decode import ImageLike, Picture, open_image
from vitrail.data.frame import Frame
from vitrail.spec import Preprocess, SegmenterSpec, Size, Spec

_MIN_OVERLAP = 0.25  # as a share of a tile
_MAX_SHRINK = 1.2  # a picture up to this many times the size of a tile is shrunk into one tile
_NATIVE_TILE = 1024  # for pictures that are left at their own size
_PIXELS_AT_ONCE = 1 << 21


class Tile(NamedTuple):
    frame: Frame
    rows: range  # the pixels of the original that this tile answers for: those nearer its centre than another's
    columns: range


def open_for(source: ImageLike, spec: Spec) -> Picture:
    """Decode a picture, reduced where all of it goes into one input."""
    size = spec.preprocess.size
    is_tiled = isinstance(spec.head, SegmenterSpec) and spec.head.tile == size
    return open_image(source, None if is_tiled else size, spec.preprocess)


def whole_frame(original: Size, spec: Spec) -> Frame:
    """The picture at the scale that the model works at. If that is larger than the input, it is tiled."""
    head = spec.head
    fitted = Frame.of(original, spec.preprocess)
    if spec.preprocess.size is None:
        return Frame(original, original, (min(original[0], _NATIVE_TILE), min(original[1], _NATIVE_TILE)))
    if not isinstance(head, SegmenterSpec) or head.tile != fitted.size:
        return fitted
    height, width = (max(round(side * head.scale), 1) for side in original)
    if 1 < max(height / fitted.size[0], width / fitted.size[1]) <= _MAX_SHRINK:
        return fitted
    return Frame(original, (height, width), fitted.size)


def tiles(whole: Frame) -> list[Tile]:
    """The tiles that cover `whole`, row by row."""
    vertical, horizontal = map(_spans, whole.original, whole.resized, whole.size)
    return [
        Tile(Frame(whole.original, whole.resized, whole.size, (top, left)), rows, columns)
        for (top, rows), (left, columns) in product(vertical, horizontal)
    ]


def _spans(original: int, resized: int, size: int) -> list[tuple[int, range]]:
    """Along one axis: where each tile starts in the resized picture, and the original's pixels that it answers for."""
    excess = max(resized - size, 0)
    starts = np.linspace(0, excess, 1 + math.ceil(excess / (size * (1 - _MIN_OVERLAP)))).round().astype(int).tolist()
    borders = [round((first + second + size) / 2 * original / resized) for first, second in pairwise(starts)]
    return [(start, range(*ends)) for start, ends in zip(starts, pairwise([0, *borders, original]), strict=True)]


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
    mean = tuple(round(255 * channel) for channel in preprocess.mean)
    resample = Image.Resampling[preprocess.filter.upper()]
    if not picture.channels:
        return cut(picture.image, frame, resample, mean)
    fills = zip(picture.channels, mean, strict=True)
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
