"""The layouts in which `predict --dataset` writes a data set."""

import csv
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, ClassVar
from xml.etree import ElementTree

import yaml
from PIL import Image

from vitrail.data.labels import tidy
from vitrail.data.scan import FOLDER_LABELS
from vitrail.results.base import Annotation
from vitrail.results.coco import coco_file
from vitrail.results.colours import colour
from vitrail.results.files import as_text
from vitrail.results.names import class_folders
from vitrail.results.segmentation import palette_image
from vitrail.spec import Size


class Layout:
    """Writes annotations below `root`, and says where their images go. `stack` closes the files that it keeps open."""

    images: ClassVar[str] = "images"

    def __init__(self, root: Path, labels: Sequence[str], stack: ExitStack) -> None:
        self.root = root
        self.labels = [tidy(label) or str(index) for index, label in enumerate(labels)]
        self.stack = stack
        self.start()

    def start(self) -> None:
        """Write what does not depend on the images."""

    def image_folder(self, annotation: Annotation) -> Path:
        return self.root / self.images

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        """Write the annotation of an image that is already in place."""

    def path(self, name: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def open(self, name: str) -> IO[str]:
        return self.stack.enter_context(self.path(name).open("w", encoding="utf-8", newline=""))

    def write_lines(self, name: str, lines: Iterable[str]) -> None:
        self.path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="")

    def write_mask_classes(self) -> None:
        self.write_lines("classes.txt", (f"{index} {label}" for index, label in enumerate(self.labels)))


class ClassFolders(Layout):
    """One folder for each class. An image with no label is put beside the folders."""

    def start(self) -> None:
        self.folders = class_folders(self.labels)
        renamed = {folder: label for folder, label in zip(self.folders, self.labels, strict=True) if folder != label}
        if renamed:
            self.write_lines(FOLDER_LABELS, [json.dumps(renamed, indent=1)])

    def image_folder(self, annotation: Annotation) -> Path:
        return self.root / self.folders[annotation.records[0]["index"]] if annotation.records else self.root


class LabelTable(Layout):
    """A column of 0 and 1 for each label, so that no character in a label can be taken for a separator."""

    def start(self) -> None:
        self.table = csv.writer(self.open("labels.csv"))
        self.table.writerow(["file", *map(as_text, self.labels)])

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        present = {record["index"] for record in annotation.records}
        ticks = [int(index in present) for index in range(len(self.labels))]
        self.table.writerow([f"{self.images}/{image.name}", *ticks])


class MaskFolders(Layout):
    def start(self) -> None:
        self.write_mask_classes()

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        assert annotation.mask is not None
        palette_image(annotation.mask).save(self.path(f"masks/{image.stem}.png"))


class CocoLayout(Layout):
    def start(self) -> None:
        self.document = self.stack.enter_context(coco_file(self.path("annotations/instances_default.json")))

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        self.document.add(image.name, size, annotation)


class YoloBoxes(Layout):
    images = "images/train"

    def start(self) -> None:
        # Ultralytics demands a val. With no `path`, it starts from this file's folder, wherever that is moved.
        settings = {"train": self.images, "val": self.images, "names": dict(enumerate(self.labels))}
        yaml.safe_dump(settings, self.open("data.yaml"), allow_unicode=True, sort_keys=False)

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        height, width = size
        lines = []
        for record in annotation.records:
            left, top, right, bottom = record["box"]
            centre = (left + right) / 2 / width, (top + bottom) / 2 / height
            sides = (right - left) / width, (bottom - top) / height
            lines.append(" ".join([str(record["index"]), *(f"{value:.8f}" for value in (*centre, *sides))]))
        self.write_lines(f"labels/train/{image.stem}.txt", lines)


class YoloMasks(YoloBoxes):
    """Ultralytics' layout for semantic segmentation, whose masks are grey."""

    def start(self) -> None:
        super().start()
        self.write_mask_classes()

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        assert annotation.mask is not None
        Image.fromarray(annotation.mask).save(self.path(f"masks/train/{image.stem}.png"))


class VocBoxes(Layout):
    """As CVAT writes it: corners count from 0 and have decimals."""

    images = "JPEGImages"
    image_list: ClassVar[str] = "ImageSets/Main/default.txt"

    def start(self) -> None:
        self.listed = self.open(self.image_list)
        colours = [colour(index) for index in range(len(self.labels))]
        if len(set(self.labels)) == len(self.labels) and not any(":" in name or name[0] == "#" for name in self.labels):
            lines = (f"{name}:{r},{g},{b}::" for name, (r, g, b) in zip(self.labels, colours, strict=True))
            self.write_lines("labelmap.txt", lines)
        else:  # a label map cannot hold these names, and CVAT reads this file in its place
            meta = {"label_map": dict(enumerate(self.labels)), "segmentation_colors": colours}
            self.write_lines("dataset_meta.json", [json.dumps(meta)])

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        self.listed.write(f"{image.stem}\n")
        root = ElementTree.Element("annotation")
        _add_fields(root, folder=self.images, filename=image.name)
        _add_fields(ElementTree.SubElement(root, "size"), width=size[1], height=size[0], depth=3)
        for record in annotation.records:
            element = ElementTree.SubElement(root, "object")
            _add_fields(element, name=self.labels[record["index"]], truncated=0, difficult=0)
            left, top, right, bottom = record["box"]
            _add_fields(ElementTree.SubElement(element, "bndbox"), xmin=left, ymin=top, xmax=right, ymax=bottom)
        ElementTree.indent(root)
        ElementTree.ElementTree(root).write(self.path(f"Annotations/{image.stem}.xml"), encoding="utf-8")


class VocMasks(VocBoxes):
    image_list = "ImageSets/Segmentation/default.txt"

    def start(self) -> None:
        super().start()
        self.write_mask_classes()

    def add(self, image: Path, size: Size, annotation: Annotation) -> None:
        assert annotation.mask is not None
        self.listed.write(f"{image.stem}\n")
        palette_image(annotation.mask).save(self.path(f"SegmentationClass/{image.stem}.png"))


# For each kind of annotation, the formats that hold it. The first is the default.
LAYOUTS: dict[str, dict[str, type[Layout]]] = {
    "classes": {"folders": ClassFolders, "coco": CocoLayout},
    "several labels": {"folders": LabelTable, "coco": CocoLayout},
    "boxes": {"coco": CocoLayout, "yolo": YoloBoxes, "voc": VocBoxes},
    "masks": {"folders": MaskFolders, "coco": CocoLayout, "yolo": YoloMasks, "voc": VocMasks},
}
FORMATS = ("folders", "coco", "yolo", "voc")


def _add_fields(parent: ElementTree.Element, **fields: object) -> None:
    for tag, value in fields.items():
        ElementTree.SubElement(parent, tag).text = str(value)
