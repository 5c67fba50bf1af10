"""Reading the deep pixels of each format. Pillow cuts deep colour to 8 bits, and rescales or refuses some grey."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image

from vitrail.data.array_file import ArrayFile
from vitrail.data.levels import DeepImage

_PNG_DEPTH_OFFSET = 24
_JPEG_2000_CODESTREAM = b"\xff\x4f\xff\x51"
_JPEG_2000_DEPTH_OFFSET = 42  # from the start of the codestream
_JPEG_2000_SEARCHED = 2**20


def deep_reader(image: Image.Image) -> Callable[[], DeepImage] | None:
    """A function that reads the image's deep pixels, or None for an 8-bit image. Only the header is looked at."""
    if isinstance(image, ArrayFile):
        return image.read_values
    stream = unread_stream(image)
    find_reader = _FORMATS.get(image.format or "")
    if stream and find_reader and (reader := find_reader(image, stream)):
        return reader
    return partial(_from_pillow, image) if image.mode.startswith(("I", "F")) else None


def unread_stream(image: Image.Image) -> IO[bytes] | None:
    """The file of an image that is at its first frame and has not been decoded."""
    is_unread = image._im is None and image.tell() == 0
    return getattr(image, "fp", None) if is_unread else None


def _from_pillow(image: Image.Image) -> DeepImage:
    deep = DeepImage.of(np.asarray(image))
    if "transparency" in image.info:
        deep = replace(deep, alpha=deep.values != image.info["transparency"])
    tags = getattr(image, "tag_v2", {})
    return replace(deep, white_is_zero=tags.get(ExifTags.Base.PhotometricInterpretation) == 0)


def _tiff(image: Any, stream: IO[bytes]) -> Callable[[], DeepImage] | None:
    is_deep = max(image.tag_v2.get(ExifTags.Base.BitsPerSample, (1,))) > 8
    lacks_codec = image.info.get("compression") == "webp"  # Pillow's wheels have none for TIFF
    if not (is_deep or lacks_codec) or image.mode == "CMYK":  # inks are not measurements
        return None
    from vitrail.data.tiff import read_tiff

    return partial(read_tiff, stream)


def _png(image: Any, stream: IO[bytes]) -> Callable[[], DeepImage] | None:
    stream.seek(_PNG_DEPTH_OFFSET)
    is_deep_colour = stream.read(1) == b"\x10" and not image.mode.startswith("I")
    return partial(_with_codec, "png_decode", stream, (0, 65535)) if is_deep_colour else None


def _jpeg(image: Any, stream: IO[bytes]) -> Callable[[], DeepImage] | None:
    return partial(_with_codec, "jpeg8_decode", stream, (0, 2**image.bits - 1)) if image.bits > 8 else None


def _jpeg_2000(image: Any, stream: IO[bytes]) -> Callable[[], DeepImage] | None:
    stream.seek(0)
    _, _, codestream = stream.read(_JPEG_2000_SEARCHED).partition(_JPEG_2000_CODESTREAM)
    if not codestream:
        return None
    is_signed, depth = divmod(codestream[_JPEG_2000_DEPTH_OFFSET - len(_JPEG_2000_CODESTREAM)], 128)
    levels = 2 ** (depth + 1)
    if levels <= 256 or image.mode == "CMYK":
        return None
    black = -levels // 2 if is_signed else 0
    return partial(_with_codec, "jpeg2k_decode", stream, (black, black + levels - 1))


def _pnm(image: Any, stream: IO[bytes]) -> Callable[[], DeepImage] | None:
    decoder, _, offset, arguments = image.tile[0]
    if decoder == "raw" or image.mode == "1" or arguments[-1] <= 255:  # Pillow reads these unchanged
        return None

    def read() -> DeepImage:
        shape = (image.height, image.width, len(image.getbands()))
        count = int(np.prod(shape))
        stream.seek(offset)
        if decoder == "ppm_plain":
            values = np.fromstring(stream.read(), np.uint16, sep=" ")
        else:
            values = np.frombuffer(stream.read(2 * count), ">u2")
        if len(values) < count:
            raise ValueError("the file is truncated")
        return DeepImage.of(values[:count].reshape(shape), (0, arguments[-1]))

    return read


def _with_codec(name: str, stream: IO[bytes], declared_range: tuple[int, int]) -> DeepImage:
    import imagecodecs

    def is_error(record: logging.LogRecord) -> bool:
        return record.levelno > logging.WARNING

    # libpng warns of harmless things, such as interlacing, each time that a file is read.
    codec_log = logging.getLogger("imagecodecs")
    codec_log.addFilter(is_error)
    try:
        stream.seek(0)
        return DeepImage.of(getattr(imagecodecs, name)(stream.read()), declared_range)
    finally:
        codec_log.removeFilter(is_error)


_FORMATS = {"TIFF": _tiff, "PNG": _png, "JPEG": _jpeg, "JPEG2000": _jpeg_2000, "PPM": _pnm}
