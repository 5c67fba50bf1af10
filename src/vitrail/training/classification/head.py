"""A fine-tune's closed-form head, fitted at several depths and poolings. Leave-one-out chooses among them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.nn import Backbone
from vitrail.nn.backbone import linear_head
from vitrail.nn.stems import image_size
from vitrail.spec import BackboneSpec, ViTSpec
from vitrail.training.classification.plan import Accuracies
from vitrail.training.job import Job
from vitrail.training.probe import HeadFitter, Ridge

log = logging.getLogger(__name__)

# The backbone changes only for a head that gets this share of the images, and this many, more right.
_MIN_GAIN = 0.01
_MIN_IMAGES_GAINED = 5


def other_readings(spec: BackboneSpec) -> list[BackboneSpec]:
    """Variants with the same weights whose vectors may suit the data better.

    Several depths together tell most photos apart better than the last alone. Textures are clearest early on.
    """
    if not isinstance(spec, ViTSpec) or spec.class_tokens != 1 or spec.depth < 4:
        return []
    both = replace(spec, pooling="class_and_mean")
    several_depths = replace(both, earlier_depths=(spec.depth // 2, 3 * spec.depth // 4))
    return [several_depths, replace(both, depth=spec.depth // 3)]


class Readings(nn.Module):
    """Gives the vectors of the backbone and of its `others` in one row, and its activations at half depth."""

    def __init__(self, backbone: Backbone, others: Sequence[BackboneSpec]) -> None:
        super().__init__()
        self.backbone = backbone
        self.variants = [backbone.spec, *others]

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        backbone = self.backbone
        middle = len(backbone.blocks) // 2
        if len(self.variants) == 1:
            size = image_size(images)
            x = backbone.run(backbone.stem(images), stop=middle, size=size)
            return backbone.embed_tokens(x, middle, size), x
        pooled_depths = [depth for variant in self.variants[1:] for depth in variant.pooled_depths]
        depths = sorted({middle, *pooled_depths})
        tokens = dict(zip(depths, backbone.intermediates(images, depths), strict=True))
        parts = [backbone.pool(tokens[depths[-1]])]
        for depth in pooled_depths:
            x = backbone.norm(tokens[depth])
            parts += [x[:, 0], x[:, backbone.spec.prefix :].mean(1)]
        return torch.cat(parts, dim=1), tokens[middle]

    def vectors_of(self, variant: BackboneSpec, rows: np.ndarray) -> np.ndarray:
        """The columns of one variant."""
        start = sum(earlier.features for earlier in self.variants[: self.variants.index(variant)])
        return rows[..., start : start + variant.features]


def fit_head(job: Job, readings: Readings, row_of: Mapping[Sample, np.ndarray]) -> Accuracies:
    """Turn the backbone into the variant that suits the samples best, and set its head."""
    backbone = readings.backbone
    fitter = HeadFitter(job, list(row_of))
    rows = np.stack(list(row_of.values()))
    original, *others = readings.variants
    fits = [fitter.set_head(backbone, readings.vectors_of(original, rows))]
    fits += [fitter.fit(readings.vectors_of(variant, rows)) for variant in others]
    chosen = job.decide("head", lambda: _choose(fits, len(rows)))
    head = fits[chosen]
    variant = readings.variants[chosen]
    is_cut = variant.pooled_depths[-1] < len(backbone.blocks)
    if chosen:
        log.info("The head does best on the tokens at depth %s.", ", ".join(map(str, variant.pooled_depths)))
        backbone.spec = variant
        del backbone.blocks[variant.pooled_depths[-1] :]
        backbone.head = linear_head(variant.features, len(head.bias))
        backbone.head.load_state_dict({"weight": head.weight, "bias": head.bias})
    fitter.report(head.accuracy)
    last_block = head if is_cut else fits[0]
    return Accuracies(*job.decide("accuracies", lambda: (head.accuracy, last_block.accuracy)))


def _choose(fits: Sequence[Ridge], images: int) -> int:
    """The index of the fit with the lowest loss, or 0 unless that one is also clearly more accurate than the first."""
    best = min(range(len(fits)), key=lambda index: fits[index].loss)
    gain = (fits[best].accuracy or 0) - (fits[0].accuracy or 0)
    return best if gain >= max(_MIN_GAIN, _MIN_IMAGES_GAINED / images) else 0
