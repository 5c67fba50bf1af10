"""Ordinary JPEG files are decoded and resized on the GPU. Every other image takes the common path."""

import io
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile, get_sampling
from torch import Tensor

from vitrail.data.colour import to_srgb
from vitrail.data.decode import ImageLike
from vitrail.data.frame import Frame
from vitrail.data.orientation import upright
from vitrail.data.prefetch import prefetch
from vitrail.data.preprocess import Prepared, prepare_each
from vitrail.engines.placement import has_kernels
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess, Size

_WITH_DECODER = ((9, 0), (10, 0))  # on other cards nvJPEG does the slowest step on one core of the processor
_SIDES = range(64, 2049)  # the processor decodes a larger photo at a fraction of its size
_MAX_BYTES = 8_000_000
_WORKERS = 3  # they read files while one of them decodes

# JPEG's markers.
_START = b"\xff\xd8"
_END = b"\xff\xd9"
_BASELINE = 0xFFC0
_SCAN = 0xFFDA
_TABLES = (0xFFC4, 0xFFDB)


class Encoded(NamedTuple):
    data: Tensor
    frame: Frame


def has_decoder(device: torch.device) -> bool:
    suitable = has_kernels(str(device)) and torch.cuda.get_device_capability(device) in _WITH_DECODER
    return suitable and hasattr(import_module("torchvision.io"), "decode_jpeg")  # deprecated in torchvision 0.29


def decoded(
    images: Iterable[ImageLike], preprocess: Preprocess, batch_size: int, device: torch.device
) -> Iterator[tuple[list[Frame | UnreadableImage], Tensor]]:
    """For each batch, every image's frame or error, and the pixels (B, H, W, 3) of those that could be read."""
    remaining = iter(images)
    batches = iter(lambda: list(islice(remaining, batch_size)), [])
    return prefetch(partial(_decode, preprocess=preprocess, stream=torch.cuda.Stream(device)), batches, _WORKERS)


def read_ordinary(image: ImageLike, preprocess: Preprocess) -> Encoded | None:
    """The bytes of a whole, baseline, upright sRGB JPEG file, which any decoder turns into the same picture."""
    if not isinstance(image, Path):
        return None
    with suppress(OSError, ValueError, struct.error):  # the common path will say what is wrong
        if 0 < (length := image.stat().st_size) <= _MAX_BYTES:
            with image.open("rb", buffering=0) as file:
                file.readinto(data := bytearray(length))
            if data.startswith(_START) and data.endswith(_END):
                size, header = _size_and_header(data)
                if size[0] in _SIDES and size[1] in _SIDES and _is_ordinary(header):
                    return Encoded(torch.frombuffer(data, dtype=torch.uint8), Frame.of(size, preprocess))
    return None


def _size_and_header(data: bytearray) -> tuple[Size, bytes]:
    """A baseline file's size, and its header without the size and the tables, which most files of a folder share.

    Pillow takes longer to read a header than the GPU does to decode the file, so it reads each distinct one only once.
    """
    size = (0, 0)
    header = bytearray(_START)
    start = len(_START)
    marker = 0
    while marker != _SCAN:
        marker, length = struct.unpack_from(">HH", data, start)
        if marker < _BASELINE:
            return (0, 0), b""
        segment = data[start : start + 2 + length]
        start += 2 + length
        if marker == _BASELINE:
            size = struct.unpack_from(">HH", segment, 5)
            segment[5:9] = b"\0\1\0\1"  # one pixel by one
        if marker not in _TABLES:
            header += segment
    return size, bytes(header)


@lru_cache(maxsize=64)
def _is_ordinary(header: bytes) -> bool:
    """Whether the file is YCbCr with a usual subsampling, and needs no colour conversion and no rotation."""
    try:
        file = JpegImageFile(io.BytesIO(header))
    except SyntaxError:  # how Pillow refuses a header
        return False
    dot = Image.new("RGB", (1, 1))
    dot.info["icc_profile"] = file.info.get("icc_profile")
    is_ycbcr = file.mode == "RGB" and file.info.get("adobe_transform", 1) == 1 and file.layer[0][0] != ord("R")
    return is_ycbcr and get_sampling(file) >= 0 and upright(to_srgb(dot), file) is dot


def _decode(
    images: list[ImageLike], preprocess: Preprocess, stream: torch.cuda.Stream
) -> tuple[list[Frame | UnreadableImage], Tensor]:
    assert preprocess.fixed_size
    files = {index: file for index, image in enumerate(images) if (file := read_ordinary(image, preprocess))}
    with torch.cuda.stream(stream):
        pixels = torch.empty(len(images), *preprocess.fixed_size, 3, dtype=torch.uint8, device=stream.device)
        frames: dict[int, Frame | UnreadableImage] = {}
        with suppress(RuntimeError):  # one damaged file or a lack of memory: the common path will tell which
            if files:
                pixels[list(files)] = _resized(list(files.values()), preprocess, stream.device)
                frames = {index: file.frame for index, file in files.items()}
        others = [index for index in range(len(images)) if index not in frames]
        for index, item in zip(others, prepare_each((images[index] for index in others), preprocess), strict=True):
            frames[index] = item.frame if isinstance(item, Prepared) else item
            if isinstance(item, Prepared):
                pixels[index].copy_(torch.from_numpy(item.pixels), non_blocking=True)
        readable = [index for index in range(len(images)) if isinstance(frames[index], Frame)]
        pixels = pixels if len(readable) == len(images) else pixels[readable]
    stream.synchronize()
    return [frames[index] for index in range(len(images))], pixels


def _resized(files: list[Encoded], preprocess: Preprocess, device: torch.device) -> Tensor:
    from torchvision.io import ImageReadMode, decode_jpeg

    from vitrail.kernels.resize import resize

    pictures = decode_jpeg([file.data for file in files], ImageReadMode.RGB, device)
    frames = torch.tensor([(*file.frame.resized, *file.frame.offset) for file in files])
    fill = torch.tensor(preprocess.mean_colour, dtype=torch.uint8, device=device)
    return resize(fill, pictures, frames, *files[0].frame.size, preprocess.filter == "bicubic")
