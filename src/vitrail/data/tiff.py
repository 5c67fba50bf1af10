"""TIFF files that Pillow refuses or reads wrongly, through tifffile."""

import math
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffPage

from vitrail.data.array_file import ArrayFile
from vitrail.data.levels import DeepImage, range_of_type
from vitrail.data.limits import MAX_CHANNELS, check_bytes, check_channels, check_pixels
from vitrail.data.orientation import upright_array

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_ORIENTATION_TAG = 274
_NO_DATA_TAG = 42113  # GDAL's


class TiffFile(ArrayFile):
    format = "TIFF"

    def _open(self) -> None:
        assert self.fp is not None
        self.stream = self.fp
        file = _parse(self.fp)
        page = file.pages.first
        _check(page)
        height, width, channels = _shape_in_rows(file) or (page.imagelength, page.imagewidth, page.samplesperpixel)
        if _orientation(page) in (5, 6, 7, 8):
            height, width = width, height
        self.set_header(height, width, channels, np.dtype(page.dtype))
        if page.iccprofile:
            self.info["icc_profile"] = page.iccprofile

    def read_values(self) -> DeepImage:
        return read_tiff(self.stream)


def read_tiff(stream: IO[bytes]) -> DeepImage:
    """The first page, upright. Of four channels, the last is alpha if the file says so, and is otherwise left out."""
    file = _parse(stream)
    page = file.pages.first
    image = _read(file, [page])
    channels = image.values
    if channels.shape[2] in (2, 4) and _has_alpha(page):
        values = channels[..., :-1]
        alpha = channels[..., -1:]
        if page.extrasamples[-1] == EXTRASAMPLE.ASSOCALPHA:  # the colours are stored multiplied by alpha
            opacity = alpha / np.float32(image.declared_range[1] if image.declared_range else 1)
            values = (values / np.where(opacity > 0, opacity, 1)).astype(values.dtype)
        image = replace(image, values=values, alpha=alpha)
    elif channels.shape[2] == 4:
        image = replace(image, values=channels[..., :3])
    return replace(image, white_is_zero=page.photometric == PHOTOMETRIC.MINISWHITE)


def read_tiff_channels(stream: IO[bytes]) -> DeepImage:
    """Every band of every page that belongs to the picture, upright."""
    file = _parse(stream)
    return _read(file, _pages_of_picture(file))


def channel_layout(stream: IO[bytes]) -> tuple[int, int, bool]:
    """How many channels and pages the picture has, and whether the file calls the last channel alpha."""
    file = _parse(stream)
    if shape := _shape_in_rows(file):
        return shape[2], 1, False
    pages = _pages_of_picture(file)
    return sum(page.samplesperpixel for page in pages), len(pages), _has_alpha(pages[-1])


def has_a_page_for_each_row(stream: IO[bytes]) -> bool:
    return _shape_in_rows(_parse(stream)) is not None


def _parse(stream: IO[bytes]) -> tifffile.TiffFile:
    stream.seek(0)
    try:
        file = tifffile.TiffFile(stream, name="image.tif")
        _ = file.pages.first  # raises if there is none
    except (tifffile.TiffFileError, IndexError) as error:
        raise ValueError("this TIFF is truncated or damaged") from error
    return file


def _shape_in_rows(file: tifffile.TiffFile) -> tuple[int, int, int] | None:
    """The shape of an array (H, W, C) that was saved as H pages of (W, C), which tifffile does unless C is 3 or 4."""
    page = file.pages.first
    if page.imagewidth > MAX_CHANNELS or not file.is_shaped:
        return None
    shape = file.series[0].shape
    is_in_rows = len(shape) == 3 and page.shape == shape[1:] and shape[0] > shape[2]
    return (shape[0], shape[1], shape[2]) if is_in_rows else None


def _pages_of_picture(file: tifffile.TiffFile) -> list[TiffPage]:
    """The pages that hold channels of one picture. Previews, and the later frames of an animation or a fax, do not."""
    first = file.pages.first
    if first.bitspersample == 1:
        return [first]
    # Beside each channel there may be a preview of it. One channel too many is enough to refuse the file.
    count = 2 * (MAX_CHANNELS + 1)
    if (file.is_imagej or file.is_ome or file.is_shaped) and (series := file.series[0]).axes[0] == "T":
        count = len(series) // series.shape[0]  # the pages of the first moment
    pages = [page.aspage() for page in islice(file.pages, count)]
    size = (first.imagelength, first.imagewidth)
    pages = [page for page in pages if (page.imagelength, page.imagewidth) == size and not page.is_mask] or [first]
    has_measurements = len(pages) > 1 and all(page.photometric in _GREY for page in pages[1:])
    return pages if has_measurements and first.photometric in (*_GREY, PHOTOMETRIC.RGB) else [first]


def _read(file: tifffile.TiffFile, pages: list[TiffPage]) -> DeepImage:
    """The values of the pages as channels, with none of them taken as alpha."""
    first = pages[0]
    for page in pages:
        _check(page)
    if shape := _shape_in_rows(file):
        check_pixels(*shape[:2])
        check_bytes(file.series[0].nbytes)
        values = file.asarray(maxworkers=1)
    else:
        check_channels(sum(page.samplesperpixel for page in pages))
        check_bytes(sum(page.nbytes for page in pages))
        values = np.dstack([_decode(page) for page in pages]) if len(pages) > 1 else _decode(first)

    declared_range = range_of_type(values.dtype)
    bits = max(page.bitspersample if isinstance(page.bitspersample, int) else 32 for page in pages)
    if values.dtype.kind == "u" and bits < 32:
        declared_range = (0, 2**bits - 1)
    no_data = first.nodata if _NO_DATA_TAG in first.tags else None
    return DeepImage(upright_array(values, _orientation(first)), None, declared_range, no_data=no_data)


def _check(page: TiffPage) -> None:
    """Raise if the page's header shows that it is too large, or of a kind that is not read."""
    check_pixels(page.imagelength, page.imagewidth)
    check_channels(page.samplesperpixel)
    if page.dtype is None or page.dtype.kind not in "buif":
        raise ValueError("its pixels are neither integers nor real numbers: save it as 16-bit or float")
    check_bytes(max(page.size, math.prod(page.chunks)) * page.dtype.itemsize)
    decodes_to_rgb = page.photometric == PHOTOMETRIC.YCBCR and page.compression == tifffile.COMPRESSION.JPEG
    if page.photometric not in (*_GREY, PHOTOMETRIC.RGB) and not decodes_to_rgb:
        raise ValueError("a TIFF of this depth or size must be grey or RGB: convert it to one of those")


def _decode(page: TiffPage) -> np.ndarray:
    # Channels are stored either in planes of their own (the first axis) or side by side (the last).
    stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    return stored[0] if len(stored) == 1 else np.moveaxis(stored[..., 0], 0, -1)


def _has_alpha(page: TiffPage) -> bool:
    return bool(page.extrasamples) and page.extrasamples[-1] in _ALPHA


def _orientation(page: TiffPage) -> int:
    return page.tags.valueof(_ORIENTATION_TAG, 1)
