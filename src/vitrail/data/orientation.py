"""Turning pictures and boxes upright, as their metadata asks."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import ExifTags, Image

from vitrail.spec import Size

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def orientation(image: Image.Image) -> int:
    """EXIF's code: 1 is upright, and from 5 on the picture lies on its side."""
    if image.format == "TIFF":  # Pillow turns these itself
        return 1
    try:
        # The method of PNG files would decode every pixel, to look for metadata behind them.
        turn = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except Exception:  # damaged metadata does not spoil the picture
        return 1
    return int(turn) if turn in _TURNS else 1


def upright(image: Image.Image, source: Image.Image) -> Image.Image:
    """`image`, turned as the metadata of `source` asks."""
    turn = orientation(source)
    if turn == 1:
        return image
    turned = image.transpose(_TURNS[turn])
    turned.info = {}  # or it would be turned again
    return turned


def upright_boxes(xyxy: ArrayLike, turn: int, size: Size) -> np.ndarray:
    """Boxes (..., 4) on the pixels as they are stored, in the upright picture of `size`."""
    boxes = np.array(xyxy, np.float64)[..., [1, 0, 3, 2] if turn > 4 else [0, 1, 2, 3]]
    if turn in (2, 3, 6, 7):
        boxes[..., [0, 2]] = size[1] - boxes[..., [2, 0]]
    if turn in (3, 4, 7, 8):
        boxes[..., [1, 3]] = size[0] - boxes[..., [3, 1]]
    return boxes
