"""A dense detector after FCOS (Tian et al., 2019): each place scores the classes and measures the way to four edges."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vitrail.nn.pyramid import PyramidModel, convolution
from vitrail.spec import BackboneSpec, DetectorSpec

_PRIOR = 0.005  # every score starts here, so that the background does not swamp the first steps
_LONGEST = 8.0  # the logarithm of a distance, in places


class Detector(PyramidModel):
    """Normalised images (B, 3, H, W) -> logits (B, N, K) for a sigmoid, and boxes (B, N, 4).

    As in DETR, a box is its centre, width and height, in fractions of the input. Duplicates are not yet suppressed.
    """

    def __init__(self, backbone: BackboneSpec, spec: DetectorSpec, classes: int) -> None:
        super().__init__(backbone, spec)
        width = spec.widths[-1]
        self.class_tower, self.box_tower = convolution(width, width), convolution(width, width)
        self.classify, self.locate = nn.Linear(width, classes), nn.Linear(width, 4)
        nn.init.constant_(self.classify.bias, math.log(_PRIOR))
        nn.init.normal_(self.locate.weight, std=0.01)
        nn.init.constant_(self.locate.bias, 1.0)

    def answer(self, images: Tensor, maps: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        logits, corners, _ = self.candidates(images, maps)
        start, end = corners.chunk(2, dim=-1)
        boxes = torch.cat([(start + end) / 2, end - start], dim=-1)
        return logits, torch.stack([side / images.shape[3 - at % 2] for at, side in enumerate(boxes.unbind(-1))], -1)

    def candidates(self, images: Tensor, maps: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits (B, N, K), corners (B, N, 4) in pixels, and the places (N, 2) that they are measured from."""
        x = self.pyramid(self.padded(images), maps)[-1]
        logits = self.classify(self.class_tower(x).flatten(2).transpose(1, 2))
        reach = self.locate(self.box_tower(x).flatten(2).transpose(1, 2)).float().clamp(max=_LONGEST).exp()
        rows, columns = (torch.arange(side, device=x.device) + 0.5 for side in x.shape[2:])
        places = torch.stack(torch.meshgrid(rows, columns, indexing="ij")[::-1], dim=-1).flatten(0, 1)
        corners = torch.cat([places - reach[..., :2], places + reach[..., 2:]], dim=-1)
        return logits, corners * self.pyramid.stride, places * self.pyramid.stride
