"""Learning masks."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Dataset
from vitrail.data.masks import IGNORED
from vitrail.nn.pyramid import DenseModel
from vitrail.nn.segmenter import Segmenter
from vitrail.spec import SegmenterSpec, Size, Spec, parse_size
from vitrail.training.dense.losses import mask_losses
from vitrail.training.dense.plan import Plan
from vitrail.training.dense.start import started_from
from vitrail.training.dense.task import DenseTask
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.sizing import sizes_of, typical_size
from vitrail.training.task import Task

# Sides are those of a square with as many pixels.
_ENLARGEMENT = 1.3  # gives thin things more patches
_SMALL = 280  # a smaller picture is enlarged to this, or to twice its size
_LEAST = 168  # no picture is shrunk below this
_LARGEST_INPUT = 640  # a larger one is tiled
_TILE = 448
_CROP = (224, 224)
_VARIED = 1.5  # the ratio between the sides of large and small pictures from which they have no common scale


def create(job: Job) -> Task:
    job.options.refuse("teacher", "detector", task="a segmenter")
    source = job.source("dinov2_small")
    spec, backbone = backbone_of(source)
    plan, picture = Plan(job, spec.backbone), typical_size(job.dataset)
    if job.options.size is not None and (size := parse_size(job.options.size)):
        tile, scale, tiles = None, 1.0, 1
    else:
        scale = 1.0 if job.options.size else _scale(plan, picture)
        size, tiles = _tiling(plan, picture, scale)
        tile = None if tiles == 1 and not job.options.size and _varied(job.dataset) else size
    head = source.spec.head if isinstance(source.spec.head, SegmenterSpec) else SegmenterSpec()
    spec = Spec(
        backbone=spec.backbone,
        head=replace(head, tile=tile, scale=scale),
        preprocess=replace(spec.preprocess, size=size, fit="pad", crop_fraction=1.0, filter="bilinear"),
        labels=job.dataset.labels,
    )
    return Segment(plan, spec, started_from(source, spec, backbone), tiles)


class Segment(DenseTask):
    metric = "miou"
    model: Segmenter

    def __init__(self, plan: Plan, spec: Spec, module: DenseModel, tiles: int) -> None:
        super().__init__(plan, spec, module, _CROP, tiles)
        self.recipe = self.recipe_for(steps=3000, batch=8, rate=4e-3, checks=5, warmup=0.05)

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


def _scale(plan: Plan, picture: Size) -> float:
    def cost(scale: float) -> float:
        size, tiles = _tiling(plan, picture, scale)
        return tiles * plan.cost(size)

    side = math.sqrt(math.prod(picture))
    wanted = max(min(_SMALL / side, 2.0), min(_ENLARGEMENT, 0.95 * _LARGEST_INPUT / side), 1.0)
    return plan.scale(wanted, min(_LEAST / side, 1.0), cost)


def _tiling(plan: Plan, picture: Size, scale: float) -> tuple[Size, int]:
    """The input's size, and about how many inputs cover the picture."""
    whole = plan.rounded(picture, scale)
    if math.prod(whole) <= _LARGEST_INPUT**2:
        return whole, 1
    size = plan.rounded((min(whole[0], _TILE), min(whole[1], _TILE)))
    return size, math.ceil(1.5 * math.prod(whole) / math.prod(size))


def _varied(dataset: Dataset) -> bool:
    small, large = np.quantile(sizes_of(dataset).max(1), [0.1, 0.9])
    return large > _VARIED * small
