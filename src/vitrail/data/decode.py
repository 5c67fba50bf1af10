"""Files, PIL images and arrays to upright 8-bit sRGB pictures."""

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from vitrail.data.colour import to_bytes, to_srgb, white_level
from vitrail.data.orientation import orientation, upright, upright_boxes
from vitrail.errors import UnreadableImage
from vitrail.spec import Size

ImageLike = str | os.PathLike | Image.Image | np.ndarray

MAX_PIXELS = 260_000_000

# Pillow's other formats are not photographs, and some of them start other programs.
_PLUGINS = ("Jpeg", "Png", "WebP", "Tiff", "Gif", "Bmp", "Ppm", "Jpeg2K", "Avif")
_LOADING = threading.Lock()  # a caller's image is read on first use, and may be in a batch twice


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # upright 8-bit sRGB; smaller than `size` where it was decoded reduced
    size: Size  # of the upright original
    box: tuple[float, float, float, float]  # the original within `image`: reduction leaves a part of a pixel over


def open_image(source: ImageLike, at_least: Size | None = None) -> Picture:
    """Decode the first frame. A large photo may be decoded reduced, but never to under twice `at_least`."""
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        with _blaming("the image"):
            with _LOADING:
                source.load()
                size = upright_size(source)
            image = upright(to_srgb(source), source)
            return Picture(image.copy() if image is source else image, size, (0, 0, *image.size))
    if not isinstance(source, str | os.PathLike):
        raise UnreadableImage(f"a {type(source).__name__} is not an image: give a path, a PIL image or a NumPy array")
    with opened(source) as file:
        size = upright_size(file)
        turn, reduced = orientation(file), None
        if at_least:
            height, width = at_least[::-1] if turn > 4 else at_least
            reduced = file.draft(None, (2 * width, 2 * height))
        file.load()
        image = upright(to_srgb(file), file)
        if not reduced:
            return Picture(image, size, (0, 0, *image.size))
        return Picture(image, size, tuple(upright_boxes(reduced[1], turn, (image.height, image.width)).tolist()))


def image_size(path: str | os.PathLike) -> Size:
    """The upright height and width, from the file's header."""
    with opened(path) as file:
        return upright_size(file)


@contextmanager
def opened(path: str | os.PathLike) -> Iterator[Image.Image]:
    """The file with its header read. Any failure to decode it within the block is an UnreadableImage."""
    with _blaming(os.fspath(path)):
        if not stat.S_ISREG(Path(path).stat().st_mode):
            raise ValueError("it is not a file")
        with Path(path).open("rb") as stream:
            file = _identify(stream)
            upright_size(file)
            yield file


def _identify(stream: BinaryIO) -> Image.Image:
    """`Image.open` has one pixel limit for the whole program, too low for phones, so its plugins are called here."""
    start = stream.read(16)
    for plugin in _PLUGINS:
        import_module(f"PIL.{plugin}ImagePlugin")
        read, accepts = Image.OPEN[plugin.upper().replace("2K", "2000")]
        if accepts and accepts(start) is True:
            stream.seek(0)
            with suppress(SyntaxError):  # how a plugin says that the file is not its own
                return read(stream, "")
    if start[4:8] == b"ftyp":
        from pillow_heif import HeifImageFile

        stream.seek(0)
        return HeifImageFile(stream)
    if not start:
        raise ValueError("the file is empty")
    if start.lstrip().startswith(b"<"):
        raise ValueError("it is a web page or other markup, not an image")
    if start.startswith((b"II", b"MM")):
        raise ValueError("this TIFF is damaged, or its channels are not grey, RGB or CMYK of a supported depth")
    raise ValueError("it is damaged, or not an image of a supported format")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Pillow's decoders raise a dozen kinds of error for damaged files
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise UnreadableImage(f"cannot read {name}: {cause}") from error


def upright_size(image: Image.Image) -> Size:
    width, height = image.size
    if not 0 < width * height <= MAX_PIXELS:
        raise ValueError(f"it has {height}x{width} pixels, and the limit is 1 to {MAX_PIXELS:,} in all")
    return (width, height) if orientation(image) > 4 else (height, width)


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim not in (2, 3) or not array.size or (array.ndim == 3 and array.shape[2] > 4):
        raise UnreadableImage(
            f"an array of shape {array.shape} is not an image: give (H, W) or (H, W, C), with 1 to 4 channels last"
        )
    if array.dtype.kind not in "buif":
        raise UnreadableImage(f"an array of {array.dtype} is not an image: give uint8, or floats from 0 to 1")
    if array.dtype != np.uint8:
        white = white_level(array)
        if white is None:
            raise UnreadableImage(
                f"an array with values from {array.min():.4g} to {array.max():.4g} is not an image: "
                "give uint8, or floats from 0 to 1, without normalising them"
            )
        array = to_bytes(array, 0, white)
    return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)
