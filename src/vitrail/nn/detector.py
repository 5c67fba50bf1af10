"""A dense detector after FCOS (Tian et al., 2019): each cell predicts class scores and distances to a box's edges."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vitrail.nn.pyramid import PyramidModel, convolution
from vitrail.spec import BackboneSpec, DetectorSpec

_PRIOR = 0.005  # every score starts here, so that the background does not swamp the first steps
_MAX_LOG_DISTANCE = 8.0  # distances are in cells


class Detector(PyramidModel):
    """Normalised images (B, 3, H, W) -> logits (B, N, K) for a sigmoid, and boxes (B, N, 4).

    As in DETR, a box is its centre, width and height, in fractions of the input. Duplicates are not yet suppressed.
    """

    def __init__(self, backbone: BackboneSpec, spec: DetectorSpec, classes: int) -> None:
        super().__init__(backbone, spec)
        width = spec.widths[-1]
        self.class_tower = convolution(width, width)
        self.box_tower = convolution(width, width)
        self.classify = nn.Linear(width, classes)
        self.locate = nn.Linear(width, 4)
        nn.init.constant_(self.classify.bias, math.log(_PRIOR))
        nn.init.normal_(self.locate.weight, std=0.01)
        nn.init.constant_(self.locate.bias, 1.0)

    def answer(self, images: Tensor, maps: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        logits, corners, _ = self.candidates(images, maps)
        start, end = corners.chunk(2, dim=-1)
        x, y, w, h = torch.cat([(start + end) / 2, end - start], dim=-1).unbind(-1)
        height, width = images.shape[2:]
        return logits, torch.stack([x / width, y / height, w / width, h / height], dim=-1)

    def candidates(self, images: Tensor, maps: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits (B, N, K), corners (B, N, 4) in pixels, and the centre (N, 2) of the cell that predicted each."""
        x = self.pyramid(self.padded(images), maps)[-1]
        logits = self.classify(self.class_tower(x).flatten(2).transpose(1, 2))
        log_distances = self.locate(self.box_tower(x).flatten(2).transpose(1, 2))
        distances = log_distances.float().clamp(max=_MAX_LOG_DISTANCE).exp()
        rows, columns = (torch.arange(side, device=x.device) + 0.5 for side in x.shape[2:])
        centres = torch.stack(torch.meshgrid(rows, columns, indexing="ij")[::-1], dim=-1).flatten(0, 1)
        corners = torch.cat([centres - distances[..., :2], centres + distances[..., 2:]], dim=-1)
        return logits, corners * self.pyramid.stride, centres * self.pyramid.stride
