"""Deep pixels, which have more than 8 bits, and how they are scaled to 8."""

import logging
import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PIL import Image

from vitrail.data.limits import wrong_channels
from vitrail.spec.preprocess import PixelRange

log = logging.getLogger(__name__)

UNIT_RANGE = (0, 1)
DEPTH_RANGES = tuple((0, 2**bits - 1) for bits in (8, 10, 12, 14, 16))
STANDARD_RANGES = (UNIT_RANGE, *DEPTH_RANGES)
OVERSHOOT = 0.25  # how far past 0 and 1 resampling and sharpening leave floats

# Values that commonly fill the places with no measurement, whether or not the file says so.
_FILL_VALUES = (0, -999, -9999, -99999, 9999, -32768, -32767, 32767, 65535, -(2**31), 2**31 - 1, 2**32 - 1)
_HUGE = 1e19  # floats from here on are fill values too
_MIN_SHARE = 0.25  # values get a standard range if they fill this share of it, which leaves 64 grey levels
_MARGIN = 0.05
_SAMPLED_BLOCKS = 30_000
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class DeepImage:
    """The values that a file or an array holds, and what it declares about them."""

    values: np.ndarray  # (H, W, C)
    alpha: np.ndarray | None = None  # (H, W, 1)
    declared_range: PixelRange | None = None  # floats and integers of over 16 bits declare none
    white_is_zero: bool = False
    no_data: float | None = None

    @classmethod
    def of(cls, array: np.ndarray, declared_range: PixelRange | None = None) -> "DeepImage":
        """From grey or RGB values, with or without a last channel of alpha."""
        array = np.atleast_3d(array)
        declared_range = declared_range or range_of_type(array.dtype)
        if array.shape[2] in (2, 4):
            return cls(array[..., :-1], array[..., -1:], declared_range)
        return cls(array, None, declared_range)

    @classmethod
    def of_channels(cls, array: np.ndarray) -> "DeepImage":
        """From values of which none is alpha."""
        return cls(np.atleast_3d(array), None, range_of_type(array.dtype))

    def channel(self, index: int) -> "DeepImage":
        return replace(self, values=self.values[..., index : index + 1])

    def with_alpha_as_channel(self) -> "DeepImage":
        if self.alpha is None or self.alpha.dtype == bool:  # one transparent value is not a channel
            return self
        return replace(self, values=np.dstack([self.values, self.alpha]), alpha=None)

    @property
    def is_float(self) -> bool:
        return self.values.dtype.kind == "f"


def range_of_type(dtype: np.dtype) -> PixelRange | None:
    if dtype.kind == "b":
        return UNIT_RANGE
    if dtype.kind == "f" or dtype.itemsize > 2:
        return None
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def to_8_bits(image: DeepImage, pixel_range: PixelRange | None) -> Image.Image:
    """Scale by a model's range, or else by the image's own. Values outside are clipped, and missing ones are black."""
    if image.values.shape[2] > 3:
        raise wrong_channels(image.values.shape[2], 3)
    is_learnt = pixel_range is not None
    if pixel_range is None or not _applies(pixel_range, image):
        pixel_range = default_range(image)
    black, white = pixel_range[::-1] if image.white_is_zero else pixel_range
    pixels = _scaled(image.values, black, white, image.no_data)
    is_blank = np.ptp(pixels) <= (1 if is_learnt else 16)  # 12 bits in a 16-bit file give 16 levels
    if is_blank and image.values.itemsize > 1 and image.values.min() < image.values.max():
        _warn_of_blank_images()
    if pixels.shape[2] == 2:  # two measured channels are shown as red and green
        pixels = np.dstack([pixels, np.zeros_like(pixels[..., 0])])
    if image.alpha is not None:
        opaque = pixel_range[1] if pixel_range in STANDARD_RANGES else (image.declared_range or UNIT_RANGE)[1]
        alpha = image.alpha * np.uint8(255) if image.alpha.dtype == bool else _scaled(image.alpha, 0, opaque)
        pixels = np.dstack([pixels, alpha])
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def channel_to_8_bits(image: DeepImage, channel_range: PixelRange | None) -> np.ndarray:
    """The levels (H, W) of an image of one channel, scaled as in `to_8_bits`."""
    if channel_range is None or not _applies(channel_range, image):
        channel_range = default_range(image)
    return _scaled(image.values, *channel_range, image.no_data)[..., 0]


def to_visible(image: DeepImage) -> Image.Image:
    """Scale by the range that training would learn from this image alone. Of many channels, the first three show."""
    image = replace(image, values=image.values[..., :3])
    measured = measure(image)
    return to_8_bits(image, measured and fit_range(*measured, image.is_float))


def fit_range(low: float, high: float, is_float: bool) -> PixelRange:
    """The range for values from `low` to `high`.

    Values that fill a good part of a standard range get that range, and so look exactly like their 8-bit versions.
    Others, such as temperatures, get their own range with a margin.
    """
    standard = standard_range(low, high, is_float)
    if standard and (high == low or high - low >= _MIN_SHARE * standard[1]):
        return standard
    margin = _MARGIN * ((high - low) or abs(high))
    return low - margin, high + margin


def standard_range(low: float, high: float, is_float: bool) -> PixelRange | None:
    """The smallest standard range that holds the values."""
    if is_float:
        return UNIT_RANGE if within_unit_range(low, high) else None
    return next((depth for depth in DEPTH_RANGES if low >= 0 and high <= depth[1]), None)


def default_range(image: DeepImage) -> PixelRange:
    """The declared range. Without one it is the first usual range that holds the values, or else their own."""
    if image.declared_range:
        return image.declared_range
    low, high = measure(image) or UNIT_RANGE
    if image.is_float and within_unit_range(low, high):
        return UNIT_RANGE
    for white in (255, 4095, 65535):
        if low >= 0 and high <= white:
            return 0, white
    return low, high


def within_unit_range(low: float, high: float) -> bool:
    return low >= -OVERSHOOT and high <= 1 + OVERSHOOT


def measure(image: DeepImage) -> PixelRange | None:
    """The lowest and highest value, leaving out hot pixels, dead pixels and fill values. None if nothing is left."""
    blocks = _sample_blocks(image.values).astype(np.float64)
    missing = np.isin(blocks, _FILL_VALUES) | ~(np.abs(blocks) < _HUGE)
    if image.no_data is not None:
        missing |= blocks == image.no_data
    known = blocks[~missing]
    if not known.size:
        return None
    # A block's median ignores single pixels and lines, and keeps small objects that a percentile would lose.
    whole_blocks = blocks[~missing.any(axis=1)]
    medians = np.sort(whole_blocks)[:, blocks.shape[1] // 2] if len(whole_blocks) else known
    low = medians.min()
    high = medians.max()
    # Medians also smooth away noise and fine texture, so the pixels near their range widen it again.
    nearby = near(known, low, high)
    low = min(low, np.quantile(nearby, 0.001, method="higher"))
    high = max(high, np.quantile(nearby, 0.999, method="lower"))
    return float(low), float(high)


def near(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """The values that are within the range, or outside it by no more than half its width."""
    margin = (high - low) / 2
    return values[(values >= low - margin) & (values <= high + margin)]


def _sample_blocks(values: np.ndarray) -> np.ndarray:
    """Blocks of 3x3 values of one channel, evenly spread over the image, with one block in each row of the result."""
    height, width, channels = values.shape
    block = (min(height, 3), min(width, 3))
    step = max(3, math.isqrt(height * width * channels // _SAMPLED_BLOCKS))
    windows = np.lib.stride_tricks.sliding_window_view(values, block, axis=(0, 1))
    return windows[::step, ::step].reshape(-1, math.prod(block))


def _applies(pixel_range: PixelRange, image: DeepImage) -> bool:
    """Whether the model's `pixel_range` suits the image: not if that is plainly on another scale."""
    declared = image.declared_range
    if declared and declared[1] - declared[0] <= 255:  # 8 bits or fewer
        return False
    if pixel_range == UNIT_RANGE:
        return image.is_float
    if pixel_range not in DEPTH_RANGES:
        return True
    if image.is_float:
        return default_range(image) != UNIT_RANGE
    return declared is None or declared not in DEPTH_RANGES or declared[1] >= pixel_range[1]


@cache  # once in a process
def _warn_of_blank_images() -> None:
    log.warning(
        "An image of more than 8 bits is nearly blank to this model, because its values use little of the model's "
        "pixel range. Train a model on such images, which learns their range, or convert them to 8 bits."
    )


def _scaled(values: np.ndarray, black: float, white: float, no_data: float | None = None) -> np.ndarray:
    """Map `black` to 0 and `white` to 255. A few rows at a time, so that a large image needs no copy in floats."""
    if values.dtype == np.uint8 and (black, white, no_data) == (0, 255, None):
        return values
    pixels = np.empty(values.shape, np.uint8)
    precision = np.promote_types(values.dtype, np.float32)
    rows = max(1, _VALUES_AT_ONCE // values[0].size)
    for top in range(0, len(values), rows):
        part = values[top : top + rows]
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = np.subtract(part, black, dtype=precision)
            scaled *= 255 / ((white - black) or 1)
            if no_data is not None:
                scaled[part == no_data] = 0
        np.fmax(scaled, 0, out=scaled)  # unlike clip, this also replaces NaN
        np.minimum(scaled, 255, out=scaled)
        pixels[top : top + rows] = scaled.round(out=scaled)
    return pixels
