"""What the three box formats share: from boxes as written to boxes in the upright picture."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vitrail.data.dataset import Boxes, Dataset, Sample
from vitrail.data.decode import opened, upright_size
from vitrail.data.labels import Numbering, some
from vitrail.data.orientation import orientation, upright_boxes
from vitrail.errors import UnreadableImage
from vitrail.progress import track

log = logging.getLogger(__name__)

_ROUNDING = 0.01  # pixels by which a box may pass the edge without a mention


class Box(NamedTuple):
    name: str
    corners: tuple[float, float, float, float]
    crowd: bool = False
    area: float = 0  # of the object's outline, where that is known
    difficult: bool = False


@dataclass(frozen=True)
class Annotated:
    image: Path
    boxes: list[Box]
    canvas: tuple[float, float] | None  # the height and width that the file states; None: boxes are fractions


def detection_dataset(images: Iterable[Annotated]) -> Dataset:
    """Boxes are cut at the picture's edge, and those left with no area are dropped."""
    labels, samples = Numbering(), []
    notes: dict[str, list[Path]] = defaultdict(list)
    images = sorted(images, key=lambda annotated: annotated.image)
    for annotated in track(images, "Checking boxes", len(images)):
        try:
            with opened(annotated.image) as file:
                (height, width), turn = upright_size(file), orientation(file)
        except UnreadableImage as error:
            log.warning("Left out an image: %s", error)
            continue
        written, note = _in_pixels(annotated, height, width, turn)
        if note:
            notes[note].append(annotated.image)
        xyxy = written.clip(0, [width, height] * 2).astype(np.float32)
        sides = xyxy[:, 2:] - xyxy[:, :2]
        kept = sides.min(1) > 0
        cut = kept & (np.abs(xyxy - written) > _ROUNDING).any(1)
        notes["Dropped %d boxes with no area inside their image"] += [annotated.image] * int((~kept).sum())
        notes["Cut %d boxes at the edge of their image"] += [annotated.image] * int(cut.sum())
        stated = np.array([0 if note else box.area for box in annotated.boxes])
        boxes = Boxes(
            xyxy,
            np.array([labels[box.name] for box in annotated.boxes], np.int64),
            np.array([box.crowd or box.difficult for box in annotated.boxes], bool),
            np.where((stated > 0) & ~cut, stated, sides.prod(1)).astype(np.float32),
            np.array([box.difficult for box in annotated.boxes], bool),
        )[kept]
        samples.append(Sample(annotated.image, tuple(sorted(set(boxes.classes.tolist()))), boxes=boxes))
    for note, paths in notes.items():
        if paths:
            log.warning(note + ": %s", len(paths), some(dict.fromkeys(paths), 2))
    return Dataset("detect", tuple(labels), tuple(samples))


def _in_pixels(annotated: Annotated, height: int, width: int, turn: int) -> tuple[np.ndarray, str | None]:
    """The corners in the upright image, and a message where that is not the canvas they were drawn on."""
    corners = np.array([box.corners for box in annotated.boxes], np.float64).reshape(-1, 4)
    canvas = annotated.canvas
    if canvas is None:
        return corners * ([width, height] * 2), None
    if canvas == (height, width) or min(canvas) <= 1 or not len(corners):
        return corners, None
    if canvas == (width, height) and turn > 4:
        turned = upright_boxes(corners, turn, (height, width))
        return turned, "Turned the boxes of %d images that were labelled lying on their side"
    if abs(canvas[0] * width / canvas[1] - height) <= 1:
        scale = [width / canvas[1], height / canvas[0]] * 2
        return corners * scale, "Scaled the boxes of %d images that were labelled at another size"
    return corners, "Check the boxes of %d images whose annotation states another shape than they have"
