"""Learned positions, resized to whatever grid of patches arrives."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.spec import Size, ViTSpec


class Positions(nn.Module):
    """Adds one learned vector to each place of a grid (B, H, W, D)."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        self.resize = spec.position_resize
        self.table = nn.Parameter(torch.empty(*spec.grid, spec.width).normal_(std=0.02))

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
