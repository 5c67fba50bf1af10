"""Predictions as COCO JSON."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from vitrail.results.base import Annotation
from vitrail.spec import Size


class _List:
    """The items of a JSON list, kept on disk so that memory does not grow with their number."""

    def __init__(self, file: IO[str]) -> None:
        self.file = file
        self.count = 0

    def append(self, item: Mapping[str, Any]) -> None:
        self.file.write((",\n" if self.count else "\n") + json.dumps(item))
        self.count += 1


class Coco:
    """Ids count from 1, since some tools take 0 for "none". A category's id is the index of its label plus 1."""

    def __init__(self, images: IO[str], annotations: IO[str]) -> None:
        self.images = _List(images)
        self.annotations = _List(annotations)
        self.errors: list[Mapping[str, Any]] = []
        self.labels: tuple[str, ...] = ()
        self.has_masks = False

    def add(self, name: str, size: Size, annotation: Annotation, details: Mapping[str, Any] | None = None) -> None:
        """Add an image and its annotations. `details` are more fields for the image's entry."""
        self.labels = annotation.labels
        self.has_masks = annotation.mask is not None
        image_id = self.images.count + 1
        self.images.append({"id": image_id, "file_name": name, "height": size[0], "width": size[1], **(details or {})})
        mask = None if annotation.mask is None else np.asfortranarray(annotation.mask)
        for record in annotation.records:
            entry = {"id": self.annotations.count + 1, "image_id": image_id, "category_id": record["index"] + 1}
            if mask is not None:
                entry |= _region(mask == record["index"])
            elif "box" in record:
                entry |= _box(*record["box"]) | {"score": record["score"]}
            else:
                entry["score"] = record["score"]
            self.annotations.append(entry)

    def write(self, stream: IO[str]) -> None:
        info = {"description": "Predictions by vitrail"}
        if self.has_masks:
            info["task"] = "segment"  # tells `train` that these are masks, and not objects with outlines
        categories = [{"id": index, "name": label, "supercategory": ""} for index, label in enumerate(self.labels, 1)]
        stream.write(f'{{"info": {json.dumps(info)}, "licenses": [],\n"categories": {json.dumps(categories)}')
        for name, items in (("images", self.images), ("annotations", self.annotations)):
            stream.write(f',\n"{name}": [')
            items.file.seek(0)
            shutil.copyfileobj(items.file, stream)
            stream.write("\n]")
        if self.errors:
            stream.write(f',\n"errors": {json.dumps(self.errors)}')
        stream.write("}\n")


@contextmanager
def coco_file(path: Path) -> Iterator[Coco]:
    """Yield a document to add to, which is written to `path` when the block succeeds."""
    folder = None if path.exists() else path.parent  # a pipe may lie where nothing can be written
    with tempfile.TemporaryFile("w+", dir=folder) as images, tempfile.TemporaryFile("w+", dir=folder) as annotations:
        document = Coco(images, annotations)
        yield document
        with path.open("w", encoding="utf-8") as stream:
            document.write(stream)


def _box(left: float, top: float, right: float, bottom: float) -> dict[str, Any]:
    width = round(right - left, 2)
    height = round(bottom - top, 2)
    return {"segmentation": [], "bbox": [left, top, width, height], "area": round(width * height, 2), "iscrowd": 0}


def _region(covered: np.ndarray) -> dict[str, Any]:
    """All pixels of one class, in run-length encoding."""
    from pycocotools import mask as coco

    runs: Any = coco.encode(covered.view(np.uint8))
    return {
        "segmentation": {"size": list(covered.shape), "counts": runs["counts"].decode()},
        "bbox": coco.toBbox(runs).tolist(),
        "area": int(coco.area(runs)),
        "iscrowd": 0,
    }
