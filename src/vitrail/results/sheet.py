"""A sheet of a data set's examples with their labels, masks or boxes, which shows a misreading at a glance."""

import math
import random
import textwrap
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import open_to_show
from vitrail.data.masks import IGNORED
from vitrail.errors import UnreadableImage
from vitrail.results.colours import colour
from vitrail.results.figures import save_png
from vitrail.results.lettering import font

_EXAMPLES = 24
_COLUMNS = 6
_SIDE = 256
_GAP = 8
_FONT_SIZE = 13
_LINE = 17
_LINES_BELOW = 3
_CHARACTERS_A_LINE = 34
_MAX_CANDIDATES = 2000
_MAX_IN_LEGEND = 60


def draw_sheet(dataset: Dataset, path: Path) -> list[str]:
    """Write the sheet as a PNG. Returns the errors of the examples that cannot be read."""
    tiles = []
    errors = []
    shown: set[int] = set()
    for part, sample in _examples(dataset):
        try:
            tiles.append(_tile(dataset, part, sample))
            shown.update(sample.classes)
        except UnreadableImage as error:
            errors.append(str(error))
    columns = min(max(len(tiles), 3), _COLUMNS)
    step_x = _SIDE + _GAP
    step_y = max((tile.height for tile in tiles), default=0) + _GAP
    in_legend = sorted(shown)[:_MAX_IN_LEGEND] if dataset.task in ("segment", "detect") else []
    top = _GAP + _LINE * math.ceil(len(in_legend) / columns) + (_GAP if in_legend else 0)
    sheet = Image.new("RGB", (_GAP + columns * step_x, top + step_y * math.ceil(len(tiles) / columns)), "white")
    pen = ImageDraw.Draw(sheet)
    for place, index in enumerate(in_legend):
        x = _GAP + place % columns * step_x
        y = _GAP + place // columns * _LINE
        pen.rectangle((x, y + 2, x + _FONT_SIZE, y + 2 + _FONT_SIZE), colour(index))
        _write(pen, (x + _LINE + 2, y), dataset.labels[index][: _CHARACTERS_A_LINE - 3], "black")
    for place, tile in enumerate(tiles):
        sheet.paste(tile, (_GAP + place % columns * step_x, top + place // columns * step_y))
    save_png(sheet, path)
    return errors


def _examples(dataset: Dataset) -> list[tuple[str, Sample]]:
    """The samples to show, each after its split's name. The class, and then the split, shown least goes next."""
    generator = random.Random(0)
    candidates = []
    for part, samples in (("train", dataset.train), ("val", dataset.val), ("test", dataset.test)):
        drawn = generator.sample(samples, min(len(samples), _MAX_CANDIDATES))
        candidates += [(part if dataset.val or dataset.test else "", sample) for sample in drawn]
    shown: Counter[int | str] = Counter()

    def times_shown(place: int) -> tuple[int, int]:
        part, sample = candidates[place]
        return min(shown[index] for index in sample.classes or [-1]), shown[part]

    examples: list[tuple[str, Sample]] = []
    while candidates and len(examples) < _EXAMPLES:
        part, sample = candidates.pop(min(range(len(candidates)), key=times_shown))
        shown.update([part, *(sample.classes or [-1])])
        examples.append((part, sample))
    return sorted(examples, key=lambda example: example[1].classes)


def _tile(dataset: Dataset, part: str, sample: Sample) -> Image.Image:
    picture = open_to_show(sample.path, (_SIDE, _SIDE))
    height, width = (max(round(side * _SIDE / max(picture.size)), 1) for side in picture.size)
    image = picture.image.convert("RGB").resize((width, height), box=picture.box)
    if sample.mask:
        image = _with_mask(image, dataset.read_mask(sample))
    if sample.boxes is not None:
        scale = np.tile(np.divide(image.size, picture.size[::-1]), 2)
        pen = ImageDraw.Draw(image)
        for corners, index in zip((sample.boxes.xyxy * scale).tolist(), sample.boxes.classes.tolist(), strict=True):
            pen.rectangle(corners, outline=colour(index), width=2)

    tile = Image.new("RGB", (_SIDE, image.height + _LINES_BELOW * _LINE), "white")
    tile.paste(image)
    labels = sample.caption or ", ".join(dataset.labels[index] for index in sample.classes)
    lines = textwrap.wrap(labels, _CHARACTERS_A_LINE, max_lines=_LINES_BELOW - 1, placeholder="…")
    pen = ImageDraw.Draw(tile)
    for row, line in enumerate([*lines, f"{part} {sample.path.name}"]):
        ink = "black" if row < len(lines) else "dimgray"
        _write(pen, (0, image.height + row * _LINE), line, ink)
    return tile


def _write(pen: ImageDraw.ImageDraw, corner: tuple[int, int], text: str, ink: str) -> None:
    """Draw `text` on one line. A file's name may hold bytes that are not Unicode."""
    pen.text(corner, " ".join(text.encode(errors="replace").decode().split()), ink, font(_FONT_SIZE))


def _with_mask(image: Image.Image, mask: np.ndarray) -> Image.Image:
    """Each class is tinted in its colour, and ignored pixels are darkened."""
    colours = np.array([(0, 0, 0) if index == IGNORED else colour(index) for index in range(256)], np.uint8)
    small = np.asarray(Image.fromarray(mask).resize(image.size, Image.Resampling.NEAREST))
    return Image.blend(image, Image.fromarray(colours[small]), 0.5)
