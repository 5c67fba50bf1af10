"""A sheet of answers, each drawn on its picture."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from vitrail.data.dataset import Sample
from vitrail.data.decode import open_to_show
from vitrail.results.base import Result
from vitrail.results.colours import colour
from vitrail.results.detection import Detection
from vitrail.results.figures import save_png
from vitrail.results.lettering import font, one_line
from vitrail.spec import Preprocess

_BOX = (560, 400)
_SIDES_WITH_BOXES = (480, 1024)  # the longer side of a picture with boxes: the least and the most
_MAX_NAMED = 40  # with more boxes, their names would hide the picture
_GAP = 4
_FONT_SIZE = 13
_LINE = 18


def draw_examples(answers: Sequence[tuple[Path, Result]], path: Path, preprocess: Preprocess | None = None) -> None:
    """Two to a row. `preprocess` is the model's."""
    drawn = []
    for file, result in answers:
        image = open_to_show(file, preprocess=preprocess).image
        drawn.append(ImageOps.contain(result.draw(image), _BOX))
    _save_in_pairs(drawn, path)


def draw_true_and_found(answers: Sequence[tuple[Sample, Detection]], path: Path, preprocess: Preprocess) -> None:
    """A row for each picture: its true boxes on the left, and the predicted ones on the right."""
    drawn = []
    for sample, found in answers:
        assert sample.boxes is not None
        picture = open_to_show(sample.path, _BOX, preprocess)
        scale = float(np.clip(max(picture.size), *_SIDES_WITH_BOXES)) / max(picture.size)
        height, width = (max(round(side * scale), 1) for side in picture.size)
        image = picture.image.resize((width, height), box=picture.box)
        truth = sample.boxes[~sample.boxes.crowd]
        names = [found.labels[index] for index in truth.classes]
        title = f"true: {len(names)} in {sample.path.name.encode(errors='replace').decode()}"
        drawn.append(_with_boxes(image, title, truth.xyxy * scale, truth.classes, names))
        names = [f"{record['label']} {record['score']:.0%}" for record in found.records()]
        drawn.append(_with_boxes(image, f"predicted: {len(names)}", found.boxes * scale, found.indices, names))
    _save_in_pairs(drawn, path)


def _with_boxes(image: Image.Image, title: str, xyxy: np.ndarray, classes: np.ndarray, names: list[str]) -> Image.Image:
    canvas = ImageOps.expand(image, (0, _LINE, 0, 0), "white")
    pen = ImageDraw.Draw(canvas)
    pen.text((0, 0), one_line(title), "black", font(_FONT_SIZE))
    for box, index, name in zip((xyxy + np.array([0, _LINE, 0, _LINE])).tolist(), classes, names, strict=True):
        pen.rectangle(box, outline=colour(index), width=2)
        if len(names) <= _MAX_NAMED:
            corner = (box[0], max(box[1] - _LINE, _LINE))
            pen.rectangle(pen.textbbox(corner, one_line(name), font(_FONT_SIZE)), colour(index))
            pen.text(corner, one_line(name), "black", font(_FONT_SIZE))
    return canvas


def _save_in_pairs(drawn: Sequence[Image.Image], path: Path) -> None:
    width, height = np.max([each.size for each in drawn], axis=0) + _GAP
    sheet = Image.new("RGB", (width * min(len(drawn), 2), height * math.ceil(len(drawn) / 2)), "white")
    for place, each in enumerate(drawn):
        sheet.paste(each, (place % 2 * width, place // 2 * height))
    save_png(sheet, path)
