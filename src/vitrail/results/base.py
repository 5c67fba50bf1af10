"""What every task's result offers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image

from vitrail.data.decode import open_to_show


@dataclass(eq=False)
class Result:
    """The answer for one image. `path` is its file, if it came from one."""

    path: Path | None = field(default=None, kw_only=True)

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        """At most `top` predictions, best first, each with `index`, `label` and `score`, ready for JSON."""
        raise NotImplementedError

    def row(self, top: int | None = None) -> dict[str, Any]:
        """What `predict --json` prints after the image's path."""
        return {"predictions": self.records(top)}

    def lines(self, top: int | None = None) -> list[str]:
        """What `predict` prints after the image's path."""
        return [f"{record['score']:6.1%}  {record['label']}" for record in self.records(top)]

    def draw(self, image: Image.Image) -> Image.Image:
        """A picture of the answer on the upright original `image`."""
        raise NotImplementedError


def prediction(index: int, labels: Sequence[str], score: float) -> dict[str, Any]:
    """One of a result's `records`."""
    return {"index": int(index), "label": labels[index], "score": float(f"{score:.6g}")}


def as_rgb(image: Image.Image) -> Image.Image:
    """A copy to draw on. Pixels of more than 8 bits are scaled, since Pillow's conversion would clip them to white."""
    return open_to_show(image).image if image.mode.startswith(("I", "F")) else image.convert("RGB")
