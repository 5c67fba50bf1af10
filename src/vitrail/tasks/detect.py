"""Detection, with a dense head or with DETR."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.engines.base import Outputs
from vitrail.errors import UnreadableImage
from vitrail.inference.dense import TileAnswers, predict_in_tiles
from vitrail.inference.runner import Request, Runner
from vitrail.inference.seams import Found, join, window_of
from vitrail.inference.tiles import Tile
from vitrail.results.classification import sigmoid, softmax
from vitrail.results.detection import Detection, suppress
from vitrail.results.precision import box_figures
from vitrail.spec import DetectorSpec, DETRSpec, Spec
from vitrail.tasks.base import Figures, Task

if TYPE_CHECKING:
    from torch import nn

    from vitrail.training.job import Job
    from vitrail.training.learner import Learner

_MIN_SCORE = 0.01  # lower scores add time to an evaluation and nothing to its figures
_NMS_IOU = 0.6
_MAX_CANDIDATES = 10_000
_MAX_BOXES = 1000  # from one input


class DetectTask(Task[Detection]):
    name = "detect"
    noun = "a detector"
    heads = (DetectorSpec, DETRSpec)
    option = "detect"
    reads = ("detect",)
    title = "Detection"
    needs = "boxes as COCO, Pascal VOC, YOLO, LabelMe, CVAT or Label Studio files, or in a table"
    accepts = ("threshold",)
    metric = "map"
    class_metric = "ap"
    optimizes_any_size = True
    exported_outputs = ("logits", "boxes")

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.detector import Detector
        from vitrail.nn.detr import DETR

        if isinstance(spec.head, DETRSpec):
            return DETR(spec.backbone, spec.head, len(spec.labels))
        assert isinstance(spec.head, DetectorSpec)
        return Detector(spec.backbone, spec.head, len(spec.labels))

    def training(self, job: Job) -> Learner:
        from vitrail.training.tasks.detect import create

        return create(job)

    def predict(
        self, runner: Runner, images: Iterable[ImageLike], request: Request
    ) -> Iterator[Detection | UnreadableImage]:
        spec = runner.spec
        assert isinstance(spec.head, DetectorSpec | DETRSpec)
        threshold = spec.head.threshold if request.threshold is None else request.threshold

        def combine(answers: TileAnswers) -> Detection:
            remaining = iter(answers)
            first = list(islice(remaining, 2))
            if len(first) == 1:
                return Detection(*_boxes_of(*first[0], spec, threshold), spec.labels)
            # Weak boxes take part in the joining, so that the threshold only selects among the same objects.
            least = min(threshold, _MIN_SCORE)
            found = join([(tile, _boxes_of(tile, outputs, spec, least)) for tile, outputs in chain(first, remaining)])
            return Detection(*found.at(found.scores >= threshold), spec.labels)

        return predict_in_tiles(runner, images, combine, finds_boxes=True)

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
        dataset, _ = super().plan_evaluation(spec, dataset)
        return dataset, Request(threshold=0.0 if isinstance(spec.head, DETRSpec) else _MIN_SCORE)

    def measure(self, answers: Iterable[tuple[Sample, Detection]], dataset: Dataset, groups: Sequence[int]) -> Figures:
        pairs = ((sample.boxes, found) for sample, found in answers if sample.boxes is not None)
        return box_figures(pairs, dataset.labels, groups)


def _boxes_of(tile: Tile, outputs: Outputs, spec: Spec, threshold: float) -> Found:
    """What the module found in one input, best first."""
    logits, boxes = outputs
    is_detr = isinstance(spec.head, DETRSpec)
    # DETR has one more class, the last, for "no object".
    classes = logits[:, : len(spec.labels)].argmax(1)
    scores = softmax(logits)[:, :-1].max(1) if is_detr else sigmoid(logits.max(1))
    corners = _corners_in_original(boxes, tile)
    has_area = (corners[:, 2:] > corners[:, :2]).all(1)
    kept = np.flatnonzero((scores >= threshold) & has_area)
    kept = kept[np.argsort(-scores[kept], kind="stable")[:_MAX_CANDIDATES]]
    if not is_detr:
        kept = kept[suppress(corners[kept], classes[kept], _NMS_IOU, _MAX_BOXES)]
    return Found(corners, scores, classes).at(kept)


def _corners_in_original(boxes: np.ndarray, tile: Tile) -> np.ndarray:
    """From centres and sides, as shares of the model's input, to (x0, y0, x1, y1) in pixels of the original image."""
    centres, sides = np.hsplit(boxes, 2)
    corners = np.hstack([centres - sides / 2, centres + sides / 2]) * np.tile(tile.frame.size[::-1], 2)
    start, end = np.split(window_of(tile), 2)
    return tile.frame.boxes_to_original(corners).clip(np.tile(start, 2), np.tile(end, 2))
