"""Detection, with a dense head or with DETR."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.engines.base import Answer
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Request, Runner
from vitrail.results.classification import sigmoid, softmax
from vitrail.results.detection import Detection, suppress
from vitrail.results.precision import box_figures
from vitrail.spec import DETRSpec, Spec

_DETR_THRESHOLD = 0.5
_DENSE_THRESHOLD = 0.3  # its scores also estimate the overlap with the object, so they are lower
_DENSE_FLOOR = 0.01  # lower scores add time to an evaluation and nothing to its figures
_OVERLAP = 0.6  # of two boxes of one class that overlap more, the lesser is a duplicate
_MOST_CANDIDATES = 10_000
_MOST_BOXES = 1000


def predict(runner: Runner, images: Iterable[ImageLike], request: Request) -> Iterator[Detection | UnreadableImage]:
    request.refuse("labels", model="a detector")
    for answer in runner.answer(images):
        yield _detection(answer, runner.spec, request.threshold) if isinstance(answer, Answer) else answer


def plan_evaluation(spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
    if dataset.task != "detect":
        raise VitrailError("a detector is evaluated on images with boxes, as COCO JSON, VOC XML or YOLO text")
    return dataset.relabelled(spec.labels), Request(threshold=0.0 if isinstance(spec.head, DETRSpec) else _DENSE_FLOOR)


def measure(answers: Iterable[tuple[Sample, Detection]], dataset: Dataset, groups: Sequence[int]) -> dict[str, Any]:
    pairs = ((sample.boxes, found) for sample, found in answers if sample.boxes is not None)
    return box_figures(pairs, dataset.labels, groups)


def _detection(answer: Answer, spec: Spec, threshold: float | None) -> Detection:
    (logits, boxes), frame, detr = answer.outputs, answer.frame, isinstance(spec.head, DETRSpec)
    if threshold is None:
        threshold = _DETR_THRESHOLD if detr else _DENSE_THRESHOLD
    classes = logits[:, : len(spec.labels)].argmax(1)
    scores = softmax(logits)[:, :-1].max(1) if detr else sigmoid(logits.max(1))
    centres, sides = boxes[:, :2], boxes[:, 2:]
    corners = frame.boxes_to_original(np.hstack([centres - sides / 2, centres + sides / 2]) * (frame.size[::-1] * 2))
    corners = corners.clip(0, np.array(frame.original[::-1] * 2, np.float32))
    kept = np.flatnonzero((scores >= threshold) & (corners[:, 2:] > corners[:, :2]).all(1))
    kept = kept[np.argsort(-scores[kept], kind="stable")[:_MOST_CANDIDATES]]
    if not detr:
        kept = kept[suppress(corners[kept], classes[kept], _OVERLAP, _MOST_BOXES)]
    return Detection(corners[kept], scores[kept], classes[kept], spec.labels)
