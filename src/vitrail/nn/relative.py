"""Positions that act inside attention: rotary (Su et al., 2021), or as a bias for each offset (Bao et al., 2022)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.spec import Size, ViTSpec
from vitrail.spec.backbones import RotarySpec


class RelativePositions:
    """What all blocks share in one forward pass, for the patches of a `grid`: all, or those `kept` (B, n)."""

    def __init__(self, spec: ViTSpec, grid: Size, kept: Tensor | None, device: torch.device) -> None:
        self.spec = spec
        self.grid = grid
        patches = torch.arange(grid[0] * grid[1], device=device)[None] if kept is None else kept
        rows = patches // grid[1]
        columns = patches % grid[1]
        if spec.rotary:
            head_width = spec.width // spec.heads
            angles = _angles(spec.rotary, rows, columns, grid, head_width)
            angles = F.pad(angles, (0, 0, spec.prefix, 0))[:, None]  # the prefix tokens do not turn
            self.cos = angles.cos()
            self.sin = angles.sin()
            self.quarter_turn = _quarter_turn(spec.rotary, head_width, device)
        if spec.relative_bias:
            self.table_rows = _table_rows(rows, columns, grid, spec.prefix)

    def rotate(self, x: Tensor) -> Tensor:
        """The queries or keys (B, h, N, d) of the first N tokens, each turned by its position."""
        if not self.spec.rotary:
            return x
        cos = self.cos[:, :, : x.shape[2]].to(x.dtype)
        sin = self.sin[:, :, : x.shape[2]].to(x.dtype)
        return x * cos + x @ self.quarter_turn.to(x.dtype) * sin

    def bias(self, table: Tensor, first: int | None) -> Tensor:
        """A block's `table` (rows, h) -> the bias (B or 1, h, N, N) of its logits, for all or the `first` queries."""
        by_head = resize_bias_table(table, self.spec.grid, self.grid).T
        rows = self.table_rows[:, :first]
        return by_head.index_select(1, rows.flatten()).unflatten(1, rows.shape).transpose(0, 1)


def resize_bias_table(table: Tensor, old: Size, new: Size) -> Tensor:
    """The table for the offsets in a `new` grid of patches. Its last three rows, for the prefix tokens, stay."""
    if old == new:
        return table
    square = table[:-3].T.unflatten(1, (2 * old[0] - 1, 2 * old[1] - 1))
    resized = F.interpolate(square[None], size=(2 * new[0] - 1, 2 * new[1] - 1), mode="bilinear")
    return torch.cat([resized[0].flatten(1).T, table[-3:]])


def _table_rows(rows: Tensor, columns: Tensor, grid: Size, prefix: int) -> Tensor:
    """(B, N, N): for each query and key, the row of a bias table that holds their offset."""
    down = rows[:, :, None] - rows[:, None] + grid[0] - 1
    across = columns[:, :, None] - columns[:, None] + grid[1] - 1
    offsets = (2 * grid[0] - 1) * (2 * grid[1] - 1)
    # The table has a row for each offset, and then one each for a prefix token as the query, as the key, and as both.
    of_patches = F.pad(down * (2 * grid[1] - 1) + across, (prefix, 0), value=offsets + 1)
    of_prefix = F.pad(torch.full_like(rows, offsets), (prefix, 0), value=offsets + 2)
    return torch.cat([of_prefix[:, None].expand(-1, prefix, -1), of_patches], dim=1)


def _angles(spec: RotarySpec, rows: Tensor, columns: Tensor, grid: Size, head_width: int) -> Tensor:
    """(B, n, d): for each patch and channel, the angle by which the channel's pair turns."""
    count = head_width // 4
    frequencies = spec.base ** (-torch.arange(count, device=rows.device) / count)
    by_axis = []
    for numbers, side in zip((rows, columns), grid, strict=True):
        span = spec.span or side  # the coordinates run from 0 to this, or around 0 if they are centred
        coordinates = (numbers.float() + spec.offset) * (span / side) - spec.centred * span / 2
        by_axis.append(coordinates[..., None] * frequencies)
    by_pair = torch.cat(by_axis[::-1] if spec.columns_first else by_axis, dim=-1)
    return torch.stack([by_pair, by_pair], dim=-1 if spec.interleaved else -2).flatten(-2)


def _quarter_turn(spec: RotarySpec, head_width: int, device: torch.device) -> Tensor:
    """The matrix (d, d) that takes each pair of channels (a, b) to (-b, a). A product is faster than slicing them."""
    channels = torch.arange(head_width, device=device)
    distance = 1 if spec.interleaved else head_width // 2
    is_first = channels // distance % 2 == 0
    first_to_second = ((channels[:, None] + distance == channels) & is_first[:, None]).float()
    return first_to_second - first_to_second.T
