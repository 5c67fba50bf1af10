"""Where a model's input lies in the original picture."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from vitrail.spec import Preprocess, Size


@dataclass(frozen=True)
class Frame:
    """The original is scaled to `resized`, and the input is the window of `size` at `offset`, padded if need be."""

    original: Size
    resized: Size
    size: Size
    offset: tuple[int, int] = (0, 0)  # top, left

    @classmethod
    def of(cls, original: Size, preprocess: Preprocess) -> "Frame":
        size = preprocess.size
        if size is None:
            return cls(original, original, original)
        if preprocess.fit == "sides":
            resized = _between_sides(original, *size)
            return cls(original, resized, resized)
        if preprocess.fit == "pad":
            return cls(original, _scaled(original, min(size[0] / original[0], size[1] / original[1])), size)
        resized = before_crop(size, preprocess.crop_fraction)
        if preprocess.fit == "crop":
            resized = _covering(original, resized)
        start = round if preprocess.crop_offset == "round" else math.floor
        return cls(original, resized, size, (start((resized[0] - size[0]) / 2), start((resized[1] - size[1]) / 2)))

    def boxes_to_input(self, xyxy: ArrayLike) -> np.ndarray:
        """Boxes (..., 4) from pixels of the original to pixels of the input. They are not clipped."""
        scale, shift = self._affine()
        return (np.asarray(xyxy) * scale - shift).astype(np.float32)

    def boxes_to_original(self, xyxy: ArrayLike) -> np.ndarray:
        """The inverse of `boxes_to_input`."""
        scale, shift = self._affine()
        return ((np.asarray(xyxy) + shift) / scale).astype(np.float32)

    def map_to_original(self, values: np.ndarray, fill: float = 0) -> np.ndarray:
        """A map (h, w) that covers the input, at the original's size. What the crop cut off gets `fill`."""
        (height, width), (rows, columns) = self.original, values.shape
        seen = self.boxes_to_original([0, 0, self.size[1], self.size[0]]).clip(0, [width, height] * 2)
        left, top, right, bottom = (int(edge) for edge in (*np.floor(seen[:2] + 0.499), *np.ceil(seen[2:] - 0.499)))
        within = self.boxes_to_input([left, top, right, bottom]) / (self.size[::-1] * 2)
        box = tuple(within.clip(0, 1) * (columns, rows, columns, rows))
        result = np.full(self.original, fill, np.float32)
        if right > left and bottom > top:
            image = Image.fromarray(values.astype(np.float32, copy=False))
            image = image.resize((right - left, bottom - top), Image.Resampling.BILINEAR, box)
            result[top:bottom, left:right] = np.asarray(image)
        return result

    def _affine(self) -> tuple[np.ndarray, np.ndarray]:
        return np.tile(np.divide(self.resized, self.original)[::-1], 2), np.tile(self.offset[::-1], 2)


def before_crop(size: Size, fraction: float) -> Size:
    """The size of which `size` is that fraction. The small term keeps 224 / (224 / 232) from falling to 231."""
    return int(size[0] / fraction + 1e-6), int(size[1] / fraction + 1e-6)


def _covering(original: Size, target: Size) -> Size:
    height, width = original
    if target[0] != target[1]:
        return _scaled(original, 1 / min(height / target[0], width / target[1]))
    short = min(original)  # for a square, the publishers' libraries round down
    return target[0] * height // short, target[0] * width // short


def _between_sides(original: Size, short: float, longest: int) -> Size:
    least, most = sorted(original)
    if most / least * short > longest:
        short = longest * least / most
    sides = (least, most) if round(short) == least else (max(round(short), 1), int(short * most / least))
    return sides if original[0] <= original[1] else (sides[1], sides[0])


def _scaled(size: Size, factor: float) -> Size:
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)
