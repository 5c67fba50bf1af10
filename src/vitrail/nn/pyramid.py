"""A feature pyramid (Lin et al., 2017) on any backbone, with a light convolutional branch that keeps the edges.

Its strides are powers of two. Beside a ViT whose patch is not, such as 14, the pixels are stretched to match.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import Backbone
from vitrail.nn.families import build_backbone
from vitrail.nn.vit import ViT
from vitrail.spec import BackboneSpec, ViTSpec
from vitrail.spec.dense import PyramidSpec

_STRIDES = (16, 8, 4, 2)
_DETAIL_WIDTHS = (64, 32, 16)  # at strides 8, 4 and 2, where the pyramid has no level to match


class DenseModel(nn.Module):
    """A backbone and a head on its maps. The two halves can be called apart, so that `features` can be kept."""

    def __init__(self, backbone: BackboneSpec) -> None:
        super().__init__()
        self.backbone = build_backbone(backbone)

    def forward(self, images: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        return self.answer(images, self.features(images))

    def embed(self, images: Tensor) -> Tensor:
        return self.backbone.embed(images)

    def features(self, images: Tensor) -> list[Tensor]:
        """All that the head needs of the backbone, as maps (B, C, H, W)."""
        raise NotImplementedError

    def answer(self, images: Tensor, maps: Sequence[Tensor]) -> Tensor | tuple[Tensor, Tensor]:
        raise NotImplementedError


class PyramidModel(DenseModel):
    """A head on a `Pyramid`. Images are padded to whole cells of the backbone's coarsest map."""

    def __init__(self, backbone: BackboneSpec, spec: PyramidSpec) -> None:
        super().__init__(backbone)
        self.cell, self.taps = cell_of(backbone), spec.taps
        self.pyramid = Pyramid(backbone, spec)

    def padded(self, images: Tensor) -> Tensor:
        return F.pad(images, (0, -images.shape[3] % self.cell, 0, -images.shape[2] % self.cell))

    def features(self, images: Tensor) -> list[Tensor]:
        return tap(self.backbone, self.padded(images), self.taps)


def cell_of(backbone: BackboneSpec) -> int:
    """The fewest pixels that are a whole number of places on every map, of the backbone and of the pyramid."""
    stride = backbone.pyramid[-1][0]
    return stride * max(_STRIDES[0] // _power_of_two(stride), 1)


def tap(backbone: Backbone, images: Tensor, count: int) -> list[Tensor]:
    """Normalised maps: one for each stage, or for a ViT a single one with `count` depths side by side."""
    if not isinstance(backbone, ViT):
        stages = zip(backbone.maps(images), backbone.spec.pyramid, strict=True)
        return [F.layer_norm(x.permute(0, 2, 3, 1), [width]).permute(0, 3, 1, 2) for x, (_, width) in stages]
    spec, x, tapped = backbone.spec, backbone.stem(images), []
    for depth, block in enumerate(backbone.blocks, 1):
        x = block(x)
        if depth in _depths(spec, count):
            tapped.append(backbone.norm(x[:, spec.prefix :]))
    return [torch.cat(tapped, -1).unflatten(1, (int(images.shape[2]) // spec.patch, -1)).permute(0, 3, 1, 2)]


class Pyramid(nn.Module):
    """Images and the backbone's maps -> maps from stride 16 down. Each adds the one above, the backbone and detail."""

    def __init__(self, backbone: BackboneSpec, spec: PyramidSpec) -> None:
        super().__init__()
        widths, sources = spec.widths, backbone.pyramid
        if isinstance(backbone, ViTSpec):
            sources = ((backbone.patch, backbone.width * len(_depths(backbone, spec.taps))),)
        self.stretch = _power_of_two(sources[0][0]), sources[0][0]
        self.stride = _STRIDES[len(widths) - 1] * self.stretch[1] / self.stretch[0]  # of the finest map, in pixels
        # Each map joins the level of the nearest stride. The last, which knows most, always joins the top.
        self.levels = [
            sum(_power_of_two(stride) < each for each in _STRIDES[: len(widths) - 1]) for stride, _ in sources
        ]
        self.levels[-1] = 0
        self.dropout = nn.Dropout2d(0.2)
        self.lateral = nn.ModuleList(
            convolution(channels, widths[level], 1, active=False)
            for (_, channels), level in zip(sources, self.levels, strict=True)
        )
        self.context = nn.ModuleList(convolution(widths[0], widths[0], dilation=each) for each in spec.dilations)
        detail = (3, *reversed((*widths[1:], *_DETAIL_WIDTHS[len(widths) - 1 :])))
        self.detail = nn.ModuleList(nn.Sequential(convolution(*pair, stride=2)) for pair in pairwise(detail))
        for stage, width in zip(self.detail[1:], detail[2:], strict=True):
            stage.add_module("1", convolution(width, width))
        self.enlarge = nn.ModuleList(
            nn.Sequential(nn.ConvTranspose2d(above, width, 2, stride=2, bias=False), nn.BatchNorm2d(width))
            for above, width in pairwise(widths)
        )
        self.blend = nn.ModuleList(convolution(width, width) for width in widths[1:])

    def forward(self, images: Tensor, maps: Sequence[Tensor]) -> list[Tensor]:
        wanted, actual = self.stretch
        x = images if wanted == actual else resize(images, [side * wanted // actual for side in images.shape[2:]])
        details: list[Tensor] = []
        for layer in self.detail:
            x = layer(x)
            details.insert(0, x)
        joining = [layer(self.dropout(x)) for layer, x in zip(self.lateral, maps, strict=True)]

        def from_backbone(level: int, size: Sequence[int]) -> list[Tensor]:
            return [resize(x, size) for x, at in zip(joining, self.levels, strict=True) if at == level]

        x, *others = from_backbone(0, [side // 2 for side in details[0].shape[2:]])
        x = sum(others, x)
        for layer in self.context:
            x = x + layer(x)
        pyramid = [x]
        for level, (enlarge, blend, detail) in enumerate(zip(self.enlarge, self.blend, details, strict=False), 1):
            x = enlarge(x)
            x = x + blend(sum(from_backbone(level, detail.shape[2:]), x + detail))
            pyramid.append(x)
        return pyramid


def convolution(
    inputs: int, width: int, kernel: int = 3, stride: int = 1, dilation: int = 1, active: bool = True
) -> nn.Module:
    """Convolution, batch norm and, if `active`, ReLU."""
    layer = nn.Conv2d(inputs, width, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(width), nn.ReLU(inplace=True) if active else nn.Identity())


def resize(x: Tensor, size: Sequence[int]) -> Tensor:
    return F.interpolate(x, tuple(size), mode="bilinear")


def _depths(spec: ViTSpec, count: int) -> set[int]:
    return {math.ceil(spec.depth * part / count) for part in range(1, count + 1)}


def _power_of_two(stride: int) -> int:
    return 1 << round(math.log2(stride))
