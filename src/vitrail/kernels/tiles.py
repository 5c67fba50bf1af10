"""How the kernels cut up their work."""

from functools import cache

import torch
import triton
import triton.language as tl
from torch import Tensor
from triton.tools.tensor_descriptor import TensorDescriptor


@cache
def multiprocessors(device: torch.device) -> int:
    """Triton's interpreter is given one, so that its programs loop as they do on a GPU."""
    return torch.cuda.get_device_properties(device).multi_processor_count if device.type == "cuda" else 1


@cache
def is_hopper(device: torch.device) -> bool:
    """The interpreter counts as one, so that it tests the H100's tilings."""
    return device.type != "cuda" or torch.cuda.get_device_capability(device) == (9, 0)


def tiles(length: int, tile: int) -> int:
    """`triton.cdiv`, without the microseconds that it takes outside a kernel."""
    return -(-length // tile)


def power_of_two(length: int) -> int:
    """The side of the smallest tile that holds `length`."""
    return 1 << (length - 1).bit_length()


def tiled(x: Tensor, rows: int, columns: int) -> TensorDescriptor:
    """`x` as a matrix that is copied tile by tile. Reads past its edge give zeros, and writes there are dropped."""
    width = x.shape[-1]
    return TensorDescriptor(x.contiguous(), [x.numel() // width, width], [width, 1], [rows, columns])


@triton.jit
def halves(tile):
    """The left and the right half of a tile."""
    return tl.reshape(tile, (tile.shape[0], 2, tile.shape[1] // 2)).permute(0, 2, 1).split()


def by_image(values: Tensor, x: Tensor) -> Tensor:
    """`values` (B,), shaped to multiply `x` (B, ...)."""
    return values.view(-1, *[1] * (x.ndim - 1))
