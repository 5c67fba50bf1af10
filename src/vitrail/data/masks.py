"""The pixels of a mask, from a picture file or from outlines."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from vitrail.data.decode import image_size, opened
from vitrail.data.limits import MAX_PIXELS
from vitrail.data.orientation import upright
from vitrail.errors import VitrailError
from vitrail.spec import Size

IGNORED = 255
GREY = 0x010101  # a grey level times this is its colour, as 0xRRGGBB
LOSSY_SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".avif", ".heic", ".heif", ".hif"})


class Region(NamedTuple):
    value: int
    polygons: Sequence[np.ndarray]  # each (n, 2), as x and y in the upright image
    runs: Mapping[str, Any] | None = None  # in place of polygons: COCO's run-length encoding


@dataclass(frozen=True, eq=False)
class Outlines:
    """A mask that is drawn when it is read. Later regions cover earlier ones, and the rest is 0."""

    size: Size
    regions: Sequence[Region]


@dataclass(frozen=True)
class Layers:
    """A black and white file for each class. Smaller shapes cover larger ones, and the rest is 0."""

    files: tuple[tuple[int, Path], ...]  # each after its value


Mask = Path | tuple[Path, ...] | Outlines | Layers  # several files each show one object


def mask_values(mask: Mask, image: Path, colours: Sequence[int] = ()) -> np.ndarray:
    """uint8 of the size of the upright `image`: the values, or the place in `colours` of each pixel's colour."""
    if isinstance(mask, Outlines):
        return _drawn(mask, image)
    if isinstance(mask, Layers):
        return _stacked(mask, image)
    paths = mask if isinstance(mask, tuple) else (mask,)
    pixels, palette = read_pixels(paths, image)
    if pixels.dtype == np.uint8 and colours:
        return nearest(np.arange(256) * GREY if palette is None else palette, colours)[pixels]
    if pixels.dtype == np.uint8:
        return pixels
    if not colours:
        raise VitrailError(f"{paths[0]} is in colour, and the other masks are not")
    values, lengths = runs_of(pixels)
    return np.repeat(nearest(values, colours), lengths).reshape(pixels.shape)


def runs_of(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The value and the length of each run of equal pixels, of which a mask has few."""
    flat = pixels.ravel()
    starts = np.flatnonzero(np.r_[flat.size > 0, flat[1:] != flat[:-1]])
    return flat[starts], np.diff(starts, append=len(flat))


def read_pixels(paths: Sequence[Path], image: Path) -> tuple[np.ndarray, np.ndarray | None]:
    """uint8 grey levels, uint8 indices with their palette, or int32 colours. Colours are 0xRRGGBB."""
    size = image_size(image)
    pixels, palette = _read_file(paths[0], size)
    for path in paths[1:]:
        pixels = np.maximum(pixels, _read_file(path, size)[0])
    return pixels, palette


def covered(path: Path, image: Path) -> np.ndarray:
    """Where a mask of one class is not black."""
    pixels, palette = read_pixels([path], image)
    if pixels.dtype != np.uint8:
        pixels = channels(pixels).max(-1)
    elif palette is not None and palette[0] != 0 and 0 in palette[: pixels.max() + 1]:  # black is another index
        return palette[pixels] != 0
    return pixels > (pixels.max() // 2 if pixels.max() > 127 else 0)


def channels(colours: np.ndarray) -> np.ndarray:
    """(..., 3) red, green and blue from 0xRRGGBB."""
    return colours[..., None] >> np.array([16, 8, 0]) & 255


def nearest(pixels: np.ndarray, colours: Sequence[int]) -> np.ndarray:
    """For each of `pixels` (n,), the place of the nearest of `colours`."""
    distinct, places = np.unique(pixels, return_inverse=True)
    wanted = channels(distinct.astype(np.int64))
    best = np.zeros(len(distinct), np.uint8)
    least = np.full(len(distinct), np.inf)
    for place, colour in enumerate(channels(np.array(colours))):
        distance = np.square(wanted - colour).sum(1)
        best[distance < least] = place
        least = np.minimum(least, distance)
    return best[places]


def run_lengths(stated: Mapping[str, Any], place: str) -> tuple[Mapping[str, Any], tuple[float, float, float, float]]:
    """COCO's run-length encoding, checked and compressed, and the corners of what it covers."""
    from pycocotools import mask as coco

    try:
        height, width = map(int, stated["size"])
        counts = stated["counts"]
        is_whole = isinstance(counts, str) or (min(counts) >= 0 and sum(counts) == height * width)
        if not is_whole or not 0 < height * width <= MAX_PIXELS or height < 0:
            raise ValueError
        runs = {"size": [height, width], "counts": counts}
        if not isinstance(counts, str):
            runs = coco.frPyObjects(runs, height, width)
        x, y, box_width, box_height = coco.toBbox(runs).tolist()
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise VitrailError(f"{place}: the counts of its segmentation do not fit the size") from error
    return runs, (x, y, x + box_width, y + box_height)


def _read_file(path: Path, size: Size) -> tuple[np.ndarray, np.ndarray | None]:
    with opened(path) as file:
        file.load()
        pixels = np.asarray(upright(file.convert("L") if file.mode == "1" else file, file))
        palette = None
        if file.mode in ("P", "PA"):
            listed = np.array(file.getpalette() or [], np.uint8).reshape(-1, 3)
            palette = np.pad(_packed(listed), (0, 256 - len(listed)))
    if pixels.shape[:2] != size:
        raise VitrailError(
            f"{path} has {pixels.shape[0]}x{pixels.shape[1]} pixels and its image {size[0]}x{size[1]}: "
            "a mask must have the size of its upright image"
        )
    if pixels.ndim == 3:
        pixels = _without_alpha(pixels)
        if pixels.shape[2] == 3 and (pixels[..., 1:] != pixels[..., :1]).any():
            return _packed(pixels), None
        pixels = pixels[..., 0]
    if pixels.dtype == np.uint8:
        return pixels, palette
    pixels = np.where((pixels == 65535) | (pixels == -1), IGNORED, pixels)
    if not ((pixels >= 0) & (pixels <= IGNORED) & (pixels % 1 == 0)).all():
        raise VitrailError(f"{path} has values up to {pixels.max()}: a mask holds whole numbers from 0 to {IGNORED}")
    return pixels.astype(np.uint8), None


def _without_alpha(pixels: np.ndarray) -> np.ndarray:
    """What is transparent is background. Black that is painted on a transparent layer is read by its opacity."""
    if pixels.shape[2] not in (2, 4):
        return pixels
    colour = pixels[..., :-1]
    alpha = pixels[..., -1:]
    if alpha.min() == alpha.max():
        return colour
    return np.where(alpha > 0, colour, 0) if colour.any() else alpha


def _packed(pixels: np.ndarray) -> np.ndarray:
    red, green, blue = np.moveaxis(pixels.astype(np.int32), -1, 0)
    return red << 16 | green << 8 | blue


def _stacked(layers: Layers, image: Path) -> np.ndarray:
    shapes = [(value, covered(path, image)) for value, path in layers.files]
    values = np.zeros(shapes[0][1].shape, np.uint8)
    for value, shape in sorted(shapes, key=lambda each: -np.count_nonzero(each[1])):
        values[shape] = value
    return values


def _drawn(outlines: Outlines, image: Path) -> np.ndarray:
    from pycocotools import mask as coco

    height, width = outlines.size
    values = np.zeros(outlines.size, np.uint8)
    for value, polygons, runs in outlines.regions:
        # The time and memory of drawing grow with the length of an outline, so far points are brought near.
        near = [points.clip(-max(height, width), 2 * max(height, width)) for points in polygons if len(points) > 2]
        if near:
            runs = coco.merge(coco.frPyObjects([points.ravel().tolist() for points in near], height, width))
        if runs:
            try:
                with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about its use of NumPy
                    covered = Image.fromarray(coco.decode(runs))
            except ValueError as error:
                raise VitrailError(f"the segmentation of {image} has counts that do not fit its size") from error
            values[np.asarray(covered.resize((width, height), Image.Resampling.NEAREST)) > 0] = value
    return values
