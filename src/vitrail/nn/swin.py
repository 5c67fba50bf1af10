"""The Swin Transformer (Liu et al., 2021). Tokens stay on their grid, (B, H, W, D), from the stem to the pooling."""

from collections import OrderedDict

import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import Backbone, linear_head
from vitrail.nn.block import Block, initialise
from vitrail.nn.stems import PatchStem
from vitrail.nn.windows import WindowAttention
from vitrail.spec import SwinSpec


class PatchMerging(nn.Module):
    """Each 2x2 group of tokens becomes one of twice the width."""

    def __init__(self, width: int, eps: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(4 * width, eps)
        self.reduction = nn.Linear(4 * width, 2 * width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        height, width, channels = (int(side) for side in x.shape[1:])
        if height % 2 or width % 2:
            x = F.pad(x, (0, 0, 0, width % 2, 0, height % 2))
        rows, columns = (height + 1) // 2, (width + 1) // 2
        groups = x.reshape(-1, rows, 2, columns, 2, channels).permute(0, 1, 3, 4, 2, 5)  # each group column by column
        return self.reduction(self.norm(groups.flatten(3)))


class Swin(Backbone):
    """Stages of blocks whose windows are regular and shifted in turn. `blocks` holds the mergings between them too."""

    spec: SwinSpec

    def __init__(self, spec: SwinSpec = SwinSpec(), classes: int = 1000) -> None:
        super().__init__()
        self.spec = spec
        patches, norm = PatchStem(spec.width, spec.patch), nn.LayerNorm(spec.width, spec.eps)
        self.stem = nn.Sequential(OrderedDict(patches=patches, norm=norm))
        self.blocks = nn.ModuleList()
        for stage, (depth, heads, window) in enumerate(zip(spec.depths, spec.heads, spec.windows, strict=True)):
            width = spec.width << stage
            if stage:
                self.blocks.append(PatchMerging(width // 2, spec.eps))
            for index in range(depth):
                attention = WindowAttention(width, heads, window, shifted=index % 2 == 1)
                self.blocks.append(Block(attention, spec.mlp_ratio, spec.eps))
        self.norm = nn.LayerNorm(spec.features, spec.eps)
        self.head = linear_head(spec.features, classes)
        initialise(self)

    def pool(self, x: Tensor) -> Tensor:
        return self.norm(x).mean((1, 2))

    def maps(self, images: Tensor) -> list[Tensor]:
        x, grids = self.stem(images), []
        for block in self.blocks:
            if isinstance(block, PatchMerging):
                grids.append(x)
            x = block(x)
        return [grid.permute(0, 3, 1, 2) for grid in [*grids, self.norm(x)]]
