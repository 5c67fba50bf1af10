"""Learning boxes, with a dense head or with DETR."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Dataset
from vitrail.data.decode import image_size
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.nn.detector import Detector
from vitrail.nn.detr import DETR
from vitrail.spec import BackboneSpec, DetectorSpec, DETRSpec, Size, Spec, parse_size
from vitrail.training.dense.learner import DenseLearner
from vitrail.training.dense.losses import dense_losses, set_losses
from vitrail.training.dense.plan import Budget, DensePlan
from vitrail.training.dense.start import started_from
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Facts

_SMALL_BOX = 23  # the side, in pixels of the input, that the small boxes of every class should have
_SIDES = {DetectorSpec: (252, 896), DETRSpec: (512, 896)}  # of squares with the pixels of the usual inputs
_LEAST = 168
_CROP = 448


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
    sides = _box_sides(job.dataset)
    has_head = type(head) is type(source.spec.head)
    plan = job.adopt(plan_detector(job.facts(), spec.backbone, head, sides, has_head and not options.scratch))
    preprocess = replace(spec.preprocess, size=plan.size, fit="pad", crop_fraction=1.0, filter="bilinear")
    spec = Spec(backbone=spec.backbone, head=head, preprocess=preprocess, labels=job.dataset.labels)
    model = started_from(source, spec, backbone)
    if not isinstance(model, Detector):
        return DetectSets(job, spec, model, plan)
    if not has_head:  # a new head starts with boxes of the usual size
        side = np.median(np.concatenate(sides) * math.sqrt(math.prod(plan.size)))
        torch.nn.init.constant_(model.locate.bias, math.log(side / 2 / model.pyramid.stride))
    return DetectDensely(job, spec, model, plan)


def plan_detector(
    facts: Facts, backbone: BackboneSpec, head: DetectorSpec | DETRSpec, sides: list[np.ndarray], is_pretrained: bool
) -> DensePlan:
    """`sides` are the result of `_box_sides`, and `is_pretrained` tells whether the head has been trained before."""
    budget = Budget(facts, backbone)
    if facts.options.size is None:
        size = _size(budget, facts.typical_size, sides, *_SIDES[type(head)])
    else:
        size = parse_size(facts.options.size) or facts.typical_size
    if isinstance(head, DETRSpec):
        rate = 1e-4 if is_pretrained else 0.1 / head.width
        plan = budget.plan(size, crop=None, steps=800, batch=4, rate=rate, backbone_rate=rate / 10)
        return replace(plan, validations=6, clip=0.1, validate_first=is_pretrained)
    large_box = np.quantile(np.concatenate(sides) * math.sqrt(math.prod(size)), 0.98)
    crop = max(_CROP, round(3 * large_box))
    plan = budget.plan(size, crop=(crop, crop), steps=2000, batch=4, rate=2e-3)
    return replace(plan, validations=6, clip=10.0, average=True)


class Detect(DenseLearner):
    metric = "map"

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


def _box_sides(dataset: Dataset) -> list[np.ndarray]:
    """For each class, the sides of squares with its boxes' areas, in a picture of area 1."""
    sides = defaultdict(list)
    boxed = [sample for sample in dataset.train if sample.boxes]
    for sample in boxed[:: len(boxed) // 2000 + 1]:
        assert sample.boxes
        with suppress(UnreadableImage):
            boxes = sample.boxes[~sample.boxes.crowd]
            area = math.prod(image_size(sample.path))
            for index, (left, top, right, bottom) in zip(boxes.classes, boxes.xyxy, strict=True):
                sides[index].append(math.sqrt((right - left) * (bottom - top) / area))
    if not sides:
        raise VitrailError("no training image has a box to learn from")
    return [np.array(each) for each in sides.values()]


def _size(budget: Budget, picture: Size, sides: list[np.ndarray], smallest: int, largest: int) -> Size:
    """Just large enough for the small boxes, if that is affordable. Small inputs leave time for more views."""
    own = math.sqrt(math.prod(picture))
    small = min(np.quantile(each, 0.25) for each in sides)
    wanted = max(min(_SMALL_BOX / small, largest, 2 * own), smallest)
    scale = budget.scale(wanted / own, _LEAST / own, lambda scale: budget.cost(budget.rounded(picture, scale)))
    return budget.rounded(picture, scale)
