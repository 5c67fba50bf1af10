"""Turning pictures and boxes upright, as their metadata asks."""

from contextlib import suppress
from typing import IO

import numpy as np
from numpy.typing import ArrayLike
from PIL import ExifTags, Image
from PIL.PngImagePlugin import PngStream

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
# The codes that mirror the columns and the rows, after those from 5 on have swapped the two.
_MIRRORS_COLUMNS = (2, 3, 6, 7)
_MIRRORS_ROWS = (3, 4, 7, 8)

_PNG_METADATA = (b"eXIf", b"tEXt", b"zTXt", b"iTXt")  # the text chunks may hold EXIF or XMP


def orientation(image: Image.Image) -> int:
    """EXIF's code: 1 is upright, and from 5 on the picture lies on its side."""
    if image.format == "TIFF":  # Pillow turns these itself
        return 1
    try:
        # The method of PNG files would decode every pixel, to look for metadata behind them.
        exif_code = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except Exception:  # damaged metadata does not spoil the picture
        return 1
    return int(exif_code) if exif_code in _TURNS else 1


def png_metadata(stream: IO[bytes]) -> dict:
    """A PNG's EXIF and text, as in `Image.info`. They may follow the pixels, which are skipped and not decoded."""
    chunks = PngStream(stream)
    stream.seek(8)
    with suppress(Exception):  # damaged metadata does not spoil the picture
        while True:
            kind, start, length = chunks.read()
            if kind == b"IEND":
                break
            if kind in _PNG_METADATA:
                chunks.call(kind, start, length)
            stream.seek(start + length + 4)  # a checksum follows the data
    return chunks.im_info


def upright(image: Image.Image, source: Image.Image) -> Image.Image:
    """`image`, turned as the metadata of `source` asks."""
    exif_code = orientation(source)
    if exif_code == 1:
        return image
    turned = image.transpose(_TURNS[exif_code])
    turned.info = {}  # or it would be turned again
    return turned


def upright_array(values: np.ndarray, exif_code: int) -> np.ndarray:
    """An upright view of pixels (H, W, ...) that are stored with this orientation."""
    if exif_code not in _TURNS:
        return values
    if exif_code > 4:
        values = values.swapaxes(0, 1)
    if exif_code in _MIRRORS_COLUMNS:
        values = values[:, ::-1]
    if exif_code in _MIRRORS_ROWS:
        values = values[::-1]
    return values


def upright_boxes(xyxy: ArrayLike, exif_code: int, size: Size) -> np.ndarray:
    """Boxes (..., 4) on the pixels as they are stored, in the upright picture of `size`."""
    boxes = np.array(xyxy, np.float64)[..., [1, 0, 3, 2] if exif_code > 4 else [0, 1, 2, 3]]
    if exif_code in _MIRRORS_COLUMNS:
        boxes[..., [0, 2]] = size[1] - boxes[..., [2, 0]]
    if exif_code in _MIRRORS_ROWS:
        boxes[..., [1, 3]] = size[0] - boxes[..., [3, 1]]
    return boxes
