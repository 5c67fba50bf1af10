"""Learning masks."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from vitrail.data.masks import IGNORED
from vitrail.nn.segmenter import Segmenter
from vitrail.spec import BackboneSpec, SegmenterSpec, Size, Spec, parse_size
from vitrail.training.dense.learner import DenseLearner
from vitrail.training.dense.losses import mask_losses
from vitrail.training.dense.plan import Budget, DensePlan
from vitrail.training.dense.start import started_from
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Facts

# Sides are those of a square with as many pixels.
_ENLARGEMENT = 1.3  # gives thin things more patches
_SMALL = 280  # a smaller picture is enlarged to this, or to twice its size
_LEAST = 168  # no picture is shrunk below this
_LARGEST_INPUT = 640  # a larger one is tiled
_TILE = 448
_CROP = (224, 224)
_VARIED = 1.5  # the ratio between the sides of large and small pictures from which they have no common scale


def create(job: Job) -> Learner:
    job.options.refuse("teacher", "detector", task="a segmenter")
    source = job.source("dinov2_small")
    spec, backbone = backbone_of(source)
    plan = job.adopt(plan_segmenter(job.facts(), spec.backbone))
    head = source.spec.head if isinstance(source.spec.head, SegmenterSpec) else SegmenterSpec()
    spec = Spec(
        backbone=spec.backbone,
        head=replace(head, tile=plan.size if plan.tiled else None, scale=plan.scale),
        preprocess=replace(spec.preprocess, size=plan.size, fit="pad", crop_fraction=1.0, filter="bilinear"),
        labels=job.dataset.labels,
    )
    return Segment(job, spec, started_from(source, spec, backbone), plan)


def plan_segmenter(facts: Facts, backbone: BackboneSpec) -> DensePlan:
    budget = Budget(facts, backbone)
    asked = facts.options.size
    scale = 1.0 if asked else _scale(budget, facts.typical_size)
    size, tiles = _tiling(budget, facts.typical_size, scale)
    small, large = np.quantile(facts.image_sizes.max(1), [0.1, 0.9])
    tiled = tiles > 1 or bool(asked) or bool(large <= _VARIED * small)
    if asked and (fixed_size := parse_size(asked)):
        size = fixed_size
        tiles = 1
        tiled = False
    plan = budget.plan(size, crop=_CROP, tiles=tiles, steps=3000, batch=8, rate=4e-3)
    return replace(plan, scale=scale, tiled=tiled, validations=5, warmup=0.05)


class Segment(DenseLearner):
    metric = "miou"
    model: Segmenter

    def focus(self, view: View, random: np.random.Generator) -> np.ndarray:
        """Half of the crops are centred on a class that is drawn evenly, however few its pixels."""
        assert view.mask is not None
        coarse = view.mask[::4, ::4]
        present = np.flatnonzero(np.bincount(coarse.ravel())[:IGNORED])
        if random.random() < 0.5 or not len(present):
            return super().focus(view, random)
        return 4 * random.choice(np.argwhere(coarse == random.choice(present)))

    def target(self, view: View) -> Tensor:
        return torch.from_numpy(np.array(view.mask, np.float32))

    def mirrored(self, targets: Tensor, width: int) -> Tensor:
        return targets.flip(2)

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        return mask_losses(self.model.logits(images, maps), targets)


def _scale(budget: Budget, picture: Size) -> float:
    def cost(scale: float) -> float:
        size, tiles = _tiling(budget, picture, scale)
        return tiles * budget.cost(size)

    side = math.sqrt(math.prod(picture))
    wanted = max(min(_SMALL / side, 2.0), min(_ENLARGEMENT, 0.95 * _LARGEST_INPUT / side), 1.0)
    return budget.scale(wanted, min(_LEAST / side, 1.0), cost)


def _tiling(budget: Budget, picture: Size, scale: float) -> tuple[Size, int]:
    """The input's size, and about how many inputs cover the picture."""
    whole = budget.rounded(picture, scale)
    if math.prod(whole) <= _LARGEST_INPUT**2:
        return whole, 1
    size = budget.rounded((min(whole[0], _TILE), min(whole[1], _TILE)))
    return size, math.ceil(1.5 * math.prod(whole) / math.prod(size))
