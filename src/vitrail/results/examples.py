"""A sheet of answers, each drawn on its picture."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vitrail.data.decode import open_to_show
from vitrail.results.base import Result
from vitrail.results.figures import save_png
from vitrail.spec import Preprocess

_BOX = (560, 400)
_GAP = 4


def draw_examples(answers: Sequence[tuple[Path, Result]], path: Path, preprocess: Preprocess | None = None) -> None:
    """Two to a row. `preprocess` is the model's."""
    drawn = []
    for file, result in answers:
        image = open_to_show(file, preprocess=preprocess).image
        drawn.append(ImageOps.contain(result.draw(image), _BOX))
    width, height = np.max([each.size for each in drawn], axis=0) + _GAP
    sheet = Image.new("RGB", (width * min(len(drawn), 2), height * math.ceil(len(drawn) / 2)), "white")
    for place, each in enumerate(drawn):
        sheet.paste(each, (place % 2 * width, place // 2 * height))
    save_png(sheet, path)
