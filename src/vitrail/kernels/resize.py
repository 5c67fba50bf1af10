"""Pillow's antialiased resize, then the crop or the padding, for a batch of pictures of any sizes in one launch.

Each of the two passes is a product with a banded matrix of weights, which is made in registers.
"""

from typing import Any

import torch
import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import tiles

_TILE = 64


def plain_resize(fill: Tensor, pictures: list[Tensor], frames: Tensor, height: int, width: int, cubic: bool) -> Tensor:
    framed = []
    for picture, (rows, columns, top, left) in zip(pictures, frames.tolist(), strict=True):
        resized = picture[None].float()
        for size in (picture.shape[1], columns), (rows, columns):  # Pillow resizes across, rounds, then resizes down
            resized = F.interpolate(resized, size, mode="bicubic" if cubic else "bilinear", antialias=True)
            resized = (resized + 0.5).floor().clamp(0, 255)
        margins = -left, width + left - columns, -top, height + top - rows
        framed.append(F.pad(resized[0] - fill[:, None, None], margins).permute(1, 2, 0) + fill)
    return torch.stack(framed)


def _empty_output(fill: Tensor, pictures: list[Tensor], frames: Tensor, height: int, width: int, *_: Any) -> Tensor:
    return fill.new_empty(len(pictures), height, width, 3)


@operation(plain_resize, _empty_output, batched="pictures frames")
def resize(fill: Tensor, pictures: list[Tensor], frames: Tensor, height: int, width: int, cubic: bool) -> Tensor:
    """uint8 pictures (3, H, W) -> (B, height, width, 3), padded with the colour `fill`.

    `frames` (B, 4), on the CPU, holds each one's resized height and width, and the top and left of the cut.
    """
    out = _empty_output(fill, pictures, frames, height, width)
    pictures = [picture.contiguous() for picture in pictures]
    sources = torch.tensor([(picture.data_ptr(), *picture.shape[1:]) for picture in pictures])
    table = torch.cat([sources, frames], dim=1).to(fill.device)
    _resize[3 * len(pictures), tiles(height, _TILE), tiles(width, _TILE)](table, fill, out, height, width, cubic, _TILE)
    return out


@triton.jit
def _band(first, scale, length, CUBIC: tl.constexpr, TILE: tl.constexpr):
    """The inputs that the tile of outputs from `first` reads."""
    radius = (2 if CUBIC else 1) * tl.maximum(scale, 1.0)
    start, end = (first * scale - radius).to(tl.int32), ((first + TILE) * scale + radius).to(tl.int32) + 1
    return tl.maximum(start, 0), tl.minimum(end, length)


@triton.jit
def _weights(outputs, inputs, scale, length, CUBIC: tl.constexpr):
    """The unnormalised weight of each input pixel in each output pixel: the cubic of Keys (1981), or a triangle."""
    x = tl.abs(inputs + 0.5 - (outputs + 0.5) * scale) * (1 / tl.maximum(scale, 1.0))
    weights = tl.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((2.5 - 0.5 * x) * x - 4) * x + 2) if CUBIC else 1 - x
    return tl.where((x < (2 if CUBIC else 1)) & (inputs < length), weights, 0.0).to(tl.float16)


@triton.jit
def _to_bytes(sums, weights):
    return tl.clamp(tl.floor(sums / tl.maximum(weights, 1e-6) + 0.5), 0.0, 255.0)


@triton.jit
def _resize(table, fill, out, height, width, CUBIC: tl.constexpr, TILE: tl.constexpr):
    image = tl.program_id(0) // 3
    colour = tl.program_id(0) % 3
    entry = table + 7 * image  # the picture's address, its height and width, and its row of `frames`
    rows, columns = tl.load(entry + 1).to(tl.int32), tl.load(entry + 2).to(tl.int32)
    plane = tl.load(entry).to(tl.pointer_type(tl.uint8)) + colour * rows * columns
    new_rows, new_columns = tl.load(entry + 3).to(tl.int32), tl.load(entry + 4).to(tl.int32)
    top = tl.load(entry + 5).to(tl.int32) + tl.program_id(1) * TILE
    left = tl.load(entry + 6).to(tl.int32) + tl.program_id(2) * TILE
    y_scale, x_scale = rows.to(tl.float32) / new_rows, columns.to(tl.float32) / new_columns
    y_start, y_end = _band(top, y_scale, rows, CUBIC, TILE)
    x_start, x_end = _band(left, x_scale, columns, CUBIC, TILE)
    down, across = tl.arange(0, TILE)[:, None], tl.arange(0, TILE)[None, :]

    result = tl.zeros((TILE, TILE), tl.float32)
    y_total = tl.zeros((TILE,), tl.float32)
    for y in range(y_start, y_end, TILE):
        narrowed = tl.zeros((TILE, TILE), tl.float32)
        x_total = tl.zeros((TILE,), tl.float32)
        for x in range(x_start, x_end, TILE):
            pixels = tl.load(plane + (y + down) * columns + x + across, (y + down < rows) & (x + across < columns), 0)
            x_weights = _weights(left + across, x + down, x_scale, columns, CUBIC)
            narrowed = tl.dot(pixels.to(tl.float16), x_weights, narrowed)
            x_total += tl.sum(x_weights.to(tl.float32), 0)
        y_weights = _weights(top + down, y + across, y_scale, rows, CUBIC)
        result = tl.dot(y_weights, _to_bytes(narrowed, x_total[None, :]).to(tl.float16), result)
        y_total += tl.sum(y_weights.to(tl.float32), 1)

    inside = (top + down >= 0) & (top + down < new_rows) & (left + across >= 0) & (left + across < new_columns)
    values = tl.where(inside, _to_bytes(result, y_total[:, None]).to(tl.uint8), tl.load(fill + colour))
    row, column = tl.program_id(1) * TILE + down, tl.program_id(2) * TILE + across
    offsets = ((image.to(tl.int64) * height + row) * width + column) * 3 + colour
    tl.store(out + offsets, values, (row < height) & (column < width))
