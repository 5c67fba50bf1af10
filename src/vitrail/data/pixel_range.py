"""Learning from the training images which deep values are black and which are white."""

import math
import os
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from vitrail.data.decode import open_image, opened
from vitrail.data.deep import deep_reader
from vitrail.data.levels import DEPTH_RANGES, DeepImage, fit_range, measure, near, standard_range, within_unit_range
from vitrail.data.prefetch import prefetch
from vitrail.errors import UnreadableImage
from vitrail.spec.preprocess import PixelRange

_MAX_HEADERS = 1000
_MAX_IMAGES = 200
_MAX_PIXELS = 200_000_000  # large images are measured until they add up to this
_MIN_IMAGES = 16
_OUTLYING_SHARE = 0.02


def learn_pixel_range(paths: Iterable[str | os.PathLike]) -> PixelRange | None:
    """One range for all deep images, or None if there are none. The same files always give the same range."""
    deep_paths, ordinary_paths = _sample(paths)
    measured = [result for result in prefetch(_measure_deep, deep_paths) if result]
    integers = [levels for levels, is_float in measured if not is_float]
    floats = [levels for levels, is_float in measured if is_float]
    if not integers:
        return fit_range(*combined(floats), is_float=True) if floats else None

    # Beside integer images, floats from 0 to 1 keep their own scale, which they do under any standard range.
    other_floats = [levels for levels in floats if not within_unit_range(*levels)]
    low, high = combined(integers + other_floats)
    if len(other_floats) < len(floats) and (standard := standard_range(low, high, is_float=False)):
        return standard
    return _depth_like(ordinary_paths, low, high) or fit_range(low, high, is_float=False)


def _sample(paths: Iterable[str | os.PathLike]) -> tuple[list[Path], list[Path]]:
    """Some of the deep images and some of the 8-bit ones, told apart by their headers."""
    deep: list[Path] = []
    ordinary: list[Path] = []
    pixels = 0
    for path in folders_in_turn(paths):
        with suppress(UnreadableImage), opened(path) as file:  # training reports unreadable files
            if deep_reader(file):
                deep.append(path)
                pixels += file.width * file.height
            else:
                ordinary.append(path)
        if len(deep) == _MAX_IMAGES or (len(deep) >= _MIN_IMAGES and pixels > _MAX_PIXELS):
            break
    return deep, ordinary[: max(len(deep), _MIN_IMAGES)]


def folders_in_turn(paths: Iterable[str | os.PathLike]) -> list[Path]:
    """A shuffled order that takes from each folder and file type in turn, so that a small class is sampled too."""
    names = sorted(os.fspath(path) for path in paths)
    random.Random(0).shuffle(names)
    groups = defaultdict(list)
    for name in names:
        groups[name.rpartition(os.sep)[0], name.rpartition(".")[2]].append(name)
    in_turn = filter(None, chain.from_iterable(zip_longest(*groups.values())))
    return [Path(name) for name in islice(in_turn, _MAX_HEADERS)]


def _measure_deep(path: Path) -> tuple[PixelRange, bool] | None:
    """The range of the image's values, and whether they are floats."""
    with suppress(UnreadableImage), opened(path) as file:
        read = deep_reader(file)
        assert read
        image = read()
        if image.values.itemsize > 1 and (levels := measure(image)):
            return levels, image.is_float
    return None


def _measure_ordinary(path: Path) -> PixelRange | None:
    with suppress(UnreadableImage):
        return measure(DeepImage.of(np.asarray(open_image(path, at_least=(256, 256)).image)))
    return None


def combined(ranges: Sequence[PixelRange]) -> PixelRange:
    """The range that holds all these, except for a few that lie far outside the rest."""
    lows, highs = np.sort(ranges, axis=0).T
    outlying = math.ceil(_OUTLYING_SHARE * len(ranges)) if len(ranges) >= 10 else 0
    kept = near(np.ravel(ranges), lows[outlying], highs[-1 - outlying])
    return float(kept.min()), float(kept.max())


def _depth_like(ordinary_paths: Sequence[Path], low: float, high: float) -> PixelRange | None:
    """The bit depth, if any, at which deep values from `low` to `high` have the contrast of these 8-bit images."""
    ranges = [levels for levels in prefetch(_measure_ordinary, ordinary_paths) if levels]
    if not ranges or low < 0:
        return None
    ordinary_low, ordinary_high = combined(ranges)
    ordinary_contrast = (ordinary_high - ordinary_low) / 255
    for black, white in DEPTH_RANGES:
        contrast = (high - low) / white
        if high <= white and ordinary_contrast / 2 <= contrast <= ordinary_contrast * 2:
            return black, white
    return None
