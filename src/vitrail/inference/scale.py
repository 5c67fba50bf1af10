"""The scale at which a segmenter or a detector sees a picture.

A picture that is not of the training size can be read in two ways. As an "area", it keeps the training resolution and
is tiled. As a "view", it is resized to the size of the training pictures.

The model chooses with its zoom estimator. For one input, that gives log2 of how far the input is zoomed out from the
training pictures: about 0 at the right scale, 2 where things are four times too small, -2 where four times too large.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

import numpy as np

from vitrail.data.decode import ImageLike, Picture, open_image
from vitrail.data.frame import Frame
from vitrail.errors import UsageError
from vitrail.inference.runner import Runner
from vitrail.inference.tiles import cut_pixels, overview, tiles
from vitrail.spec import SegmenterSpec, Size, Spec
from vitrail.spec.dense import DenseSpec, PicturesSpec, ReadAs

LARGEST_ZOOM = 2  # the estimator learns from zooms of up to 2 ** this, in and out
_SAME_SIZE = 1.25  # a picture within this factor of the training sizes is read as they were
_SAME_SHAPE = 1.05  # a ratio of aspect ratios
_MAX_SHRINK = 1.2  # a picture up to this many times the size of a tile is shrunk into one tile
_NATIVE_TILE = 1024  # for pictures that are left at their own size
_TILES_TO_ESTIMATE = 4
_MARGIN = 0.45  # by which the zooms must favour the less likely reading
_SURE = 0.3  # a view whose zoom is nearer to 0 than this is taken without a look at the tiles


def with_read_as(spec: Spec, read_as: str | None) -> Spec:
    """`spec` with the user's option, if there is one."""
    if read_as is None:
        return spec
    if read_as not in ("auto", *get_args(ReadAs)):
        raise UsageError(f"--read-as is auto, area or view, not {read_as!r}")
    if not isinstance(spec.head, DenseSpec):
        raise UsageError("only a segmenter or a detector takes --read-as: leave it out")
    chosen = None if read_as == "auto" else cast(ReadAs, read_as)
    return replace(spec, head=replace(spec.head, read_as=chosen))


def dense_head(spec: Spec) -> DenseSpec:
    assert isinstance(spec.head, DenseSpec)
    return spec.head


def training_pictures(spec: Spec) -> PicturesSpec | None:
    """The record of the training pictures, if the model has one and runs at the input size that it was trained at."""
    head = dense_head(spec)
    return head.pictures if head.tile == spec.preprocess.size else None


def usual_reading(spec: Spec) -> ReadAs:
    """How a picture of the training size is read."""
    head = dense_head(spec)
    if head.read_as:
        return head.read_as
    if spec.preprocess.size is None:
        return "area" if isinstance(head, SegmenterSpec) else "view"
    if head.tile != spec.preprocess.size:
        return "view"
    return head.pictures.read_as if head.pictures else "area"


def is_of_another_size(size: Size, pictures: PicturesSpec) -> bool:
    smallest, largest = pictures.relative_sizes
    return not smallest / _SAME_SIZE <= pictures.relative_size(size) <= largest * _SAME_SIZE


def is_fitted(spec: Spec, read_as: ReadAs) -> bool:
    """Whether every picture that is read in this way goes whole into one input."""
    size = spec.preprocess.size
    if read_as == "area":
        return False
    if size is None:
        return not isinstance(spec.head, SegmenterSpec)
    pictures = training_pictures(spec)
    return not pictures or max(np.divide(pictures.typical, size)) * dense_head(spec).scale <= _MAX_SHRINK


def open_for(source: ImageLike, spec: Spec, read_as: ReadAs) -> Picture:
    """Decode a picture, reduced where all of it goes into one input."""
    return open_image(source, spec.preprocess.size if is_fitted(spec, read_as) else None, spec.preprocess)


def whole_frame(original: Size, spec: Spec, read_as: ReadAs) -> Frame:
    """The picture at the scale that the model sees it at. If that is larger than the input, it is tiled."""
    preprocess = spec.preprocess
    if is_fitted(spec, read_as):
        return Frame.of(original, preprocess)
    if preprocess.size is None:
        return Frame(original, original, (min(original[0], _NATIVE_TILE), min(original[1], _NATIVE_TILE)))
    scale = dense_head(spec).scale
    if read_as == "view" and (pictures := training_pictures(spec)):
        scale /= pictures.relative_size(original)
    height, width = (max(round(side * scale), 1) for side in original)
    size = preprocess.fixed_size or (preprocess.size[0], preprocess.size[0])
    frame = Frame(original, (height, width), size)
    return overview(frame) if 1 < max(height / size[0], width / size[1]) <= _MAX_SHRINK else frame


def choose_reading(runner: Runner, source: ImageLike) -> ReadAs:
    """The reading under which a picture of another size looks like the training pictures."""
    spec = runner.spec
    pictures = training_pictures(spec)
    assert pictures
    picture = open_for(source, spec, "view")
    difference = math.log2(pictures.relative_size(picture.size))
    is_whole_scene = is_fitted(spec, "view")
    # A smaller picture of another shape is more often a part of a scene than a coarser view of it.
    stretch = np.divide(picture.size, pictures.typical)
    may_be_whole = difference > 0 or stretch.max() < _SAME_SHAPE * stretch.min()
    default = "view" if is_whole_scene and may_be_whole else pictures.read_as
    if not pictures.zoom_weights:
        return default
    as_view = _estimate_zoom(runner, pictures, picture, "view")
    if is_whole_scene and 0 < difference < 2 * LARGEST_ZOOM and abs(as_view) < _SURE:
        return "view"
    if picture.image.size[::-1] != picture.size:  # it was decoded reduced
        picture = open_for(source, spec, "area")
    as_area = _estimate_zoom(runner, pictures, picture, "area")
    # The right reading has a zoom near 0. So the sum is near `difference` for an area, and its negative for a view.
    total = as_view + as_area
    if abs(total) <= _MARGIN:
        return default
    return "area" if total * difference > 0 else "view"


def pooled(maps: Sequence[np.ndarray]) -> np.ndarray:
    """What the zoom estimator reads of the backbone's maps, each (C, H, W): every channel's mean and deviation."""
    return np.concatenate([pool(each, (1, 2), dtype=np.float32) for each in maps for pool in (np.mean, np.std)])


def repeated(pixels: np.ndarray, size: Size) -> np.ndarray:
    """`pixels` repeated until they fill `size`. Plain padding would change the features more than a zoom does."""
    return np.pad(pixels, [(0, size[0] - pixels.shape[0]), (0, size[1] - pixels.shape[1]), (0, 0)], mode="wrap")


def _estimate_zoom(runner: Runner, pictures: PicturesSpec, picture: Picture, read_as: ReadAs) -> float:
    """The picture's zoom under this reading: the mean of the estimates for a few random tiles."""
    parts = tiles(whole_frame(picture.size, runner.spec, read_as))
    places = np.random.default_rng(0).permutation(len(parts))[:_TILES_TO_ESTIMATE]
    zooms = []
    for place in places:
        frame = parts[place].frame
        pixels = cut_pixels(picture, frame, runner.spec.preprocess)[: frame.resized[0], : frame.resized[1]]
        (maps,) = runner.engine("features").run([repeated(pixels, frame.size)])
        zooms.append(pooled(maps) @ pictures.zoom_weights + pictures.zoom_bias)
    return float(np.mean(zooms))
