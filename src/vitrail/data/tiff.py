"""TIFF files that Pillow refuses or reads wrongly, through tifffile."""

import math
from typing import IO

import numpy as np
import tifffile
from PIL import Image, ImageFile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from vitrail.data.levels import DeepImage, range_of_type
from vitrail.data.limits import check_bytes, check_channels, check_pixels
from vitrail.data.orientation import upright_array

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_ORIENTATION_TAG = 274
_NO_DATA_TAG = 42113  # GDAL's


class TiffFile(ImageFile.ImageFile):
    """The first page. As a PIL image, which is how masks are read, it has its values unscaled if they are grey."""

    format = "TIFF"

    def _open(self) -> None:
        assert self.fp is not None
        page = _first_page(self.fp)
        self.page = page
        size = (page.imagewidth, page.imagelength)
        self._size = size[::-1] if _orientation(page) in (5, 6, 7, 8) else size
        self._mode = "RGB" if page.samplesperpixel > 2 else "F" if np.dtype(page.dtype).kind == "f" else "I"
        if page.iccprofile:
            self.info["icc_profile"] = page.iccprofile

    def load(self) -> "Image.core.PixelAccess | None":
        if self._im is None:
            values = _decode(self.page).values
            if self.mode == "RGB":
                self.im = Image.fromarray(values.clip(0, 255).astype(np.uint8)).im
            else:
                self.im = Image.fromarray(values[..., 0].astype(np.float32 if self.mode == "F" else np.int32)).im
        return Image.Image.load(self)


def read_tiff(stream: IO[bytes]) -> DeepImage:
    """The first page, upright."""
    return _decode(_first_page(stream))


def _first_page(stream: IO[bytes]) -> tifffile.TiffPage:
    """Its header, checked against the limits."""
    stream.seek(0)
    try:
        page = tifffile.TiffFile(stream, name="image.tif").pages.first
    except (tifffile.TiffFileError, IndexError) as error:
        raise ValueError("this TIFF is truncated or damaged") from error
    check_pixels(page.imagelength, page.imagewidth)
    check_channels(page.samplesperpixel)
    if page.dtype is None or page.dtype.kind not in "buif":
        raise ValueError("its pixels are neither integers nor real numbers: save it as 16-bit or float")
    check_bytes(max(page.size, math.prod(page.chunks)) * page.dtype.itemsize)
    decodes_to_rgb = page.photometric == PHOTOMETRIC.YCBCR and page.compression == tifffile.COMPRESSION.JPEG
    if page.photometric not in (*_GREY, PHOTOMETRIC.RGB) and not decodes_to_rgb:
        raise ValueError("a TIFF of this depth or size must be grey or RGB: convert it to one of those")
    return page


def _decode(page: tifffile.TiffPage) -> DeepImage:
    # Channels are stored either in planes of their own (the first axis) or side by side (the last).
    stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    channels = stored[0] if len(stored) == 1 else np.moveaxis(stored[..., 0], 0, -1)
    channels = upright_array(channels, _orientation(page))

    declared_range = range_of_type(channels.dtype)
    if channels.dtype.kind == "u" and isinstance(page.bitspersample, int) and page.bitspersample < 32:
        declared_range = (0, 2**page.bitspersample - 1)

    values = channels[..., :3]
    alpha = None
    if channels.shape[2] in (2, 4) and page.extrasamples and page.extrasamples[-1] in _ALPHA:
        values = channels[..., :-1]
        alpha = channels[..., -1:]
        if page.extrasamples[-1] == EXTRASAMPLE.ASSOCALPHA:  # the colours are stored multiplied by alpha
            opacity = alpha / np.float32(declared_range[1] if declared_range else 1)
            values = (values / np.where(opacity > 0, opacity, 1)).astype(values.dtype)

    return DeepImage(
        values,
        alpha,
        declared_range,
        white_is_zero=page.photometric == PHOTOMETRIC.MINISWHITE,
        no_data=page.nodata if _NO_DATA_TAG in page.tags else None,
    )


def _orientation(page: tifffile.TiffPage) -> int:
    return page.tags.valueof(_ORIENTATION_TAG, 1)
