"""The Swin Transformer (Liu et al., 2021) and Swin V2. Tokens stay on their grid, (B, H, W, D), in every block."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import Backbone, linear_head
from vitrail.nn.block import Block, initialise
from vitrail.nn.cosine import CosineWindowAttention
from vitrail.nn.stems import PatchStem
from vitrail.nn.windows import WindowAttention
from vitrail.spec import SwinSpec


class SwinStem(nn.Module):
    def __init__(self, spec: SwinSpec) -> None:
        super().__init__()
        self.patches = PatchStem(spec.width, spec.patch, channels=spec.channels)
        self.norm = nn.LayerNorm(spec.width, spec.eps)

    def forward(self, images: Tensor) -> Tensor:
        return self.norm(self.patches(images))


class PatchMerging(nn.Module):
    """Each 2x2 group of tokens becomes one of twice the width."""

    def __init__(self, width: int, eps: float, post_norm: bool = False) -> None:
        super().__init__()
        self.post_norm = post_norm
        self.norm = nn.LayerNorm((2 if post_norm else 4) * width, eps)
        self.reduction = nn.Linear(4 * width, 2 * width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        height, width, channels = (int(side) for side in x.shape[1:])
        if height % 2 or width % 2:
            x = F.pad(x, (0, 0, 0, width % 2, 0, height % 2))
        groups = x.reshape(-1, math.ceil(height / 2), 2, math.ceil(width / 2), 2, channels)
        groups = groups.permute(0, 1, 3, 4, 2, 5).flatten(3)  # each group is read column by column
        return self.norm(self.reduction(groups)) if self.post_norm else self.reduction(self.norm(groups))


class Swin(Backbone, spec=SwinSpec):
    """Stages of blocks whose windows are regular and shifted in turn. `blocks` holds the mergings between them too."""

    spec: SwinSpec

    def __init__(self, spec: SwinSpec = SwinSpec(), classes: int = 1000) -> None:
        super().__init__()
        self.spec = spec
        self.stem = SwinStem(spec)
        self.blocks = nn.ModuleList()
        for stage, depth in enumerate(spec.depths):
            if stage:
                self.blocks.append(PatchMerging(spec.stages[stage - 1].width, spec.eps, spec.post_norm))
            for index in range(depth):
                self.blocks.append(Block(_attention(spec, stage, shifted=index % 2 == 1), spec.block))
        self.norm = nn.LayerNorm(spec.features, spec.eps)
        self.head = linear_head(spec.features, classes)
        initialise(self)

    def weights_for(self, variant: SwinSpec) -> dict[str, Tensor]:
        weights = super().weights_for(variant)
        windows = []  # for each entry of `blocks`
        for stage, window in zip(variant.stages, variant.windows, strict=True):
            windows += [window] * stage.depth
        for index, window in enumerate(windows):
            name = f"blocks.{index}.attention.bias_table"
            if name in weights:
                weights[name] = _resize_bias_table(weights[name], window)
        return weights


def _attention(spec: SwinSpec, stage: int, shifted: bool) -> WindowAttention:
    arguments = (spec.stages[stage].width, spec.heads[stage], spec.windows[stage], shifted, spec.masked)
    if spec.cosine_attention:
        return CosineWindowAttention(*arguments, bias_window=(spec.bias_windows or spec.windows)[stage])
    return WindowAttention(*arguments)


def _resize_bias_table(table: Tensor, window: int) -> Tensor:
    """The position biases for another window. An offset that `table` lacks gets the bias of the nearest one."""
    side = math.isqrt(len(table))
    offsets = torch.arange(1 - window, window, device=table.device)
    indices = (side // 2 + offsets).clamp(0, side - 1)
    return table.unflatten(0, (side, side))[indices][:, indices].flatten(0, 1)
