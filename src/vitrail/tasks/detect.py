"""Detection, with a dense head or with DETR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.frame import Frame
from vitrail.engines.base import Answer
from vitrail.inference.runner import Request
from vitrail.results.classification import sigmoid, softmax
from vitrail.results.detection import Detection, suppress
from vitrail.results.precision import box_figures
from vitrail.spec import DetectorSpec, DETRSpec, Spec
from vitrail.tasks.base import Figures, Task

if TYPE_CHECKING:
    from torch import nn

    from vitrail.training.job import Job
    from vitrail.training.learner import Learner

_DETR_THRESHOLD = 0.5
_DENSE_THRESHOLD = 0.3  # its scores also estimate the IoU with the object, so they are lower
_DENSE_EVALUATION_THRESHOLD = 0.01  # lower scores add time to an evaluation and nothing to its figures
_NMS_IOU = 0.6
_MAX_CANDIDATES = 10_000
_MAX_BOXES = 1000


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

    def result(self, answer: Answer, spec: Spec, request: Request) -> Detection:
        logits, boxes = answer.outputs
        is_detr = isinstance(spec.head, DETRSpec)
        threshold = request.threshold
        if threshold is None:
            threshold = _DETR_THRESHOLD if is_detr else _DENSE_THRESHOLD
        # DETR has one more class, the last, for "no object".
        classes = logits[:, : len(spec.labels)].argmax(1)
        scores = softmax(logits)[:, :-1].max(1) if is_detr else sigmoid(logits.max(1))
        corners = _corners_in_original(boxes, answer.frame)
        has_area = (corners[:, 2:] > corners[:, :2]).all(1)
        kept = np.flatnonzero((scores >= threshold) & has_area)
        kept = kept[np.argsort(-scores[kept], kind="stable")[:_MAX_CANDIDATES]]
        if not is_detr:
            kept = kept[suppress(corners[kept], classes[kept], _NMS_IOU, _MAX_BOXES)]
        return Detection(corners[kept], scores[kept], classes[kept], spec.labels)

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
        dataset, _ = super().plan_evaluation(spec, dataset)
        return dataset, Request(threshold=0.0 if isinstance(spec.head, DETRSpec) else _DENSE_EVALUATION_THRESHOLD)

    def measure(self, answers: Iterable[tuple[Sample, Detection]], dataset: Dataset, groups: Sequence[int]) -> Figures:
        pairs = ((sample.boxes, found) for sample, found in answers if sample.boxes is not None)
        return box_figures(pairs, dataset.labels, groups)


def _corners_in_original(boxes: np.ndarray, frame: Frame) -> np.ndarray:
    """From centres and sides, as shares of the model's input, to (x0, y0, x1, y1) in pixels of the original image."""
    centres, sides = np.hsplit(boxes, 2)
    corners = np.hstack([centres - sides / 2, centres + sides / 2]) * np.tile(frame.size[::-1], 2)
    return frame.boxes_to_original(corners).clip(0, np.tile(frame.original[::-1], 2).astype(np.float32))
