"""Learning boxes, with a dense head or with DETR."""

import logging
import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Dataset
from vitrail.data.decode import image_size
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.scale import dense_head
from vitrail.nn.detector import Detector
from vitrail.nn.detr import DETR
from vitrail.results.detection import Detection
from vitrail.results.examples import draw_true_and_found
from vitrail.spec import BackboneSpec, DetectorSpec, DETRSpec, Size, Spec, parse_size
from vitrail.training.dense.learner import DenseLearner
from vitrail.training.dense.losses import dense_losses, set_losses
from vitrail.training.dense.plan import LARGE_PICTURE, Budget, DensePlan, count_tiles, have_varied_sizes
from vitrail.training.dense.start import planned_spec, started_from
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Facts

log = logging.getLogger(__name__)

_SMALL_BOX = 23  # the side, in pixels of the input, that the small boxes of every class should have
_SIDES = {DetectorSpec: (252, 896), DETRSpec: (512, 896)}  # of squares with the pixels of the usual inputs
_MIN_SIDE = 168  # no picture is shrunk below this
_CROP = 448
_TOO_SMALL = 0.7  # a large picture is tiled if one input would leave its small boxes less than this share of their side
_MIN_TO_TILE = 640  # the side of the resized picture
_CLEARLY_MORE_ALIKE = 0.6  # a ratio of variances


def create(job: Job) -> Learner:
    options = job.options
    options.refuse("teacher", task="a detector")
    source = job.source("detr_resnet50" if options.detector == "detr" else "dinov2_small")
    spec, backbone = backbone_of(source)
    head = source.spec.head
    if options.detector == "dense" or not (isinstance(head, DETRSpec) or options.detector == "detr"):
        head = head if isinstance(head, DetectorSpec) else DetectorSpec()
    elif not isinstance(head, DETRSpec):
        head = _new_detr(spec, job.dataset)
    facts = job.facts()
    earlier = job.decisions.get("plan", {})
    if "size" in earlier and "scale" not in earlier:  # a run of format 1 goes on with whole pictures
        facts = replace(facts, options=replace(options, size="{}x{}".format(*earlier["size"])))
    sides, share_a_scale = _box_sides(job.dataset, facts.typical_size)
    has_head = type(head) is type(source.spec.head)
    plan = job.adopt(plan_detector(facts, spec.backbone, head, sides, has_head and not options.scratch, share_a_scale))
    spec = planned_spec(spec, replace(head, threshold=type(head).threshold), plan, facts)
    model = started_from(source, spec, backbone)
    if not isinstance(model, Detector):
        return DetectSets(job, spec, model, plan)
    if not has_head:  # a new head starts with boxes of the usual size
        side = np.median(np.concatenate(sides)) * _side(facts.typical_size) * dense_head(spec).scale
        torch.nn.init.constant_(model.locate.bias, math.log(side / 2 / model.pyramid.stride))
    return DetectDensely(job, spec, model, plan)


def plan_detector(
    facts: Facts,
    backbone: BackboneSpec,
    head: DetectorSpec | DETRSpec,
    sides: list[np.ndarray],
    is_pretrained: bool,
    share_a_scale: bool = False,
) -> DensePlan:
    """`_box_sides` gives `sides` and `share_a_scale`. `is_pretrained` tells whether the head was trained before."""
    budget = Budget(facts, backbone)
    picture = facts.typical_size
    size, scale = _size_and_scale(budget, sides, *_SIDES[type(head)])
    tiles = count_tiles(picture, scale, size)
    is_fixed = facts.options.size is not None and parse_size(facts.options.size) is not None
    tiled = not is_fixed and (share_a_scale or (tiles > 1 and not have_varied_sizes(facts)))
    if tiled:
        tiles = count_tiles(facts.image_sizes, scale, size)
    if isinstance(head, DETRSpec):
        rate = 1e-4 if is_pretrained else 0.1 / head.width
        plan = budget.plan(size, crop=None, steps=800, batch=4, rate=rate, backbone_rate=rate / 10, tiles=tiles)
        plan = replace(plan, clip=0.1, validate_first=is_pretrained)
    else:
        large_box = np.quantile(np.concatenate(sides), 0.98) * _side(picture) * scale
        crop = max(_CROP, round(3 * large_box))
        plan = budget.plan(size, crop=(crop, crop), steps=2000, batch=4, rate=2e-3, tiles=tiles)
        plan = replace(plan, clip=10.0, average=True)
    return replace(plan, scale=scale, tiled=tiled, validations=6)


class Detect(DenseLearner):
    metric = "map"

    def finish(self, figures: Mapping[str, Any]) -> None:
        super().finish(figures)
        if threshold := figures.get("_best_f1", {}).get("threshold"):
            self._change_head(threshold=threshold)
            log.info("The default threshold is %.2f, which has the best F1 on the validation images.", threshold)

    def illustrate(self, folder: Path, figures: Mapping[str, Any]) -> None:
        """The validation images with the most mistakes."""
        samples = [sample for sample in self.dataset.val if str(sample.path) not in figures.get("unreadable", ())]
        mistakes = figures.get("_best_f1", {}).get("mistakes", [0] * len(samples))
        count = self.examples if self.job.clock.left_at_most() > 0 else 1
        ranked = sorted(zip(samples, mistakes, strict=False), key=lambda pair: -pair[1])
        worst = [sample for sample, _ in ranked[:count]]
        results = self.runner(shared=False).predict([sample.path for sample in worst])
        if answers := [pair for pair in zip(worst, results, strict=True) if isinstance(pair[1], Detection)]:
            draw_true_and_found(answers, folder / "examples.png", self.spec.preprocess)  # type: ignore[arg-type]

    def target(self, view: View) -> Tensor:
        assert view.boxes is not None
        return torch.from_numpy(np.column_stack([view.boxes.xyxy, view.boxes.classes, view.boxes.crowd])).float()

    def mirrored(self, targets: Tensor, width: int) -> Tensor:
        left, top, right, *others = targets.unbind(-1)
        return torch.stack([width - right, top, width - left, *others], dim=-1)


class DetectDensely(Detect):
    model: Detector

    def focus(self, view: View, random: np.random.Generator) -> np.ndarray:
        """Half of the crops are near a box, so that few and small objects are seen often enough."""
        if not view.boxes or random.random() < 0.5:
            return super().focus(view, random)
        left, top, right, bottom = random.choice(view.boxes.xyxy)
        return np.array([top + bottom, left + right]) / 2 + random.uniform(-0.25, 0.25, 2) * self.plan.crop

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        return dense_losses(*self.model.candidates(images, maps), targets, self.model.pyramid.stride)


class DetectSets(Detect):
    model: DETR

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        height, width = self.plan.size
        truth = targets / targets.new_tensor([width, height, width, height, 1, 1])
        layers = [set_losses(*self.model.read(queries), truth) for queries in self.model.decode(maps[0])]
        return {name: torch.stack([losses[name] for losses in layers]).mean() for name in layers[0]}


def _new_detr(spec: Spec, dataset: Dataset) -> DETRSpec:
    """A shallow transformer, which learns sooner, with queries to spare in the most crowded image."""
    width = 256 if spec.backbone.features >= 256 else 64
    most = max(int((~sample.boxes.crowd).sum()) for sample in dataset.train if sample.boxes is not None)
    queries = min(max(2 * most, 10), 900)
    return DETRSpec(width=width, hidden=4 * width, encoder_depth=1, decoder_depth=3, queries=queries, anchored=True)


def _side(size: Size) -> float:
    """The side of a square with as many pixels."""
    return math.sqrt(math.prod(size))


def _box_sides(dataset: Dataset, typical: Size) -> tuple[list[np.ndarray], bool]:
    """For each class, the sides of its boxes, as shares of a picture's side. Also whether the pictures share a scale.

    They do if a class's boxes are more alike in pixels than as shares of their pictures, as in parts of one survey.
    The shares are then those of the `typical` picture.
    """
    rows = defaultdict(list)
    boxed = [sample for sample in dataset.train if sample.boxes]
    for sample in boxed[:: len(boxed) // 2000 + 1]:
        assert sample.boxes
        with suppress(UnreadableImage):
            boxes = sample.boxes[~sample.boxes.crowd]
            picture = _side(image_size(sample.path))
            for index, (left, top, right, bottom) in zip(boxes.classes, boxes.xyxy, strict=True):
                rows[index].append((math.sqrt((right - left) * (bottom - top)), picture))
    if not rows:
        raise VitrailError("no training image has a box to learn from")
    tables = [np.array(each) for each in rows.values()]
    of_own = [table[:, 0] / table[:, 1] for table in tables]
    of_typical = [table[:, 0] / _side(typical) for table in tables]
    share_a_scale = _variance(of_typical) < _CLEARLY_MORE_ALIKE * _variance(of_own) - 1e-3
    return of_typical if share_a_scale else of_own, share_a_scale


def _variance(sides: list[np.ndarray]) -> float:
    """The variance of the sides' logarithms within each class, averaged over the boxes."""
    return float(np.average([np.log(each).var() for each in sides], weights=[len(each) for each in sides]))


def _size_and_scale(budget: Budget, sides: list[np.ndarray], smallest: int, largest: int) -> tuple[Size, float]:
    """The input's size, and the factor by which the typical picture is resized.

    The small boxes get just enough pixels, if that is affordable. Small inputs leave time for more views.
    """
    picture = budget.facts.typical_size
    asked = budget.facts.options.size
    own = _side(picture)
    needed = _SMALL_BOX / min(np.quantile(each, 0.25) for each in sides)  # the side of the resized picture
    if asked is None:
        wanted = max(min(needed, largest, 2 * own), smallest)
        scale = budget.scale(wanted / own, _MIN_SIDE / own, lambda scale: budget.cost(budget.rounded(picture, scale)))
        wanted = min(needed / own, 1.0)
        if own > LARGE_PICTURE and wanted * own > _MIN_TO_TILE and scale < _TOO_SMALL * wanted:
            scale = budget.scale_for_tiles(wanted, _TOO_SMALL * wanted)
            return budget.tile(picture, scale), scale
        size = budget.rounded(picture, scale)
    elif parse_size(asked) is None and own > LARGE_PICTURE:
        return budget.tile(picture, 1.0), 1.0
    else:
        size = parse_size(asked) or picture
    return size, min(size[0] / picture[0], size[1] / picture[1])
