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
from vitrail.nn.pyramid import DenseModel
from vitrail.spec import DetectorSpec, DETRSpec, Size, Spec, parse_size
from vitrail.training.dense.losses import dense_losses, set_losses
from vitrail.training.dense.plan import Plan
from vitrail.training.dense.start import started_from
from vitrail.training.dense.task import DenseTask
from vitrail.training.dense.views import View
from vitrail.training.job import Job, backbone_of
from vitrail.training.sizing import typical_size
from vitrail.training.task import Task

_SMALL_BOX = 23  # the side, in pixels of the input, that the small boxes of every class should have
_SIDES = {DetectorSpec: (252, 896), DETRSpec: (512, 896)}  # of squares with the pixels of the usual inputs
_LEAST = 168
_CROP = 448


def create(job: Job) -> Task:
    options = job.options
    options.refuse("teacher", task="a detector")
    source = job.source("detr_resnet50" if options.detector == "detr" else "dinov2_small")
    spec, backbone = backbone_of(source)
    head = source.spec.head
    if options.detector == "dense" or not (isinstance(head, DETRSpec) or options.detector == "detr"):
        head = head if isinstance(head, DetectorSpec) else DetectorSpec()
    elif not isinstance(head, DETRSpec):
        head = _new_detr(spec, job.dataset)
    plan, picture, sides = Plan(job, spec.backbone), typical_size(job.dataset), _box_sides(job.dataset)
    if options.size is None:
        size = _size(plan, picture, sides, *_SIDES[type(head)])
    else:
        size = parse_size(options.size) or picture
    preprocess = replace(spec.preprocess, size=size, fit="pad", crop_fraction=1.0, filter="bilinear")
    spec = Spec(backbone=spec.backbone, head=head, preprocess=preprocess, labels=job.dataset.labels)
    model = started_from(source, spec, backbone)
    if isinstance(head, DETRSpec):
        return DetectSets(plan, spec, model, pretrained=isinstance(source.spec.head, DETRSpec) and not options.scratch)
    pixels = np.concatenate(sides) * math.sqrt(math.prod(size))
    if isinstance(model, Detector) and not isinstance(source.spec.head, DetectorSpec):
        torch.nn.init.constant_(model.locate.bias, math.log(np.median(pixels) / 2 / model.pyramid.stride))
    return DetectDensely(plan, spec, model, max(_CROP, round(3 * np.quantile(pixels, 0.98))))


class Detect(DenseTask):
    metric = "map"

    def target(self, view: View) -> Tensor:
        assert view.boxes is not None
        return torch.from_numpy(np.column_stack([view.boxes.xyxy, view.boxes.classes, view.boxes.crowd])).float()

    def mirrored(self, targets: Tensor, width: int) -> Tensor:
        left, top, right, *others = targets.unbind(-1)
        return torch.stack([width - right, top, width - left, *others], dim=-1)


class DetectDensely(Detect):
    model: Detector

    def __init__(self, plan: Plan, spec: Spec, module: DenseModel, crop: int) -> None:
        super().__init__(plan, spec, module, (crop, crop))
        self.recipe = self.recipe_for(steps=2000, batch=4, rate=2e-3, checks=6, clip=10.0, average=True)

    def focus(self, view: View, random: np.random.Generator) -> np.ndarray:
        """Half of the crops are near a box, so that few and small objects are seen often enough."""
        if not view.boxes or random.random() < 0.5:
            return super().focus(view, random)
        left, top, right, bottom = random.choice(view.boxes.xyxy)
        return np.array([top + bottom, left + right]) / 2 + random.uniform(-0.25, 0.25, 2) * self.crop

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        return dense_losses(*self.model.candidates(images, maps), targets, self.model.pyramid.stride)


class DetectSets(Detect):
    model: DETR

    def __init__(self, plan: Plan, spec: Spec, module: DenseModel, pretrained: bool) -> None:
        super().__init__(plan, spec, module)
        self.warm = pretrained
        rate = 1e-4 if pretrained else 0.1 / self.model.spec.width
        self.recipe = self.recipe_for(steps=800, batch=4, rate=rate, backbone_rate=rate / 10, checks=6, clip=0.1)

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        height, width = self.size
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
    sides, boxed = defaultdict(list), [sample for sample in dataset.train if sample.boxes]
    for sample in boxed[:: len(boxed) // 2000 + 1]:
        assert sample.boxes
        with suppress(UnreadableImage):
            boxes, area = sample.boxes[~sample.boxes.crowd], math.prod(image_size(sample.path))
            for index, (left, top, right, bottom) in zip(boxes.classes, boxes.xyxy, strict=True):
                sides[index].append(math.sqrt((right - left) * (bottom - top) / area))
    if not sides:
        raise VitrailError("no training image has a box to learn from")
    return [np.array(each) for each in sides.values()]


def _size(plan: Plan, picture: Size, sides: list[np.ndarray], smallest: int, largest: int) -> Size:
    """Just large enough for the small boxes, if that is affordable. Small inputs leave time for more views."""
    own, small = math.sqrt(math.prod(picture)), min(np.quantile(each, 0.25) for each in sides)
    wanted = max(min(_SMALL_BOX / small, largest, 2 * own), smallest)
    scale = plan.scale(wanted / own, _LEAST / own, lambda scale: plan.cost(plan.rounded(picture, scale)))
    return plan.rounded(picture, scale)
