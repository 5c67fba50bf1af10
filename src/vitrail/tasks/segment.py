"""Semantic segmentation."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.errors import UnreadableImage
from vitrail.inference.runner import Request, Runner
from vitrail.inference.tiles import Tile, cut_pixels, open_for, paint, tiles, whole_frame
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
        """Tile by tile, so that memory holds only an image, its mask and the few tiles that the engine works on."""
        spec = runner.spec
        waiting: deque[deque[Tile] | UnreadableImage] = deque()  # for each image, the tiles that have no logits yet

        def inputs() -> Iterator[np.ndarray]:
            for source in images:
                try:
                    picture = open_for(source, spec)
                except UnreadableImage as error:
                    waiting.append(error.with_traceback(None))
                    continue
                parts = tiles(whole_frame(picture.size, spec))
                waiting.append(deque(parts))
                yield from (cut_pixels(picture, tile.frame, spec.preprocess) for tile in parts)

        mask = None
        for (logits,) in runner.engine().run(inputs()):
            while isinstance(oldest := waiting[0], UnreadableImage):
                waiting.popleft()
                yield oldest
            tile = oldest.popleft()
            if mask is None:
                mask = np.zeros(tile.frame.original, np.uint8)
            paint(mask, tile, logits)
            if not oldest:
                waiting.popleft()
                yield Segmentation(mask, spec.labels)
                mask = None
        yield from (error for error in waiting if isinstance(error, UnreadableImage))

    def measure(
        self, answers: Iterable[tuple[Sample, Segmentation]], dataset: Dataset, groups: Sequence[int]
    ) -> Figures:
        pairs = ((dataset.read_mask(sample), result.mask) for sample, result in answers)
        return mask_figures(pairs, dataset.labels, groups)
