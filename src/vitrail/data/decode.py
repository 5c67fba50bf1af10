"""Files, bytes, PIL images, arrays and tensors to upright 8-bit sRGB pictures."""

import io
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from PIL import Image

from vitrail.data.colour import to_srgb
from vitrail.data.deep import deep_reader, unread_stream
from vitrail.data.levels import OVERSHOOT, STANDARD_RANGES, DeepImage, measure, to_8_bits, to_visible
from vitrail.data.limits import check_pixels
from vitrail.data.memory import BYTES, contents, is_array, is_open_file, pixel_array
from vitrail.data.orientation import orientation, png_metadata, upright, upright_boxes
from vitrail.errors import UnreadableImage
from vitrail.spec import Size
from vitrail.spec.preprocess import PixelRange

if TYPE_CHECKING:
    from torch import Tensor

ImageLike: TypeAlias = Union[str, os.PathLike, bytes, bytearray, IO[bytes], Image.Image, np.ndarray, "Tensor"]
Scaling = Callable[[DeepImage], Image.Image]

# Pillow's other formats are not photographs, and some of them start other programs.
_FORMATS = {
    "JPEG": ("vitrail.data.jpeg", "JpegFile"),
    "PNG": ("PIL.PngImagePlugin", "PngImageFile"),
    "WEBP": ("PIL.WebPImagePlugin", "WebPImageFile"),
    "TIFF": ("PIL.TiffImagePlugin", "TiffImageFile"),
    "GIF": ("PIL.GifImagePlugin", "GifImageFile"),
    "BMP": ("PIL.BmpImagePlugin", "BmpImageFile"),
    "PPM": ("PIL.PpmImagePlugin", "PpmImageFile"),
    "JPEG2000": ("PIL.Jpeg2KImagePlugin", "Jpeg2KImageFile"),
    "AVIF": ("vitrail.data.avif", "AvifFile"),
}
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_LOADING = threading.Lock()  # a caller's image is read on first use, and may be in a batch twice


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # upright 8-bit sRGB; smaller than `size` where it was decoded reduced
    size: Size  # of the upright original
    box: tuple[float, float, float, float]  # the original within `image`: reduction leaves a part of a pixel over


def open_image(source: ImageLike, at_least: Size | None = None, pixel_range: PixelRange | None = None) -> Picture:
    """Decode the first frame for a model, whose `pixel_range` scales pixels of more than 8 bits.

    A large photo may be decoded reduced, but never to under twice `at_least`.
    """
    return _open(source, at_least, pixel_range, partial(to_8_bits, pixel_range=pixel_range))


def open_to_show(source: ImageLike, at_least: Size | None = None, pixel_range: PixelRange | None = None) -> Picture:
    """As `open_image`, for a drawing. Without a range, deep pixels are scaled so that this picture can be seen."""
    if pixel_range:
        return open_image(source, at_least, pixel_range)
    return _open(source, at_least, None, to_visible)


def is_one_image(value: Any) -> bool:
    """Whether a value in memory is one image. A path is not in memory, and a 4-D array or tensor is a batch."""
    if is_array(value):
        return value.ndim != 4
    return isinstance(value, (*BYTES, Image.Image)) or is_open_file(value)


def image_size(source: ImageLike) -> Size:
    """The upright height and width. Of a file, only the header is read."""
    if is_array(source):
        with _naming_errors("the array"):
            return pixel_array(source).shape[:2]
    if isinstance(source, Image.Image):
        with _naming_errors("the image"), _LOADING:
            _find_late_metadata(source)
            return upright_size(source)
    with opened(source) as file:
        return upright_size(file)


def upright_size(image: Image.Image) -> Size:
    width, height = image.size
    check_pixels(height, width)
    return (width, height) if orientation(image) > 4 else (height, width)


@contextmanager
def opened(source: Any) -> Iterator[Image.Image]:
    """A path, bytes or an open file, with the header read. Any failure within the block is an UnreadableImage."""
    with _naming_errors(_name(source)), _stream(source) as stream:
        file = _identify(stream)
        check_pixels(file.height, file.width)
        _find_late_metadata(file)
        yield file


def _open(source: ImageLike, at_least: Size | None, pixel_range: PixelRange | None, scale: Scaling) -> Picture:
    if is_array(source):
        with _naming_errors("the array"):
            return _whole(to_srgb(_from_array(pixel_array(source), pixel_range, scale)))
    if isinstance(source, Image.Image):
        with _naming_errors("the image"):
            with _LOADING:
                check_pixels(source.height, source.width)
                _find_late_metadata(source)
                decoded = _decode(source, scale)
                orientation(source)  # parses the metadata, which two threads must not do at once
            image = upright(to_srgb(decoded), source)
            return _whole(image.copy() if image is source else image)
    with opened(source) as file:
        size = upright_size(file)
        turn = orientation(file)
        reduced = None
        if at_least and not deep_reader(file):
            height, width = at_least[::-1] if turn > 4 else at_least
            reduced = file.draft(None, (2 * width, 2 * height))
        image = upright(to_srgb(_decode(file, scale)), file)
        if not reduced:
            return _whole(image)
        box = upright_boxes(reduced[1], turn, (image.height, image.width))
        return Picture(image, size, tuple(box.tolist()))


def _whole(image: Image.Image) -> Picture:
    return Picture(image, (image.height, image.width), (0, 0, *image.size))


def _decode(image: Image.Image, scale: Scaling) -> Image.Image:
    """The pixels in 8 bits, with their colour profile."""
    read_deep = deep_reader(image)
    if not read_deep:
        image.load()
        return image
    scaled = scale(read_deep())
    scaled.info["icc_profile"] = image.info.get("icc_profile")
    return scaled


def _from_array(array: np.ndarray, pixel_range: PixelRange | None, scale: Scaling) -> Image.Image:
    if array.dtype == np.uint8:
        return Image.fromarray(array[..., 0] if array.shape[2] == 1 else array)
    deep = DeepImage.of(array)
    if deep.is_float and np.isnan(array).all():
        raise ValueError("all its values are nan")
    # Negative values come from normalising, unless the model has learnt a range of measurements.
    if deep.declared_range is None and pixel_range in (None, *STANDARD_RANGES):
        low, high = measure(deep) or (0, 0)
        if low < -OVERSHOOT:
            raise ValueError(
                f"it has values from {low:.4g} to {high:.4g}: give uint8, or floats from 0 to 1, "
                "without normalising them"
            )
    return scale(deep)


def _find_late_metadata(image: Image.Image) -> None:
    """Pillow sees what follows a PNG's pixels only once it has decoded them."""
    if image.format == "PNG" and (stream := unread_stream(image)):
        image.info = png_metadata(stream) | image.info


def _stream(source: Any) -> IO[bytes]:
    if isinstance(source, BYTES):
        return io.BytesIO(source)
    if isinstance(source, str | os.PathLike):
        if not stat.S_ISREG(Path(source).stat().st_mode):
            raise ValueError("it is not a file")
        return Path(source).open("rb")
    if is_open_file(source):
        return io.BytesIO(contents(source))
    raise ValueError("it is not an image: give a path, bytes, an open file, a PIL image, an array or a tensor")


def _name(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else f"the {type(source).__name__}"


def _identify(stream: IO[bytes]) -> Image.Image:
    """Calls Pillow's plugins directly, because the pixel limit of `Image.open` is too low for phones."""
    start = stream.read(16)
    stream.seek(0)
    for name, (module, reader) in _FORMATS.items():
        read = getattr(import_module(module), reader)
        _, accepts = Image.OPEN[name]
        if accepts and accepts(start) is True:
            try:
                return read(stream, "")
            except SyntaxError:  # how a plugin says that it cannot read the file
                stream.seek(0)
            except Image.DecompressionBombError:
                if name != "TIFF":  # tifffile reads the large ones
                    raise
    if start.startswith(_TIFF_SIGNATURES):
        from vitrail.data.tiff import TiffFile

        return TiffFile(stream)
    if start[4:8] == b"ftyp":
        from pillow_heif import HeifImageFile

        return HeifImageFile(stream)
    if not start:
        raise ValueError("the file is empty")
    if start.lstrip().startswith(b"<"):
        raise ValueError("it is a web page or other markup, not an image")
    raise ValueError("it is damaged, or not an image of a supported format")


@contextmanager
def _naming_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # decoders raise a dozen kinds of error for damaged files
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise UnreadableImage(f"cannot read {name}: {cause}") from error
