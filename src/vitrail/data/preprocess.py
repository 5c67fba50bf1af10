"""A picture to a model's input. The engines normalise it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vitrail.data.decode import ImageLike, open_image
from vitrail.data.frame import Frame, before_crop
from vitrail.data.prefetch import prefetch_images
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess, Size

_REDUCING_GAP = 4  # a picture over eight times too large is first averaged down, to no less than four times
_MAX_AREA_RATIO = 8  # of the resized picture to its crop. Past this, as in a panorama, only the crop is resized


@dataclass(frozen=True)
class Prepared:
    pixels: np.ndarray  # uint8 (H, W, C)
    frame: Frame  # where these pixels lie in the original


def prepare(source: ImageLike, preprocess: Preprocess) -> Prepared:
    """Decode, resize, and then crop or pad an image to the model's input size."""
    picture = open_image(source, _detail_needed(preprocess), preprocess)
    frame = Frame.of(picture.size, preprocess)
    height, width = frame.size
    top, left = frame.offset
    resample = Image.Resampling[preprocess.filter.upper()]
    if math.prod(frame.resized) > _MAX_AREA_RATIO * height * width:
        corners = np.array([[left, top], [left + width, top + height]])
        window = (corners / frame.resized[::-1]).clip(0, 1) * picture.image.size
        cropped = picture.pixels(lambda layer: layer.resize((width, height), resample, tuple(window.ravel())))
        return Prepared(cropped, frame)
    resized = picture.pixels(lambda layer: layer.resize(frame.resized[::-1], resample, picture.box, _REDUCING_GAP))
    if frame.resized == frame.size:
        return Prepared(resized, frame)
    visible = resized[max(top, 0) : top + height, max(left, 0) : left + width]
    return Prepared(padded(visible, (max(-top, 0), max(-left, 0)), frame.size, preprocess), frame)


def padded(pixels: np.ndarray, corner: Size, size: Size, preprocess: Preprocess) -> np.ndarray:
    """An input of `size` in the mean colour, with `pixels` from the row and the column `corner` on."""
    height, width, channels = pixels.shape
    if (height, width) == size:
        return np.ascontiguousarray(pixels)
    canvas = np.empty((*size, channels), np.uint8)
    canvas[:] = np.tile(preprocess.mean_colour, (size[1], 1))  # a whole row fills faster
    top, left = corner
    canvas[top : top + height, left : left + width] = pixels
    return canvas


def prepare_each(sources: Iterable[ImageLike], preprocess: Preprocess) -> Iterator[Prepared | UnreadableImage]:
    """`prepare` for each image, in order, on all cores. An image that cannot be read yields its error."""
    return prefetch_images(lambda source: prepare(source, preprocess), sources)


def _detail_needed(preprocess: Preprocess) -> Size | None:
    """The size that `open_image` must keep when it decodes a large JPEG at a reduced scale. None keeps all pixels."""
    if preprocess.size is None:
        return None
    if preprocess.fit == "sides":
        return preprocess.size[0], preprocess.size[0]
    height, width = before_crop(preprocess.size, preprocess.crop_fraction)
    if preprocess.coarse_decoding:  # `open_image` keeps twice the size that it is given
        return math.ceil(height / 2), math.ceil(width / 2)
    return height, width
