"""The answer of a detector."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vitrail.results.base import Annotation, Result, as_rgb, prediction
from vitrail.results.colours import colour


@dataclass(eq=False, repr=False)
class Detection(Result):
    """Best first: `boxes` (n, 4) as x0, y0, x1, y1 in the upright original, `scores` (n,) and `indices` (n,)."""

    boxes: np.ndarray
    scores: np.ndarray
    indices: np.ndarray
    labels: tuple[str, ...]

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        rows = zip(self.indices[:top].tolist(), self.scores.tolist(), self.boxes.tolist(), strict=False)
        return [
            prediction(index, self.labels, score) | {"box": [round(edge, 2) for edge in box]}
            for index, score, box in rows
        ]

    def lines(self, top: int | None = None) -> list[str]:
        boxes = [[round(edge) for edge in record["box"]] for record in self.records(top)]
        return [f"{line}  {box}" for line, box in zip(super().lines(top), boxes, strict=True)]

    def annotation(self, top: int | None = None) -> Annotation:
        return Annotation("boxes", self.labels, self.records(top))

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import font, font_size, one_line

        canvas = as_rgb(image)
        pen = ImageDraw.Draw(canvas)
        size = font_size(image, max(image.size) // 56, smallest=10)
        records = self.records()[::-1]  # the best is drawn last, on top
        for record in records:
            pen.rectangle(record["box"], outline=colour(record["index"]), width=max(size // 6, 2))
        for record in records:
            text = one_line(f"{record['label']} {record['score']:.0%}")
            width = font(size).getlength(text) + 4
            height = size * 5 // 4
            left = max(min(record["box"][0], image.width - width), 0)
            top = max(record["box"][1] - height, 0)
            pen.rectangle((left, top, left + width, top + height), colour(record["index"]))
            pen.text((left + 2, top), text, "black", font(size))
        return canvas

    def __repr__(self) -> str:
        labels = list(dict.fromkeys(self.labels[index] for index in self.indices))
        return f"Detection({len(self.scores)} boxes, labels={labels})"


def box_areas(xyxy: np.ndarray) -> np.ndarray:
    return (xyxy[:, 2:] - xyxy[:, :2]).prod(1)


def suppress(boxes: np.ndarray, classes: np.ndarray, max_iou: float, limit: int) -> np.ndarray:
    """Non-maximum suppression of corners that are sorted best first. Returns the indices of at most `limit` boxes."""
    areas = box_areas(boxes)
    remaining = np.arange(len(boxes))
    kept: list[int] = []
    while len(remaining) and len(kept) < limit:
        best = remaining[0]
        remaining = remaining[1:]
        kept.append(best)
        others = boxes[remaining]
        sides = (np.minimum(others[:, 2:], boxes[best, 2:]) - np.maximum(others[:, :2], boxes[best, :2])).clip(0)
        intersection = sides[:, 0] * sides[:, 1]
        apart = intersection <= max_iou * (areas[remaining] + areas[best] - intersection)
        remaining = remaining[apart | (classes[remaining] != classes[best])]
    return np.array(kept, np.intp)
