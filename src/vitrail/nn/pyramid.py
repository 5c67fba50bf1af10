"""A feature pyramid (Lin et al., 2017) on any backbone, with a light convolutional branch that keeps the edges.

Its strides are powers of two. If the backbone's are not, as with patches of 14, the branch resizes the image to match.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import build_backbone
from vitrail.spec import BackboneSpec
from vitrail.spec.dense import PyramidSpec

_STRIDES = (16, 8, 4, 2)
_DETAIL_WIDTHS = (64, 32, 16)  # at strides 8, 4 and 2, where the pyramid has no level to match


class DenseModel(nn.Module):
    """A backbone and a head on its maps. `features` and `answer` are separate so that training can cache the first."""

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
        """The head's output, given the `features` of `images`."""
        raise NotImplementedError


class PyramidModel(DenseModel):
    """A head on a `Pyramid`. Images are padded to whole cells of the backbone's coarsest map."""

    def __init__(self, backbone: BackboneSpec, spec: PyramidSpec) -> None:
        super().__init__(backbone)
        self.cell = cell_of(backbone)
        self.taps = spec.taps
        self.pyramid = Pyramid(backbone, spec)

    def padded(self, images: Tensor) -> Tensor:
        return F.pad(images, (0, -images.shape[3] % self.cell, 0, -images.shape[2] % self.cell))

    def features(self, images: Tensor) -> list[Tensor]:
        return self.backbone.dense_maps(self.padded(images), self.taps)


def cell_of(backbone: BackboneSpec) -> int:
    """The smallest number of pixels that every stride of the backbone and of the pyramid divides."""
    stride = backbone.stages[-1].stride
    return stride * max(_STRIDES[0] // _power_of_two(stride), 1)


class Pyramid(nn.Module):
    """Makes maps from stride 16 down. Each sums the level above, the backbone's maps and the branch."""

    def __init__(self, backbone: BackboneSpec, spec: PyramidSpec) -> None:
        super().__init__()
        widths = spec.widths
        sources = backbone.dense_inputs(spec.taps)
        self.patch = backbone.stride
        self.stride = _STRIDES[len(widths) - 1] * self.patch / _power_of_two(self.patch)  # of the finest map, in pixels
        # Each of the backbone's maps joins the level with the nearest stride, but the deepest always joins the top.
        coarser = _STRIDES[: len(widths) - 1]
        self.levels = [sum(_power_of_two(stride) < each for each in coarser) for stride, _ in sources]
        self.levels[-1] = 0
        self.dropout = nn.Dropout2d(0.2)
        self.lateral = nn.ModuleList(
            convolution(channels, widths[level], 1, relu=False)
            for (_, channels), level in zip(sources, self.levels, strict=True)
        )
        self.context = nn.ModuleList(convolution(widths[0], widths[0], dilation=each) for each in spec.dilations)
        detail = (backbone.channels, *reversed((*widths[1:], *_DETAIL_WIDTHS[len(widths) - 1 :])))
        self.detail = nn.ModuleList(nn.Sequential(convolution(*pair, stride=2)) for pair in pairwise(detail))
        for stage, width in zip(self.detail[1:], detail[2:], strict=True):
            stage.add_module("1", convolution(width, width))
        self.enlarge = nn.ModuleList(
            nn.Sequential(nn.ConvTranspose2d(above, width, 2, stride=2, bias=False), nn.BatchNorm2d(width))
            for above, width in pairwise(widths)
        )
        self.blend = nn.ModuleList(convolution(width, width) for width in widths[1:])

    def forward(self, images: Tensor, maps: Sequence[Tensor]) -> list[Tensor]:
        x = images
        if (rounded := _power_of_two(self.patch)) != self.patch:
            x = resize(images, [side * rounded // self.patch for side in images.shape[2:]])
        details: list[Tensor] = []
        for layer in self.detail:
            x = layer(x)
            details.insert(0, x)
        laterals = [layer(self.dropout(x)) for layer, x in zip(self.lateral, maps, strict=True)]

        def from_backbone(level: int, size: Sequence[int]) -> list[Tensor]:
            return [resize(x, size) for x, at in zip(laterals, self.levels, strict=True) if at == level]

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
    inputs: int, width: int, kernel: int = 3, stride: int = 1, dilation: int = 1, relu: bool = True
) -> nn.Module:
    """Convolution, batch norm and, if `relu`, ReLU."""
    layer = nn.Conv2d(inputs, width, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(width), nn.ReLU(inplace=True) if relu else nn.Identity())


def resize(x: Tensor, size: Sequence[int]) -> Tensor:
    return F.interpolate(x, tuple(size), mode="bilinear")


def _power_of_two(stride: int) -> int:
    return 1 << round(math.log2(stride))
