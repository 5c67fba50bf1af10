"""COCO's mean average precision, as pycocotools computes it."""

import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from functools import cache
from typing import Any

import numpy as np

from vitrail.data.dataset import Boxes
from vitrail.errors import VitrailError
from vitrail.results.detection import Detection, box_areas
from vitrail.results.intervals import as_groups, jackknife_figure

Annotation = dict[str, Any]  # one box, in COCO's format
Match = dict[str, Any]  # pycocotools' matching of one class in one image

_MAX_BOXES = 100  # COCO's limit for one class in one image. Crowded images raise it to twice their true boxes


def box_figures(
    pairs: Iterable[tuple[Boxes, Detection]], labels: Sequence[str], groups: Sequence[int] = ()
) -> dict[str, Any]:
    """The figures for each image's true and predicted boxes. The means are over the classes that have a box to find.

    `_best_f1` has the `threshold` with the best F1, if any box is right, and each image's `mistakes` at that threshold.
    """
    truths: list[Annotation] = []
    predictions: list[Annotation] = []
    counts = np.zeros(len(labels), int)
    images = 0
    limit = _MAX_BOXES
    for image, (truth, detection) in enumerate(pairs):
        images += 1
        counts_here = np.bincount(truth.classes[~truth.crowd], minlength=len(labels))
        counts += counts_here
        limit = max(limit, 2 * int(counts_here.max()))
        # A difficult object need not be found, but unlike a crowd it excuses only the one box that matches it.
        # That is how pycocotools treats an object whose area is out of range.
        areas = np.where(truth.difficult, -1, truth.area)
        truths += _annotations(image, truth.xyxy, truth.classes, iscrowd=truth.crowd & ~truth.difficult, area=areas)
        areas = box_areas(detection.boxes)
        predictions += _annotations(image, detection.boxes, detection.indices, score=detection.scores, area=areas)
    if not counts.any():
        raise VitrailError(
            "the images to evaluate on have no boxes to find: give images with boxes of the model's classes"
        )
    present = counts.nonzero()[0].tolist()
    matches, precision_of = _matched(truths, predictions, present, limit)
    precision = precision_of(np.ones(images, bool))
    pictures = as_groups(groups, images)

    def mean_of(thresholds: slice) -> Callable[[np.ndarray], float]:
        def mean_precision(kept: np.ndarray) -> float:
            values = precision_of(kept)[thresholds]
            return float(values[values >= 0].sum() / max((values >= 0).sum(), 1))

        return mean_precision

    return {
        **jackknife_figure("map", mean_of(slice(None)), pictures),
        **jackknife_figure("map50", mean_of(slice(1)), pictures, main=False),
        "classes": [
            {"index": i, "label": labels[i], "boxes": int(counts[i]), "ap": float(ap.mean()), "ap50": float(ap[0])}
            for i, ap in zip(present, precision.T, strict=True)
        ],
        "_best_f1": _best_f1(matches, images),
    }


def _best_f1(matches: list[Match], images: int) -> dict[str, Any]:
    """Over all classes, at an IoU of 0.5. A mistake is a wrong box or a missed object."""
    mistakes = np.zeros(images, int)
    rows = []
    for match in matches:
        mistakes[match["image_id"]] += np.sum(match["gtIgnore"] == 0)
        columns = [match["dtScores"], match["dtMatches"][0] > 0, np.full(len(match["dtScores"]), match["image_id"])]
        rows.append(np.column_stack(columns)[~match["dtIgnore"][0]])
    boxes = np.concatenate(rows)
    scores, is_right, image = boxes[np.argsort(-boxes[:, 0], kind="stable")].T
    if not is_right.any():
        return {"threshold": None, "mistakes": mistakes.tolist()}
    next_scores = np.append(scores[1:], 0)
    f1 = 2 * is_right.cumsum() / (np.arange(1, len(scores) + 1) + mistakes.sum())
    last = np.argmax(f1 * (scores > next_scores))  # no threshold separates equal scores
    np.add.at(mistakes, image[: last + 1].astype(int), np.where(is_right[: last + 1], -1, 1))
    return {"threshold": float(scores[last] + next_scores[last]) / 2, "mistakes": mistakes.tolist()}


def _annotations(image: int, xyxy: np.ndarray, classes: np.ndarray, **fields: np.ndarray) -> list[Annotation]:
    xywh = np.hstack([xyxy[:, :2], xyxy[:, 2:] - xyxy[:, :2]])
    columns = {"bbox": xywh, "category_id": classes, **fields}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [{"image_id": image, **dict(zip(columns, row, strict=True))} for row in rows]


def _matched(
    truths: list[Annotation], predictions: list[Annotation], classes: list[int], limit: int
) -> tuple[list[Match], Callable[[np.ndarray], np.ndarray]]:
    """Returns the matches, and a function from a mask of the images to their average precision (10, K).

    That is at each of COCO's ten IoU thresholds, and -1 for a class that has no box to find in those images.
    """
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    images = {annotation["image_id"] for annotation in truths + predictions}

    def as_coco(annotations: list[Annotation]) -> COCO:
        coco = COCO()
        coco.dataset = {
            "images": [{"id": image} for image in images],
            "categories": [{"id": index} for index in classes],
            "annotations": [annotation | {"id": number} for number, annotation in enumerate(annotations, 1)],
        }
        coco.createIndex()
        return coco

    with redirect_stdout(io.StringIO()):
        evaluation = COCOeval(as_coco(truths), as_coco(predictions), "bbox")
        # Only "all sizes" is reported, and each other range would take as long again.
        evaluation.params.areaRng = evaluation.params.areaRng[:1]
        evaluation.params.areaRngLbl = ["all"]
        evaluation.params.maxDets = [limit]
        evaluation.evaluate()
    matches = evaluation.evalImgs

    @cache
    def accumulate(kept: bytes) -> np.ndarray:
        evaluation.evalImgs = [match if match and kept[match["image_id"]] else None for match in matches]
        with redirect_stdout(io.StringIO()):
            evaluation.accumulate()
        return evaluation.eval["precision"][..., 0, 0].mean(1)

    return [match for match in matches if match], lambda kept: accumulate(kept.tobytes())
