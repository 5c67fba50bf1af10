"""Learning masks."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Dataset
from vitrail.data.masks import IGNORED
from vitrail.errors import UnreadableImage
from vitrail.nn.segmenter import Segmenter
from vitrail.spec import BackboneSpec, SegmenterSpec, Size, parse_size
from vitrail.training.dense.learner import DenseLearner
from vitrail.training.dense.losses import mask_losses
from vitrail.training.dense.plan import LARGE_PICTURE, Budget, DensePlan, count_tiles, have_varied_sizes
from vitrail.training.dense.start import planned_spec, started_from
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Facts
from vitrail.training.sampling import some_of

# Sides are those of a square with as many pixels.
_ENLARGEMENT = 1.3  # gives thin things more patches
_SMALL = 280  # a smaller picture is enlarged to this, or to twice its size
_MIN_SIDE = 168  # no picture is shrunk below this
_LARGEST_INPUT = 640  # a larger one is tiled
_CROP = (224, 224)
_THIN_REGION = 12  # the width, in pixels of the input, that the thinnest class of a large picture should have
_MASKS_MEASURED = 8
_PIXELS_MEASURED = 1 << 20  # of each, along each axis


def create(job: Job) -> Learner:
    job.options.refuse("teacher", "detector", task="a segmenter")
    source = job.source("dinov2_small")
    spec, backbone = backbone_of(source)
    facts = job.facts()
    is_large = math.prod(facts.typical_size) > LARGE_PICTURE**2
    # A resumed run has its scale already, unless it is of format 1, which chose it without the masks.
    thinnest = _thinnest(job.dataset) if is_large and not (job.is_resumed and "plan" in job.decisions) else None
    plan = job.adopt(plan_segmenter(facts, spec.backbone, thinnest))
    head = source.spec.head if isinstance(source.spec.head, SegmenterSpec) else SegmenterSpec()
    spec = planned_spec(spec, head, plan, facts)
    return Segment(job, spec, started_from(source, spec, backbone), plan)


def plan_segmenter(facts: Facts, backbone: BackboneSpec, thinnest: float | None = None) -> DensePlan:
    """`thinnest` is the result of `_thinnest`, for large pictures."""
    budget = Budget(facts, backbone)
    asked = facts.options.size
    scale = 1.0 if asked else _scale(budget, facts.typical_size, thinnest)
    size, tiles = _tiling(budget, facts.typical_size, scale)
    tiled = tiles > 1 or bool(asked) or not have_varied_sizes(facts)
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


def _thinnest(dataset: Dataset) -> float | None:
    """The width in pixels of the thinnest class: the mean length of its runs along rows and columns."""
    areas = np.zeros(256)
    runs = np.zeros(256)
    for sample in some_of(dataset.train, _MASKS_MEASURED):
        with suppress(UnreadableImage):
            mask = dataset.read_mask(sample)
            step = max(mask.size // _PIXELS_MEASURED, 1)
            for lines in (mask[::step], mask.T[::step]):
                run_starts = np.pad(lines[:, 1:] != lines[:, :-1], [(0, 0), (1, 0)], constant_values=True)
                areas += np.bincount(lines.ravel(), minlength=256)
                runs += np.bincount(lines[run_starts], minlength=256)
    present = np.flatnonzero(areas[:IGNORED])
    return float((areas[present] / runs[present]).min()) if len(present) else None


def _scale(budget: Budget, picture: Size, thinnest: float | None) -> float:
    def cost(scale: float) -> float:
        size, tiles = _tiling(budget, picture, scale)
        return tiles * budget.cost(size)

    side = math.sqrt(math.prod(picture))
    largest_whole = 0.95 * _LARGEST_INPUT / side
    wanted = max(min(_SMALL / side, 2.0), min(_ENLARGEMENT, largest_whole), 1.0)
    if thinnest:
        wanted = max(min(_THIN_REGION / thinnest, 1.0), largest_whole)
        if wanted * side > LARGE_PICTURE:
            return budget.scale_for_tiles(wanted, wanted / 2)
    return budget.scale(wanted, min(_MIN_SIDE / side, 1.0), cost)


def _tiling(budget: Budget, picture: Size, scale: float) -> tuple[Size, int]:
    """The input's size, and how many inputs cover the picture."""
    whole = budget.rounded(picture, scale)
    if math.prod(whole) <= _LARGEST_INPUT**2:
        return whole, 1
    size = budget.tile(picture, scale)
    return size, count_tiles(picture, scale, size)
