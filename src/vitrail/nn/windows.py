"""Attention inside regular or shifted windows (Liu et al., 2021).

The cyclic shift and the partition are applied to the tokens' indices, not to the tokens. One gather then puts the
tokens into windows, and one more puts them back on the grid.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.nn.attention import Attention
from vitrail.spec import SwinSpec

MASKED = SwinSpec.masked


class Layout(NamedTuple):
    """How a grid, padded to whole windows and numbered row by row, is cut up."""

    order: np.ndarray  # (M, w²): the token at each position of each window
    home: np.ndarray  # (H, W): the index, in `order` flattened, of each token that is not padding
    regions: np.ndarray  # (M, w²): tokens of a window attend to each other only where these are equal


def partition(grid: np.ndarray, window: int) -> np.ndarray:
    """(H, W) -> (M, w²)"""
    return grid.reshape(-1, window, grid.shape[1] // window, window).swapaxes(1, 2).reshape(-1, window * window)


def layout(height: int, width: int, window: int, shift: int) -> Layout:
    """Pad, shift cyclically, partition. An axis that fits in one window is not shifted."""
    rows = height + -height % window
    columns = width + -width % window
    up = shift if rows > window else 0
    left = shift if columns > window else 0
    numbers = np.arange(rows * columns).reshape(rows, columns)
    order = partition(np.roll(numbers, (-up, -left), axis=(0, 1)), window)
    home = order.ravel().argsort().reshape(rows, columns)[:height, :width]
    wrapped_rows = order // columns < up
    wrapped_columns = order % columns < left
    return Layout(order, home, regions=2 * wrapped_rows + wrapped_columns)


def relative_offsets(window: int) -> np.ndarray:
    """(w², w²): for each query and key of a window, the row of the bias table that holds their offset."""
    row, column = np.divmod(np.arange(window * window), window)
    return (row[:, None] - row + window - 1) * (2 * window - 1) + column[:, None] - column + window - 1


class WindowAttention(Attention):
    """Attention on a grid (B, H, W, D) of any size, inside windows, with a learned bias for each relative position."""

    def __init__(self, width: int, heads: int, window: int, shifted: bool, masked: float = MASKED) -> None:
        super().__init__(width, heads, bias_rows=(2 * window - 1) ** 2)
        self.window = window
        self.shift = window // 2 if shifted else 0
        self.masked = masked

    def forward(self, x: Tensor, *_: Any, **__: Any) -> Tensor:
        height, width, channels = (int(side) for side in x.shape[1:])
        order, home, regions = layout(height, width, self.window, self.shift)
        if order.size > height * width:
            x = F.pad(x, (0, 0, 0, -width % self.window, 0, -height % self.window))
        windows = self.gather(x.flatten(1, 2), order).view(-1, self.window**2, channels)
        windows = super().forward(windows, self.bias(regions, x.shape[0]))
        return self.gather(windows.reshape(-1, order.size, channels), home).view(-1, height, width, channels)

    def bias(self, regions: np.ndarray, batch: int) -> Tensor:
        """Relative position bias plus region mask: (B M, h, w², w²), or (1, h, w², w²) where nothing is masked."""
        tokens = self.window**2
        bias = self.gather(self.offset_biases().T, relative_offsets(self.window)).view(1, self.heads, tokens, tokens)
        if not self.shift:
            return bias
        region = torch.from_numpy(regions).to(bias.device)
        apart = region[:, None, :, None] != region[:, None, None, :]
        return (bias + apart.to(bias.dtype) * self.masked).repeat(batch, 1, 1, 1)

    def offset_biases(self) -> Tensor:
        """((2w - 1)², h)"""
        assert self.bias_table is not None
        return self.bias_table

    @staticmethod
    def gather(x: Tensor, indices: np.ndarray) -> Tensor:
        return x.index_select(1, torch.from_numpy(indices.ravel()).to(x.device))
