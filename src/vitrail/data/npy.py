"""NumPy's .npy files. They may hold a picture, or labels, vectors and much else."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from vitrail.data.array_file import ArrayFile
from vitrail.data.levels import DeepImage
from vitrail.data.limits import MAX_CHANNELS, check_bytes, check_channels, check_pixels
from vitrail.data.memory import channels_last

SIGNATURE = npy_format.MAGIC_PREFIX
_SMALLEST_SIDE = 8  # an array with a shorter side, such as boxes (N, 4) or points (N, K, 2), is not taken for a picture


class NpyFile(ArrayFile):
    format = "NPY"

    def _open(self) -> None:
        assert self.fp is not None
        self.stream = self.fp
        stored = _header(self.fp)
        if stored.ndim not in (2, 3) or stored.dtype.kind not in "buif":
            raise ValueError(
                f"it holds {stored.dtype} in the shape {stored.shape}, "
                "and a picture is numbers in the shape (H, W), (H, W, C) or (C, H, W)"
            )
        height, width, channels = channels_last(stored).shape
        check_pixels(height, width)
        check_channels(channels)
        check_bytes(stored.nbytes)
        self.set_header(height, width, channels, stored.dtype)

    def read_values(self) -> DeepImage:
        return DeepImage.of(self.read_channels().values)

    def read_channels(self) -> DeepImage:
        self.stream.seek(0)
        return DeepImage.of_channels(channels_last(npy_format.read_array(self.stream, allow_pickle=False)))


def arrays_that_are_no_pictures(root: Path, files: Sequence[str]) -> set[str]:
    """The .npy files that hold no picture. `files` are the paths from `root` that have an image's suffix."""
    arrays = {file for file in files if file[-4:].lower() == ".npy"}
    if not arrays:
        return arrays
    others = [file for file in files if file not in arrays]
    stems = {*others, *(file.rpartition(".")[0] for file in others)}
    axes = {file: _picture_axes(root / file) for file in arrays if file[:-4] not in stems}  # cat.npy is about cat.jpg
    pictures = {file for file in axes if axes[file] == 3}

    # Two axes may as well be a table, so such arrays count only in folders of their own, and only if they are many.
    image_folders = {file.rpartition("/")[0] for file in (*others, *pictures)}
    grey = {file for file in axes if axes[file] == 2 and file.rpartition("/")[0] not in image_folders}
    if 2 * len(grey) > len(others) + len(pictures):
        pictures |= grey
    return arrays - pictures


def _picture_axes(path: Path) -> int:
    """2 or 3 if the array has a picture's shape, and otherwise 0."""
    try:
        if not path.is_file():
            return 0
        with path.open("rb") as stream:
            stored = _header(stream)
    except (OSError, ValueError):
        return 0
    if stored.ndim not in (2, 3) or stored.dtype.kind not in "buif":
        return 0
    height, width, channels = channels_last(stored).shape
    return stored.ndim if min(height, width) >= _SMALLEST_SIDE and channels <= MAX_CHANNELS else 0


def _header(stream: IO[bytes]) -> np.ndarray:
    """An array of the file's shape and type that takes no memory."""
    is_version_1 = npy_format.read_magic(stream) == (1, 0)
    read_header = npy_format.read_array_header_1_0 if is_version_1 else npy_format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    return np.broadcast_to(np.empty((), dtype if dtype.kind in "buifc" else object), shape)
