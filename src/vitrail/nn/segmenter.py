"""Semantic segmentation: the sum of class logits from a pyramid's coarsest map and from its finest."""

from collections.abc import Sequence

from torch import Tensor, nn

from vitrail.nn.pyramid import PyramidModel, resize
from vitrail.spec import BackboneSpec, SegmenterSpec


class Segmenter(PyramidModel):
    """Normalised images (B, 3, H, W) -> logits (B, K, H, W)."""

    def __init__(self, backbone: BackboneSpec, spec: SegmenterSpec, classes: int) -> None:
        super().__init__(backbone, spec)
        self.classify = nn.ModuleList(nn.Conv2d(width, classes, 1) for width in (spec.widths[0], spec.widths[-1]))

    def answer(self, images: Tensor, maps: Sequence[Tensor]) -> Tensor:
        logits = resize(self.logits(images, maps), self.padded(images).shape[2:])
        return logits[:, :, : images.shape[2], : images.shape[3]]

    def logits(self, images: Tensor, maps: Sequence[Tensor]) -> Tensor:
        """The logits at the stride of the finest map, where the loss is computed."""
        top, *_, finest = self.pyramid(self.padded(images), maps)
        return resize(self.classify[0](top), finest.shape[2:]) + self.classify[1](finest)
