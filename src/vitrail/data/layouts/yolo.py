"""YOLO: a text file for each image, and the class names in data.yaml or classes.txt."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vitrail.data.dataset import DataTask
from vitrail.data.labels import some
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.names import names_files, read_names
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape, polygon, shape_readings
from vitrail.data.layouts.text import lines_of, number, read_start
from vitrail.data.layouts.tree import YAML_SUFFIXES, Tree, folder_of, spread, suffix_of
from vitrail.data.layouts.yolo_settings import Settings, read_settings
from vitrail.errors import VitrailError

_BOX_START = re.compile(r"^\W*\d[\d.]*(?:[\s,;]+-?[\d.]+){3}", re.MULTILINE)
_LARGEST_FRACTION = 2  # a box may pass the edge, but larger numbers are pixels
_FILES_SAMPLED = 500


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    if tree.chosen and suffix_of(tree.chosen) not in YAML_SUFFIXES:
        return
    paired = lookup.companions(tree.files(".txt"))
    if not _hold_boxes(tree, paired):
        paired = {}
    if not paired and not tree.annotations(*YAML_SUFFIXES):
        return
    settings = read_settings(lookup)
    if settings:
        outside = [image for image in settings.parts if image not in tree.stems]
        paired |= {image: file for image in outside if (file := _label_file(image))}
    if not paired:
        if settings and (tree.chosen or not tree.images):
            cause = settings.problems[0] if settings.problems else f"{tree.path(settings.file)}: no image has labels"
            raise VitrailError(f"{cause}: check path, train and val, and that labels/ lies beside images/")
        return
    files = [*paired.values(), *([settings.file, *settings.lists] if settings else names_files(tree))]
    settings = settings or Settings("", read_names(tree))
    is_complete = "train" in settings.parts.values()
    images = _images(tree, paired, settings, is_complete)
    problems = list(settings.problems)
    if empty := [image for image in images if image not in paired]:
        problems.append(f"Took the images that have no text file to show no object: {some(map(tree.path, empty), 3)}")
    yield from shape_readings(
        tree,
        task,
        images,
        lambda image: Annotated(_shapes(tree.path(paired[image]), settings) if image in paired else [], None),
        is_for_boxes=True,
        problems=problems,
        source="YOLO text files",
        files=files,
        stated_parts=settings.parts,
        lacking=f"not listed in {settings.file}, or in a folder without labels" if is_complete else "no labels",
        is_complete=is_complete,
    )


def _hold_boxes(tree: Tree, paired: dict[str, str]) -> bool:
    """Whether some of the text files hold rows of numbers. They may be captions instead."""
    return any(_BOX_START.search(read_start(tree.path(file))) for file in spread(list(paired.values()), _FILES_SAMPLED))


def _label_file(image: str) -> str | None:
    """Ultralytics' rule: labels/ takes the place of the last images/ in the path."""
    before, found, after = image.rpartition("/images/")
    file = (f"{before}/labels/{after}" if found else image).rpartition(".")[0] + ".txt"
    return file if os.path.isfile(file) else None  # noqa: PTH113 (a Path for each of many files is slow)


def _images(tree: Tree, paired: dict[str, str], settings: Settings, is_complete: bool) -> list[str]:
    """The images of the data set. One without a text file shows no object, unless nothing around it has one."""
    if is_complete:
        labelled_parts = {settings.parts.get(image) for image in paired}
        return [image for image, part in settings.parts.items() if part in labelled_parts]
    labelled_folders = set(map(folder_of, paired))
    images = dict.fromkeys((*tree.images, *settings.parts))
    return [image for image in images if folder_of(image) in labelled_folders]


def _shapes(path: Path, settings: Settings) -> list[Shape]:
    return [_shape(row, f"{path}, line {line}", settings) for line, row in lines_of(path)]


def _shape(row: str, place: str, settings: Settings) -> Shape:
    row = row.partition("#")[0].strip(",; \t")
    cells = re.split(r"\s*;\s*|\s*,\s+|\s+", row)
    first, *rest = cells if len(cells) > 1 else row.split(",")
    values = [number(cell, place) for cell in rest]
    is_outline = len(values) >= 6 and len(values) % 2 == 0 and not settings.has_keypoints
    if len(values) < 4 or not (len(values) <= 5 or is_outline or settings.has_keypoints):  # a fifth is a confidence
        raise VitrailError(f"{place}: a box is five numbers: class, centre x, centre y, width and height")
    if max(values if is_outline else values[:4]) > _LARGEST_FRACTION:
        raise VitrailError(f"{place}: coordinates must be fractions of the image from 0 to 1, not pixels")
    index = number(first, place)
    names = settings.names.by_value
    if names and index not in names:
        known = f"{settings.names.path} names {min(names)} to {max(names)}"
        raise VitrailError(f"{place}: there is no class {first}: {known}")
    if index < 0 or index % 1:
        raise VitrailError(f"{place}: there is no class {first}: classes are whole numbers from 0")
    name = names.get(int(index), str(int(index)))
    if is_outline:
        return polygon(name, np.reshape(values, (-1, 2)))
    x, y, width, height = values[:4]
    return Shape(name, (x - width / 2, y - height / 2, x + width / 2, y + height / 2))
