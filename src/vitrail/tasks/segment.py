"""Semantic segmentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.errors import UnreadableImage
from vitrail.inference.dense import TileAnswers, predict_in_tiles
from vitrail.inference.runner import Request, Runner
from vitrail.inference.tiles import paint
from vitrail.results.overlap import mask_figures
from vitrail.results.segmentation import Segmentation
from vitrail.spec import SegmenterSpec, Spec
from vitrail.tasks.base import Figures, Task

if TYPE_CHECKING:
    from torch import nn

    from vitrail.training.job import Job
    from vitrail.training.learner import Learner


class SegmentTask(Task[Segmentation]):
    name = "segment"
    noun = "a segmenter"
    heads = (SegmenterSpec,)
    option = "segment"
    reads = ("segment",)
    title = "Segmentation"
    needs = "a mask for each image, or polygons"
    has_masks = True
    metric = "miou"
    class_metric = "iou"
    optimizes_any_size = True

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.segmenter import Segmenter

        assert isinstance(spec.head, SegmenterSpec)
        return Segmenter(spec.backbone, spec.head, len(spec.labels))

    def training(self, job: Job) -> Learner:
        from vitrail.training.tasks.segment import create

        return create(job)

    def predict(
        self, runner: Runner, images: Iterable[ImageLike], request: Request
    ) -> Iterator[Segmentation | UnreadableImage]:
        return predict_in_tiles(runner, images, partial(_painted, labels=runner.spec.labels), finds_boxes=False)

    def measure(
        self, answers: Iterable[tuple[Sample, Segmentation]], dataset: Dataset, groups: Sequence[int]
    ) -> Figures:
        pairs = ((dataset.read_mask(sample), result.mask) for sample, result in answers)
        return mask_figures(pairs, dataset.labels, groups)


def _painted(answers: TileAnswers, labels: tuple[str, ...]) -> Segmentation:
    mask = None
    for tile, (logits,) in answers:
        if mask is None:
            mask = np.zeros(tile.frame.original, np.uint8)
        paint(mask, tile, logits)
    assert mask is not None
    return Segmentation(mask, labels)
