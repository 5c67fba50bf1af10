"""What every task's result offers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from PIL import Image

from vitrail.data.decode import open_to_show
from vitrail.errors import UsageError
from vitrail.spec import Size


class Origin(NamedTuple):
    """The file that an image came from, if any, and for a video the frame's index, time and upright size."""

    path: Path | None
    frame_index: int | None = None
    time: float | None = None
    size: Size | None = None

    def row(self) -> dict[str, Any]:
        """The first fields of a row of `predict --json`."""
        if self.frame_index is None:
            return {"path": str(self.path)}
        return {"path": str(self.path), "frame": self.frame_index, "time": self.time}


@dataclass(frozen=True)
class Annotation:
    """A result as the labels of a data set: those of its `records` that the model decides on, and any mask."""

    kind: Literal["classes", "several labels", "boxes", "masks"]
    labels: tuple[str, ...]
    records: list[dict[str, Any]]
    mask: np.ndarray | None = None


@dataclass(eq=False)
class Result:
    """The answer for one image. `path` is its file, if any. A video's frame has an index, and a time in seconds."""

    path: Path | None = field(default=None, kw_only=True)
    frame_index: int | None = field(default=None, kw_only=True)
    time: float | None = field(default=None, kw_only=True)
    # "area" or "view", where a segmenter or a detector had to choose how to read a picture of another size, or was told
    read_as: str | None = field(default=None, kw_only=True)

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        """At most `top` predictions, best first, each with `index`, `label` and `score`, ready for JSON."""
        raise NotImplementedError

    def row(self, top: int | None = None) -> dict[str, Any]:
        """What `predict --json` prints after the image's path."""
        row = {"predictions": self.records(top)}
        return {"read_as": self.read_as, **row} if self.read_as else row

    def lines(self, top: int | None = None) -> list[str]:
        """What `predict` prints after the image's path."""
        return [f"{record['score']:6.1%}  {record['label']}" for record in self.records(top)]

    def annotation(self, top: int | None = None) -> Annotation:
        """The result as labels, for COCO JSON and `predict --dataset`."""
        raise UsageError("this model gives no classes, boxes or masks for a data set: use --output with .csv or .jsonl")

    def draw(self, image: Image.Image) -> Image.Image:
        """A picture of the answer on the upright original `image`."""
        raise NotImplementedError


def prediction(index: int, labels: Sequence[str], score: float) -> dict[str, Any]:
    """One of a result's `records`."""
    return {"index": int(index), "label": labels[index], "score": float(f"{score:.6g}")}


def as_rgb(image: Image.Image) -> Image.Image:
    """A copy to draw on. Pixels of more than 8 bits are scaled, since Pillow's conversion would clip them to white."""
    return open_to_show(image).image if image.mode.startswith(("I", "F")) else image.convert("RGB")
