"""Learning from the training images how to read them: as colours, or as channels that each have a range."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vitrail.data.decode import opened, read_channels
from vitrail.data.deep import deep_reader
from vitrail.data.levels import UNIT_RANGE, DeepImage, channel_to_8_bits, fit_range, measure
from vitrail.data.limits import MAX_CHANNELS
from vitrail.data.npy import NpyFile
from vitrail.data.pixel_range import combined, folders_in_turn, learn_pixel_range
from vitrail.data.prefetch import prefetch_images
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess
from vitrail.spec.preprocess import PixelRange

log = logging.getLogger(__name__)

Learnt = dict[str, Any]  # fields of a Preprocess, as plain values that a run can store

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_MAX_IMAGES = 200
_MIN_IMAGES = 16
_MAX_VALUES = 400_000_000  # large images are measured until they add up to this
_VALUES_KEPT = 20_000  # of each channel of an image, for its mean and deviation
_SMALLEST_STD = 0.01  # a channel that hardly varies is not magnified further
_AGREEING_STACKS = 0.9  # pages are channels only if this share of the files has equally many. Documents differ
_ONE_SCALE = 1 / 16  # three channels are colours if each spans at least this share of their common range


class _Header(NamedTuple):
    path: Path
    channels: int  # all of the file's bands, alpha included
    is_stack: bool = False  # whether the channels are pages of a TIFF
    is_photo: bool = False  # in a format that holds only colours and transparency
    declares_alpha: bool = False


class _Measured(NamedTuple):
    ranges: list[PixelRange | None]  # of each channel
    some_values: DeepImage


def learn_pixels(paths: Iterable[str | os.PathLike], start: Preprocess | None = None) -> Learnt:
    """What `with_learnt` needs to fit a model to these images. `start` belongs to the model that training starts from.

    The same files always give the same result.
    """
    paths = list(paths)
    headers = _headers(paths, start)
    counts = Counter(header.channels for header in headers)
    channels = counts.most_common(1)[0][0] if counts else 3
    alike = [header for header in headers if header.channels == channels]
    is_as_start = start is not None and not start.is_rgb and start.channels == channels
    stacks = sum(header.is_stack for header in alike)
    if stacks:
        has_channels = len(alike) >= _AGREEING_STACKS * len(headers) and 2 * stacks > len(alike)
    else:
        has_channels = channels > 1 and 2 * sum(header.is_photo for header in alike) < len(alike)

    if (is_as_start or has_channels) and (images := _measure(alike)):
        ranges = [_range_of(channel, images) for channel in range(channels)]
        is_colour = channels == 3 and not stacks and _share_one_scale(ranges)
        is_transparent = channels in (2, 4) and _is_alpha(images, all(header.declares_alpha for header in alike))
        if is_as_start or not (is_colour or is_transparent):
            log.info("The images have %d channels, and each is scaled by a range of its own.", channels)
            return _normalisation(images, ranges)
    pixel_range = learn_pixel_range(paths)
    if pixel_range:
        log.info("Pixel values from %g to %g are shown to the model as black to white.", *pixel_range)
    return {"pixel_range": pixel_range} if pixel_range else {}


def with_learnt(preprocess: Preprocess, learnt: Learnt) -> Preprocess:
    """`preprocess` with the channels and ranges that `learn_pixels` returned. Its geometry stays."""
    if not preprocess.is_rgb:
        preprocess = replace(preprocess, mean=Preprocess.mean, std=Preprocess.std, channel_ranges=())
    return replace(preprocess, **learnt)


def _headers(paths: Sequence[str | os.PathLike], start: Preprocess | None) -> list[_Header]:
    """The headers of a sample of the files. None is opened where all are photos for a model of photos."""
    are_photos = (os.fspath(path).lower().endswith(_PHOTO_SUFFIXES) for path in paths)
    if (start is None or start.is_rgb) and all(are_photos):
        return []
    headers = []
    for path in islice(folders_in_turn(paths), _MAX_IMAGES):
        with suppress(UnreadableImage):  # training reports unreadable files
            headers.append(_header(path))
    return headers


def _header(path: Path) -> _Header:
    with opened(path) as file:
        if isinstance(file, NpyFile):
            return _Header(path, file.channels)
        if file.mode in ("P", "PA", "CMYK"):
            return _Header(path, 3, is_photo=True)
        if file.format != "TIFF":
            return _Header(path, len(file.getbands()), is_photo=True)
        from vitrail.data.tiff import channel_layout

        with path.open("rb") as stream:
            channels, pages, declares_alpha = channel_layout(stream)
        if pages > MAX_CHANNELS:  # a film or a volume, of which the first page is read
            return _Header(path, 1, is_photo=True)
        is_photo = file.mode == "RGB" and channels == 3 and hasattr(file, "tag_v2") and not deep_reader(file)
        return _Header(path, channels, pages > 1, is_photo, declares_alpha)


def _measure(headers: Sequence[_Header]) -> list[_Measured]:
    def measure_one(header: _Header) -> tuple[_Measured, int]:
        image = read_channels(header.path, header.channels)
        pixels = image.values.reshape(-1, 1, header.channels)
        kept = np.random.default_rng(0).integers(len(pixels), size=min(len(pixels), _VALUES_KEPT))
        ranges = [measure(image.channel(index)) for index in range(header.channels)]
        return _Measured(ranges, replace(image, values=pixels[kept])), pixels.size

    images = []
    values = 0
    results = prefetch_images(measure_one, headers)
    for measured, size in (result for result in results if not isinstance(result, UnreadableImage)):
        images.append(measured)
        values += size
        if values > _MAX_VALUES and len(images) >= _MIN_IMAGES:
            break
    return images


def _range_of(channel: int, images: Sequence[_Measured]) -> PixelRange:
    if all(image.some_values.values.dtype == np.uint8 for image in images):
        return 0, 255
    is_float = any(image.some_values.is_float for image in images)
    ranges = [levels for image in images if (levels := image.ranges[channel])]
    if not ranges:  # it holds nothing but zeros and other fill values
        return images[0].some_values.declared_range or UNIT_RANGE
    return fit_range(*combined(ranges), is_float)


def _share_one_scale(ranges: Sequence[PixelRange]) -> bool:
    lows, highs = np.transpose(ranges)
    return bool((highs - lows).min() >= _ONE_SCALE * (highs.max() - lows.min()))


def _is_alpha(images: Sequence[_Measured], is_declared: bool) -> bool:
    """Whether the last channel looks like transparency. GDAL and tifffile declare any fourth band alpha by default."""
    opaque = []
    clear = []
    is_uniform = []
    for _, image in images:
        alpha = image.values[..., -1]
        opaque.append(np.mean(alpha == (image.declared_range or UNIT_RANGE)[1]))
        clear.append(np.mean(alpha == 0))
        is_uniform.append(alpha.min() == alpha.max())
    if not is_declared:
        return min(opaque) == 1
    translucent = 1 - np.mean(opaque) - np.mean(clear)
    return all(is_uniform) or bool(translucent < np.mean(opaque))


def _normalisation(images: Sequence[_Measured], ranges: Sequence[PixelRange]) -> Learnt:
    means = []
    deviations = []
    for index, channel_range in enumerate(ranges):
        levels = np.concatenate([channel_to_8_bits(each.some_values.channel(index), channel_range) for each in images])
        means.append(round(float(levels.mean()) / 255, 4))
        deviations.append(max(round(float(levels.std()) / 255, 4), _SMALLEST_STD))
    return {"channel_ranges": tuple(ranges), "mean": tuple(means), "std": tuple(deviations), "pixel_range": None}
