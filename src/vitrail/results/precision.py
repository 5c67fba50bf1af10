"""COCO's mean average precision, as pycocotools computes it."""

import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from vitrail.data.dataset import Boxes
from vitrail.errors import VitrailError
from vitrail.results.detection import Detection


def box_figures(pairs: Iterable[tuple[Boxes, Detection]], labels: Sequence[str]) -> dict[str, Any]:
    """From each image's true and predicted boxes. The means are over the classes that have a box to find."""
    truths, found, images = [], [], 0
    for images, (truth, detection) in enumerate(pairs, 1):
        truths += _annotations(images, truth.xyxy, truth.classes, iscrowd=truth.crowd, area=truth.area)
        areas = (detection.boxes[:, 2:] - detection.boxes[:, :2]).prod(1)
        found += _annotations(images, detection.boxes, detection.indices, score=detection.scores, area=areas)
    counts = np.bincount([each["category_id"] for each in truths if not each["iscrowd"]], minlength=1)
    if not counts.any():
        raise VitrailError("the images to evaluate on have no boxes to find")
    present = counts.nonzero()[0].tolist()
    precision = _precision(truths, found, images, present)
    return {
        "map": float(precision.mean()),
        "map50": float(precision[0].mean()),
        "classes": [
            {"index": i, "label": labels[i], "boxes": int(counts[i]), "ap": float(ap.mean()), "ap50": float(ap[0])}
            for i, ap in zip(present, precision.T, strict=True)
        ],
    }


def _annotations(image: int, corners: np.ndarray, classes: np.ndarray, **others: np.ndarray) -> list[dict[str, Any]]:
    boxes = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])
    columns = {"bbox": boxes, "category_id": classes, **others}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [{"image_id": image, **dict(zip(columns, row, strict=True))} for row in rows]


def _precision(
    truths: list[dict[str, Any]], found: list[dict[str, Any]], images: int, classes: list[int]
) -> np.ndarray:
    """The average precision at each of COCO's ten overlaps, for each of `classes`: (10, K)."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def indexed(annotations: list[dict[str, Any]]) -> COCO:
        coco = COCO()
        coco.dataset = {
            "images": [{"id": number + 1} for number in range(images)],
            "categories": [{"id": index} for index in classes],
            "annotations": [each | {"id": number} for number, each in enumerate(annotations, 1)],
        }
        coco.createIndex()
        return coco

    with redirect_stdout(io.StringIO()):
        evaluation = COCOeval(indexed(truths), indexed(found), "bbox")
        settings = evaluation.params  # only "all sizes, 100 boxes" is reported, and each other range takes as long
        settings.areaRng, settings.areaRngLbl, settings.maxDets = settings.areaRng[:1], ["all"], [100]
        evaluation.evaluate()
        evaluation.accumulate()
    return evaluation.eval["precision"][..., 0, 0].mean(1)
