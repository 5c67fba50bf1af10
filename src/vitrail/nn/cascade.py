"""A cheap pass for every image, and the full one for those that it is unsure of."""

import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import build_backbone
from vitrail.spec import ShortcutSpec


def margins(logits: Tensor, multi_label: bool) -> Tensor:
    """How clear each answer is, from 0 to 1: the lead of the best class, or of the closest yes-or-no decision."""
    if multi_label:
        return (2 * logits.float().sigmoid() - 1).abs().amin(1)
    best = logits.float().softmax(1).topk(2).values
    return best[:, 0] - best[:, 1]


class Shortcut(nn.Module):
    """A classifier that looks at a smaller picture. Gives the logits (B, K) and their margins (B,)."""

    def __init__(self, spec: ShortcutSpec, classes: int, multi_label: bool) -> None:
        super().__init__()
        self.spec = spec
        self.multi_label = multi_label
        self.backbone = build_backbone(spec.backbone, classes)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.backbone(self.view(images))
        return logits, margins(logits, self.multi_label)

    def view(self, images: Tensor) -> Tensor:
        """The centre of `images`, resized to this model's input."""
        height, width = (int(side) for side in images.shape[2:])
        top, left = (round(side * (1 - self.spec.crop) / 2) for side in (height, width))
        centre = images[:, :, top : height - top, left : width - left]
        if (height - 2 * top, width - 2 * left) == self.spec.size:
            return centre
        return F.interpolate(centre, self.spec.size, mode="bicubic")


class Cascade(nn.Module):
    """Whether an image takes the full pass depends on that image alone, never on its batch."""

    def __init__(self, full: nn.Module, quick: Shortcut) -> None:
        super().__init__()
        self.full = full
        self.quick = quick
        self.margin = quick.spec.margin

    def forward(self, images: Tensor) -> Tensor:
        logits, margin = self.quick(images)
        unsure = (margin < self.margin).nonzero()[:, 0]
        if len(unsure) > 0:
            again = self.full(images.index_select(0, unsure)).type_as(logits)
            logits = logits.scatter(0, unsure[:, None].expand_as(again), again)
        return logits

    def embed(self, images: Tensor) -> Tensor:
        """Always the full pass, so that all vectors lie in one space."""
        return self.full.embed(images)  # type: ignore[operator]
