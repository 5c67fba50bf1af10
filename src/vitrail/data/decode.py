"""Files, bytes, PIL images, arrays and tensors to upright 8-bit pictures: in sRGB, or with a model's channels."""

import io
import logging
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from PIL import Image

from vitrail.data.colour import first_three_as_rgb, to_srgb
from vitrail.data.deep import deep_reader, unread_stream
from vitrail.data.levels import OVERSHOOT, STANDARD_RANGES, DeepImage, channel_to_8_bits, measure, to_8_bits, to_visible
from vitrail.data.limits import MAX_CHANNELS, check_pixels, wrong_channels
from vitrail.data.memory import BYTES, contents, is_array, is_open_file, pixel_array
from vitrail.data.npy import SIGNATURE, NpyFile
from vitrail.data.orientation import orientation, png_metadata, upright, upright_array, upright_boxes
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess, Size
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
_VIDEO_BRANDS = (b"isom", b"iso2", b"mp41", b"mp42", b"avc1", b"qt  ", b"M4V ", b"3gp")  # of MP4 and QuickTime
_LOADING = threading.Lock()  # a caller's image is read on first use, and may be in a batch twice
_NOT_CHANNELS = ("1", "P", "PA", "CMYK", "LAB", "HSV")  # the modes that store something else than grey or RGB values

# Pillow logs an error for each TIFF of many bands before it gives up. tifffile reads those.
logging.getLogger("PIL.TiffImagePlugin").addFilter(lambda record: "More samples per pixel" not in str(record.msg))


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # upright 8-bit sRGB; smaller than `size` where it was decoded reduced
    size: Size  # of the upright original
    box: tuple[float, float, float, float]  # the original within `image`: reduction leaves a part of a pixel over
    channels: tuple[Image.Image, ...] = ()  # a grey image for each, unless the model reads RGB. `image` shows three

    @property
    def layers(self) -> tuple[Image.Image, ...]:
        """The images whose bands, one after another, are what the model reads."""
        return self.channels or (self.image,)

    def pixels(self, change: Callable[[Image.Image], Image.Image]) -> np.ndarray:
        """uint8 (H, W, C), after the same `change` of geometry to every layer."""
        if self.channels:
            return np.dstack([np.asarray(change(channel)) for channel in self.channels])
        return np.array(change(self.image))


def open_image(source: ImageLike, at_least: Size | None = None, preprocess: Preprocess | None = None) -> Picture:
    """Decode a picture for the model whose `preprocess` this is, or else for any RGB model.

    A large photo may be decoded reduced, but never to under twice `at_least`.
    """
    preprocess = preprocess or Preprocess()
    if not preprocess.is_rgb:
        return _open_channels(source, preprocess)
    pixel_range = preprocess.pixel_range
    return _open(source, at_least, pixel_range, partial(to_8_bits, pixel_range=pixel_range))


def open_to_show(source: ImageLike, at_least: Size | None = None, preprocess: Preprocess | None = None) -> Picture:
    """As `open_image`, for a drawing. Without a model's range, deep pixels are scaled so that they can be seen."""
    if preprocess and (preprocess.pixel_range or not preprocess.is_rgb):
        return open_image(source, at_least, preprocess)
    return _open(source, at_least, None, to_visible)


def read_channels(source: ImageLike, count: int) -> DeepImage:
    """The upright values of an image that must have `count` channels. None of them is taken as transparency."""
    if is_array(source):
        with _naming_errors("the array"):
            return _with_count(DeepImage.of_channels(pixel_array(source, count)), count)
    if isinstance(source, Image.Image):
        with _naming_errors("the image"), _LOADING:
            check_pixels(source.height, source.width)
            _find_late_metadata(source)
            return _with_count(_stored_channels(source), count)
    with opened(source) as file:
        return _with_count(_stored_channels(file), count)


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
            if isinstance(source, np.ndarray) and source.ndim == 3 and len(source) <= 4 < source.shape[2]:
                raise ValueError(f"its shape is {source.shape}: give an array its channels last")  # it may be a batch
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
        exif_code = orientation(file)
        reduced = None
        if at_least and not deep_reader(file):
            height, width = at_least[::-1] if exif_code > 4 else at_least
            reduced = file.draft(None, (2 * width, 2 * height))
        image = upright(to_srgb(_decode(file, scale)), file)
        if not reduced:
            return _whole(image)
        box = upright_boxes(reduced[1], exif_code, (image.height, image.width))
        return Picture(image, size, tuple(box.tolist()))


def _open_channels(source: ImageLike, preprocess: Preprocess) -> Picture:
    stored = read_channels(source, preprocess.channels)
    ranges = preprocess.channel_ranges or [preprocess.pixel_range] * preprocess.channels
    channels = [Image.fromarray(channel_to_8_bits(stored.channel(index), each)) for index, each in enumerate(ranges)]
    return replace(_whole(first_three_as_rgb(channels)), channels=tuple(channels))


def _stored_channels(image: Image.Image) -> DeepImage:
    if isinstance(image, NpyFile):
        return image.read_channels()
    if image.format == "TIFF" and image.mode not in _NOT_CHANNELS and (stream := unread_stream(image)):
        from vitrail.data.tiff import read_tiff_channels

        return read_tiff_channels(stream)
    if read_deep := deep_reader(image):
        stored = read_deep().with_alpha_as_channel()
    else:
        stored = DeepImage.of_channels(np.asarray(image.convert("RGB") if image.mode in _NOT_CHANNELS else image))
    return replace(stored, values=upright_array(stored.values, orientation(image)))


def _with_count(image: DeepImage, count: int) -> DeepImage:
    """`image`, after checking that it has `count` channels."""
    values = image.values
    if count == 1 and values.shape[2] == 3 and (values[..., 1:] == values[..., :1]).all():  # grey that was saved as RGB
        return image.channel(0)
    if values.shape[2] != count:
        raise wrong_channels(values.shape[2], count)
    return image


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
    if array.dtype == np.uint8 and array.shape[2] <= 4:
        return Image.fromarray(array[..., 0] if array.shape[2] == 1 else array)
    deep = DeepImage.of(array)
    if deep.is_float and np.isnan(array).all():
        raise ValueError("all its values are nan")
    # Negative values come from normalising, unless the model has learnt a range of measurements.
    if deep.declared_range is None and array.shape[2] <= 4 and pixel_range in (None, *STANDARD_RANGES):
        low, high = measure(deep) or (0, 0)
        if low < -OVERSHOOT:
            raise ValueError(
                f"it has values from {low:.4g} to {high:.4g}: give uint8, or floats from 0 to 1, "
                "without normalising them"
            )
    return scale(deep)


def _find_late_metadata(image: Image.Image) -> None:
    """Add to `image.info` the metadata that follows a PNG's pixels, which Pillow sees only when it decodes them."""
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
    """Read the header with the reader for the file's format. `Image.open` has a pixel limit too low for phones."""
    start = stream.read(16)
    stream.seek(0)
    for name, (module, reader) in _FORMATS.items():
        read = getattr(import_module(module), reader)
        _, accepts = Image.OPEN[name]
        if accepts and accepts(start) is True:
            try:
                file = read(stream, "")
                if name != "TIFF" or file.width > MAX_CHANNELS:
                    return file
                from vitrail.data.tiff import has_a_page_for_each_row

                if not has_a_page_for_each_row(stream):
                    return file
                stream.seek(0)
            except SyntaxError:  # how a plugin says that it cannot read the file
                stream.seek(0)
            except Image.DecompressionBombError:
                if name != "TIFF":  # tifffile reads the large ones
                    raise
    if start.startswith(_TIFF_SIGNATURES):
        from vitrail.data.tiff import TiffFile

        return TiffFile(stream)
    if start.startswith(SIGNATURE):
        return NpyFile(stream)
    if start[4:8] == b"ftyp":
        if start[8:].startswith(_VIDEO_BRANDS):
            raise ValueError("it is a video, which only predict and embed read, by a path with a video's suffix")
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
