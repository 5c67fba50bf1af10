"""The answer of a detector."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vitrail.results.base import Result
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
            {"index": i, "label": self.labels[i], "score": float(f"{score:.6g}"), "box": [round(x, 2) for x in box]}
            for i, score, box in rows
        ]

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import font

        canvas, size = image.convert("RGB"), max(max(image.size) // 56, 10)
        pen, records = ImageDraw.Draw(canvas), self.records()[::-1]  # the best is drawn last, on top
        for record in records:
            pen.rectangle(record["box"], outline=colour(record["index"]), width=max(size // 6, 2))
        for record in records:
            text = " ".join(f"{record['label']} {record['score']:.0%}".split())
            width, height = font(size).getlength(text) + 4, size * 5 // 4
            left, top = max(min(record["box"][0], image.width - width), 0), max(record["box"][1] - height, 0)
            pen.rectangle((left, top, left + width, top + height), colour(record["index"]))
            pen.text((left + 2, top), text, "black", font(size))
        return canvas

    def __repr__(self) -> str:
        return (
            f"Detection({len(self.scores)} boxes, labels={list(dict.fromkeys(self.labels[i] for i in self.indices))})"
        )


def suppress(boxes: np.ndarray, classes: np.ndarray, overlap: float, most: int) -> np.ndarray:
    """Non-maximum suppression of corners that are sorted best first. Returns the places of at most `most` boxes."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    waiting, kept = np.arange(len(boxes)), list[int]()
    while len(waiting) and len(kept) < most:
        best, waiting = waiting[0], waiting[1:]
        kept.append(best)
        others = boxes[waiting]
        sides = (np.minimum(others[:, 2:], boxes[best, 2:]) - np.maximum(others[:, :2], boxes[best, :2])).clip(0)
        shared = sides[:, 0] * sides[:, 1]
        apart = shared <= overlap * (areas[waiting] + areas[best] - shared)
        waiting = waiting[apart | (classes[waiting] != classes[best])]
    return np.array(kept, np.intp)
