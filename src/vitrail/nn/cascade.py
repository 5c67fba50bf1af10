"""A cheap pass for every image, and dearer ones for those that it is unsure of."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import Backbone, build_backbone
from vitrail.spec import ShortcutSpec


def margins(logits: Tensor, multi_label: bool) -> Tensor:
    """How clear each answer is, from 0 to 1: the lead of the best class, or of the closest yes-or-no decision."""
    if multi_label:
        return (2 * logits.float().sigmoid() - 1).abs().amin(1)
    best = logits.float().softmax(1).topk(2).values
    return best[:, 0] - best[:, 1]


def pool_block(backbone: Backbone, x: Tensor) -> Tensor:
    """Any block's output as one vector an image: the mean normalised patch, after the class token if there is one."""
    tokens = backbone.channels_last(x).flatten(1, -2)
    tokens = F.layer_norm(tokens, [int(tokens.shape[2])])
    prefix = backbone.spec.prefix
    mean = tokens[:, prefix:].mean(1)
    return torch.cat([tokens[:, 0], mean], dim=1) if prefix else mean


class KernelHead(nn.Module):
    """Kernel regression: each stored example adds to the logits, the more the nearer it is to the image's vector."""

    centre: Tensor
    scale: Tensor
    examples: Tensor

    def __init__(self, features: int, examples: int, classes: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.register_buffer("examples", torch.zeros(examples, features))
        self.head = nn.Linear(examples, classes)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.head(self.similarities(vectors))

    def standardise(self, vectors: Tensor) -> Tensor:
        return (vectors - self.centre) * self.scale

    def similarities(self, vectors: Tensor) -> Tensor:
        """The Gaussian kernel exp(-distance²) of each vector (B, D) with each example."""
        x = self.standardise(vectors)
        squared_lengths = x.square().sum(1, keepdim=True) + self.examples.square().sum(1)
        return torch.exp(2 * F.linear(x, self.examples) - squared_lengths)


class Shortcut(nn.Module):
    """A classifier that looks at a smaller picture. Gives the logits (B, K) and their margins (B,)."""

    def __init__(self, spec: ShortcutSpec, classes: int, multi_label: bool) -> None:
        super().__init__()
        self.spec = spec
        self.multi_label = multi_label
        self.backbone = build_backbone(spec.backbone, 0 if spec.head else classes)
        self.head = None
        if spec.head:
            del self.backbone.blocks[spec.head.depth :]
            widths = [stage.width for stage in spec.backbone.stages for _ in range(stage.depth)]
            features = widths[spec.head.depth - 1] * (2 if spec.backbone.prefix else 1)
            self.head = KernelHead(features, spec.head.examples, classes)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        images = self.view(images)
        if self.head:
            (x,) = self.backbone.intermediates(images, [len(self.backbone.blocks)])
            logits = self.head(pool_block(self.backbone, x))
        else:
            logits = self.backbone(images)
        return logits, margins(logits, self.multi_label)

    def view(self, images: Tensor) -> Tensor:
        """The centre of `images`, resized to this model's input."""
        spec = self.spec
        height, width = (int(side) for side in images.shape[2:])
        if (height, width) == spec.size and (spec.crop == 1 or spec.resize == "decoded"):
            return images
        if spec.resize == "bicubic":
            top, left = (round(side * (1 - spec.crop) / 2) for side in (height, width))
            return F.interpolate(images[:, :, top : height - top, left : width - left], spec.size, mode="bicubic")
        rows = _resize_matrix(height, spec.size[0], spec.crop, images.device)
        columns = _resize_matrix(width, spec.size[1], spec.crop, images.device)
        return rows @ (images @ columns.T)


class Cascade(nn.Module):
    """Which passes an image takes depends on that image alone, never on its batch."""

    def __init__(self, full: nn.Module, quick: Shortcut, medium: Shortcut | None = None) -> None:
        super().__init__()
        self.full = full
        self.quick = quick
        self.medium = medium

    def forward(self, images: Tensor) -> Tensor:
        return self._answer(images, [part for part in (self.quick, self.medium) if part])

    def embed(self, images: Tensor) -> Tensor:
        """Always the full pass, so that all vectors lie in one space."""
        return self.full.embed(images)  # type: ignore[operator]

    def _answer(self, images: Tensor, shortcuts: list[Shortcut]) -> Tensor:
        if not shortcuts:
            return self.full(images)
        first, *later = shortcuts
        logits, margin = first(images)
        unsure = margin < first.spec.margin
        if unsure.any():
            logits = logits.index_put((unsure,), self._answer(images[unsure], later).type_as(logits))
        return logits


def _resize_matrix(source: int, target: int, crop: float, device: torch.device) -> Tensor:
    """(target, source): the weights of an antialiased bicubic resize of the central `crop` of one axis.

    Runtimes multiply by a matrix several times faster than they interpolate.
    """
    step = source * crop / target
    centres = source * (1 - crop) / 2 + (torch.arange(target, device=device) + 0.5) * step
    distance = (torch.arange(source, device=device) + 0.5 - centres[:, None]).abs() / max(step, 1)
    near = 1.5 * distance**3 - 2.5 * distance**2 + 1  # the cubic of Keys (1981), which Pillow uses too
    far = -0.5 * distance**3 + 2.5 * distance**2 - 4 * distance + 2
    weights = torch.where(distance < 1, near, far) * (distance < 2)
    return weights / weights.sum(1, keepdim=True)
