"""Images that a program holds: bytes, open files, arrays and tensors."""

import io
import sys
import threading
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from vitrail.data.limits import MAX_CHANNELS, check_bytes, check_pixels

BYTES = (bytes, bytearray, memoryview)

_READ_AT_ONCE = 2**20
_READING = threading.Lock()  # one open file may be in a batch twice
_ALREADY_READ: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()  # pipes and responses can be read only once


def is_open_file(value: object) -> bool:
    return callable(getattr(value, "read", None))


def is_array(value: object) -> bool:
    """Whether it is a NumPy array or a tensor. A program that has not imported torch has no tensors."""
    tensor = getattr(sys.modules.get("torch"), "Tensor", np.ndarray)
    return isinstance(value, (np.ndarray, tensor))


def contents(file: Any) -> bytes:
    """All bytes of an open file, however often they are asked for. The file stays open, at the same position."""
    if isinstance(file, io.TextIOBase):
        raise ValueError('it is open as text: open it with mode "rb"')
    with _READING:
        if file in _ALREADY_READ:
            return _ALREADY_READ[file]
        if not (hasattr(file, "seekable") and file.seekable()):
            _ALREADY_READ[file] = _read_to_end(file)
            return _ALREADY_READ[file]
        position = file.tell()
        try:
            file.seek(0, io.SEEK_END)
            check_bytes(file.tell())
            file.seek(0)
            return file.read()
        finally:
            file.seek(position)


def pixel_array(source: Any, channels: int | None = None) -> np.ndarray:
    """An array or a tensor as an array (H, W, C). `channels` is how many the reader wants, unless it reads RGB."""
    array = as_array(source)
    if array.ndim == 3:
        first, _, last = array.shape
        fitting = range(1, 5) if channels is None else (channels,)  # grey or RGB, with or without alpha
        if first in fitting and not isinstance(source, np.ndarray):
            array = np.moveaxis(array, 0, -1)
        elif last not in fitting:
            array = channels_last(array)
    if array.ndim not in (2, 3) or not array.size or np.atleast_3d(array).shape[2] > MAX_CHANNELS:
        raise ValueError(
            f"its shape is {tuple(source.shape)}: give (H, W) or (H, W, C), with 1 to {MAX_CHANNELS} channels last, "
            "or a tensor (C, H, W)"
        )
    if array.dtype.kind not in "buif":
        raise ValueError(f"its type is {array.dtype}: give uint8, or floats from 0 to 1")
    check_pixels(*array.shape[:2])
    return np.atleast_3d(array)


def channels_last(array: np.ndarray) -> np.ndarray:
    """(H, W), (H, W, C) or (C, H, W) -> (H, W, C). The shorter of the outer axes is taken as the channels."""
    if array.ndim == 3 and array.shape[0] < array.shape[2]:
        return np.moveaxis(array, 0, -1)
    return np.atleast_3d(array)


def as_array(source: Any) -> np.ndarray:
    if isinstance(source, np.ndarray):
        return source
    if source.is_floating_point() and source.element_size() < 4:  # NumPy has no bfloat16
        source = source.float()
    return source.numpy(force=True)


def _read_to_end(file: Any) -> bytes:
    data = bytearray()
    while part := file.read(_READ_AT_ONCE):
        data += part
        check_bytes(len(data))
    return bytes(data)
