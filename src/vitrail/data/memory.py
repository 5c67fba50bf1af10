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


def pixel_array(source: Any) -> np.ndarray:
    """An array or a tensor as an array (H, W, C)."""
    array = source if isinstance(source, np.ndarray) else _from_tensor(source)
    if array.ndim not in (2, 3) or not array.size or (array.ndim == 3 and array.shape[2] > MAX_CHANNELS):
        raise ValueError(
            f"its shape is {tuple(source.shape)}: give (H, W) or (H, W, C), with 1 to {MAX_CHANNELS} channels last, "
            "or a tensor (C, H, W)"
        )
    if array.dtype.kind not in "buif":
        raise ValueError(f"its type is {array.dtype}: give uint8, or floats from 0 to 1")
    check_pixels(*array.shape[:2])
    return np.atleast_3d(array)


def _from_tensor(tensor: Any) -> np.ndarray:
    if tensor.is_floating_point() and tensor.element_size() < 4:  # NumPy has no bfloat16
        tensor = tensor.float()
    array = tensor.numpy(force=True)
    channels_first = array.ndim == 3 and len(array) <= MAX_CHANNELS
    return np.moveaxis(array, 0, -1) if channels_first else array


def _read_to_end(file: Any) -> bytes:
    data = bytearray()
    while part := file.read(_READ_AT_ONCE):
        data += part
        check_bytes(len(data))
    return bytes(data)
