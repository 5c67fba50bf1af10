"""Swin's stem in one kernel: cut patches, project them, normalise."""

from typing import Any

import torch.nn.functional as F
import triton
import triton.language as tl
from torch import Tensor

from vitrail.kernels.layer_norm import standardise
from vitrail.kernels.operation import operation
from vitrail.kernels.tiles import power_of_two, tiles
from vitrail.nn.stems import pad_to_multiple

_ROWS = 64


def plain_stem(images: Tensor, weight: Tensor, bias: Tensor, gain: Tensor, shift: Tensor, eps: float) -> Tensor:
    patch = weight.shape[-1]
    tokens = F.conv2d(pad_to_multiple(images, patch), weight, bias, stride=patch).permute(0, 2, 3, 1)
    return F.layer_norm(tokens, gain.shape, gain, shift, eps)


def _empty_output(images: Tensor, weight: Tensor, *_: Any) -> Tensor:
    batch, _colours, height, width = images.shape
    return weight.new_empty(batch, tiles(height, 4), tiles(width, 4), len(weight))


@operation(plain_stem, _empty_output, batched="images")
def stem(images: Tensor, weight: Tensor, bias: Tensor, gain: Tensor, shift: Tensor, eps: float) -> Tensor:
    """Images (B, 3, H, W) with any strides -> (B, H / 4, W / 4, D), rounding up."""
    out = _empty_output(images, weight)
    count = out.numel() // len(weight)
    _embed_patches[(tiles(count, _ROWS),)](
        images, weight.contiguous(), bias, gain, shift, out, eps, count, *images.shape[2:], *images.stride(),
        len(weight), power_of_two(len(weight)), _ROWS,
    )  # fmt: skip
    return out


@triton.jit(do_not_specialize=["count", "height"])
def _embed_patches(
    images, weight, bias, gain, shift, out, eps, count, height, width, per_image, per_colour, per_row, per_column,
    D: tl.constexpr, COLUMNS: tl.constexpr, ROWS: tl.constexpr,
):  # fmt: skip
    tokens = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    columns = tl.arange(0, COLUMNS)[None, :]
    down = tl.cdiv(height, 4)
    across = tl.cdiv(width, 4)
    taps = tl.arange(0, 64)  # 3 x 4 x 4 of them are real
    row, column = tokens // across % down * 4 + taps[None, :] // 4 % 4, tokens % across * 4 + taps[None, :] % 4
    image = images + (tokens // (down * across)).to(tl.int64) * per_image
    inside = (tokens < count) & (taps[None, :] < 48) & (row < height) & (column < width)
    pixels = tl.load(image + taps[None, :] // 16 * per_colour + row * per_row + column * per_column, inside, 0.0)
    filters = tl.load(weight + columns * 48 + taps[:, None], (columns < D) & (taps[:, None] < 48), 0.0)
    projected = tl.dot(pixels.to(filters.dtype), filters) + tl.load(bias + columns, columns < D, 0.0)
    standard, _ = standardise(projected, columns < D, eps, D)
    normed = standard * tl.load(gain + columns, columns < D) + tl.load(shift + columns, columns < D)
    tl.store(out + tokens.to(tl.int64) * D + columns, normed, (tokens < count) & (columns < D))
