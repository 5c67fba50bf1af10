"""The geometry of preprocessing: where a model's input lies in the original image."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from vitrail.spec import Preprocess, Size


@dataclass(frozen=True)
class Frame:
    """The original is resized to `resized`. The input is the window of `size` at `offset`, padded if it is larger."""

    original: Size
    resized: Size
    size: Size
    offset: tuple[int, int] = (0, 0)  # top, left

    @classmethod
    def of(cls, original: Size, preprocess: Preprocess) -> "Frame":
        """The frame in which `preprocess` puts an image of the size `original`."""
        size = preprocess.size
        if size is None:
            return cls(original, original, original)
        if preprocess.fit == "sides":
            resized = _resize_short_side(original, *size)
            return cls(original, resized, resized)
        if preprocess.fit in ("pad", "inside"):
            factor = min(size[0] / original[0], size[1] / original[1])
            resized = _scaled(original, factor, math.floor if preprocess.round_down else round)
            return cls(original, resized, size if preprocess.fit == "pad" else resized)
        resized = before_crop(size, preprocess.crop_fraction)
        if preprocess.fit == "crop":
            resized = _resize_to_cover(original, resized)
        rounding = round if preprocess.crop_offset == "round" else math.floor
        top = rounding((resized[0] - size[0]) / 2)
        left = rounding((resized[1] - size[1]) / 2)
        return cls(original, resized, size, (top, left))

    def boxes_to_input(self, xyxy: ArrayLike) -> np.ndarray:
        """Boxes (..., 4) from pixels of the original to pixels of the input. They are not clipped."""
        scale, shift = self._scale_and_shift()
        return (np.asarray(xyxy) * scale - shift).astype(np.float32)

    def boxes_to_original(self, xyxy: ArrayLike) -> np.ndarray:
        """The inverse of `boxes_to_input`."""
        scale, shift = self._scale_and_shift()
        return ((np.asarray(xyxy) + shift) / scale).astype(np.float32)

    def map_to_original(self, values: np.ndarray) -> np.ndarray:
        """Resize a map (h, w) that covers the input to the original's size. What the crop cut off is 0."""
        input_sides = np.tile(self.size[::-1], 2)  # width, height, width, height: to scale boxes
        original_sides = np.tile(self.original[::-1], 2)
        map_sides = np.tile(values.shape[::-1], 2)
        # The pixels of the original that are at least half inside the input, and where they lie in the map.
        visible = self.boxes_to_original([0, 0, *self.size[::-1]]).clip(0, original_sides)
        left, top = np.floor(visible[:2] + 0.499).astype(int).tolist()
        right, bottom = np.ceil(visible[2:] - 0.499).astype(int).tolist()
        box = (self.boxes_to_input([left, top, right, bottom]) / input_sides).clip(0, 1) * map_sides
        result = np.zeros(self.original, np.float32)
        if right > left and bottom > top:
            image = Image.fromarray(values.astype(np.float32, copy=False))
            image = image.resize((right - left, bottom - top), Image.Resampling.BILINEAR, tuple(box))
            result[top:bottom, left:right] = np.asarray(image)
        return result

    def _scale_and_shift(self) -> tuple[np.ndarray, np.ndarray]:
        """From the original to the input, each in the order x, y, x, y."""
        scale = np.divide(self.resized, self.original)
        return np.tile(scale[::-1], 2), np.tile(self.offset[::-1], 2)


def before_crop(size: Size, fraction: float) -> Size:
    """The size of which `size` is that fraction. Without the 1e-6, 224 / (224 / 232) would round down to 231."""
    return int(size[0] / fraction + 1e-6), int(size[1] / fraction + 1e-6)


def _resize_to_cover(original: Size, target: Size) -> Size:
    """The smallest size with the original's aspect ratio that covers `target`."""
    height, width = original
    if target[0] != target[1]:
        return _scaled(original, 1 / min(height / target[0], width / target[1]), round)
    short = min(original)  # for a square, timm, torchvision and transformers round down
    return target[0] * height // short, target[0] * width // short


def _resize_short_side(original: Size, new_short: float, max_long: int) -> Size:
    """The size with a short side of `new_short`, or less if the long one would pass `max_long`, as in transformers."""
    short, long = sorted(original)
    if long / short * new_short > max_long:
        new_short = max_long * short / long
    if round(new_short) == short:
        return original
    sides = (max(round(new_short), 1), int(new_short * long / short))
    return sides if original[0] <= original[1] else (sides[1], sides[0])


def _scaled(size: Size, factor: float, rounding: Callable[[float], int]) -> Size:
    return max(rounding(size[0] * factor), 1), max(rounding(size[1] * factor), 1)
