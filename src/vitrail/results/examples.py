"""A sheet of answers, each drawn on its picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vitrail.data.decode import open_to_show
from vitrail.results.base import Result
from vitrail.results.figures import save_png

_BOX = (560, 400)
_GAP = 4


def draw_examples(answers: Sequence[tuple[Path, Result]], path: Path) -> None:
    """Two to a row."""
    drawn = [ImageOps.contain(result.draw(open_to_show(image).image), _BOX) for image, result in answers]
    width, height = np.max([each.size for each in drawn], axis=0) + _GAP
    sheet = Image.new("RGB", (width * min(len(drawn), 2), height * -(-len(drawn) // 2)), "white")
    for place, each in enumerate(drawn):
        sheet.paste(each, (place % 2 * width, place // 2 * height))
    save_png(sheet, path)
