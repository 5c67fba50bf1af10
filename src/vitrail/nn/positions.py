"""Learned positions, resized to whatever grid of patches arrives."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.spec import Size, ViTSpec


def waves(grid: Size, width: int) -> Tensor:
    """(H, W, D): the sines and cosines of the column, then of the row, at falling frequencies."""
    frequencies = 10_000 ** -torch.linspace(0, 1, math.ceil(width / 4) + 1)[:-1]
    axes = torch.meshgrid(torch.arange(grid[1]), torch.arange(grid[0]), indexing="xy")
    parts = [wave(axis[..., None] * frequencies) for axis in axes for wave in (torch.sin, torch.cos)]
    return torch.cat(parts, dim=-1)[..., :width].contiguous()


class Positions(nn.Module):
    """Adds one learned vector to each position of a grid (B, H, W, D)."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        self.resize = spec.position_resize
        self.table = nn.Parameter(waves(spec.grid, spec.width))  # sine waves tell neighbours apart from the start

    def forward(self, x: Tensor) -> Tensor:
        return x + self.at((int(x.shape[1]), int(x.shape[2])))

    def at(self, grid: Size) -> Tensor:
        """The table (H, W, D) for a grid of another size."""
        if grid == self.table.shape[:2]:
            return self.table
        resized = F.interpolate(
            self.table.permute(2, 0, 1)[None].float(),
            size=grid,
            mode="bicubic",
            antialias=self.resize == "bicubic_antialiased",
            align_corners=self.resize == "bicubic_aligned",
        )
        return resized[0].permute(1, 2, 0).to(self.table.dtype)
