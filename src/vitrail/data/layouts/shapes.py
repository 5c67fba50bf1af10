"""What the formats of drawn shapes share: from shapes as they are written to boxes, masks or classes."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vitrail.data.dataset import Boxes, Dataset, DataTask, Sample
from vitrail.data.decode import opened, upright_size
from vitrail.data.labels import Numbering, natural_order, some, spelling_key, tidy
from vitrail.data.layouts.class_labels import classified
from vitrail.data.layouts.names import names_files
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.text import number
from vitrail.data.layouts.tree import Tree, spread
from vitrail.data.masks import IGNORED, Outlines, Region
from vitrail.data.orientation import orientation, upright_boxes
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.progress import track
from vitrail.spec import Size

_ROUNDING = 0.01  # pixels by which a box may pass the edge without a mention
_IMAGES_SAMPLED = 200
_BACKGROUND_NAMES = ("background", "_background_", "__background__")
_IGNORED_NAME = "__ignore__"  # LabelMe's

Corners = tuple[float, float, float, float]  # left, top, right, bottom
Mentions = dict[str, list[str]]  # a message, and an image for each time that it applies


class Shape(NamedTuple):
    name: str
    corners: Corners | None = None  # None: the name is a class of the whole image
    polygons: Sequence[np.ndarray] = ()  # each (n, 2), as x and y
    runs: Mapping[str, Any] | None = None  # a mask in COCO's run-length encoding
    crowd: bool = False
    difficult: bool = False
    area: float = 0  # within the outline, where that is stated


class Annotated(NamedTuple):
    shapes: Sequence[Shape | str]  # a string is the kind of a shape that has no area, such as "point"
    canvas: tuple[float, float] | None  # the height and width that the file states, or 0; None: shapes are fractions

    def drawn(self) -> list[Shape]:
        return [shape for shape in self.shapes if isinstance(shape, Shape) and shape.corners]

    def tags(self) -> list[str]:
        return [shape.name for shape in self.shapes if isinstance(shape, Shape) and not shape.corners]


def stated_size(get: Callable[[str], object], place: object, *keys: str) -> tuple[float, float]:
    """The height and the width under `keys`, each 0 where it is not stated."""
    height, width = (number(str(get(key) or "").strip() or 0, f"{place}, {key}") for key in keys or ("height", "width"))
    return height, width


def polygon(name: str, points: np.ndarray) -> Shape:
    return Shape(name, bounds([points]), [points])


def ellipse(name: str, x: float, y: float, x_radius: float, y_radius: float, degrees: float = 0) -> Shape:
    angles = np.linspace(0, 2 * math.pi, 64, endpoint=False)
    points = np.stack([x + x_radius * np.cos(angles), y + y_radius * np.sin(angles)], 1)
    return polygon(name, rotated(points, degrees, (x, y)))


def bounds(polygons: Sequence[np.ndarray]) -> Corners:
    points = np.concatenate(polygons)
    return (*points.min(0).tolist(), *points.max(0).tolist())


def corner_points(corners: Corners) -> np.ndarray:
    left, top, right, bottom = corners
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float64)


def rotated(points: np.ndarray, degrees: float, centre: tuple[float, float]) -> np.ndarray:
    """The points turned clockwise, as seen in the picture, around `centre`."""
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    return (points - centre) @ np.array([[cos, sin], [-sin, cos]]) + centre


def points_of(values: object, place: str) -> np.ndarray:
    """(n, 2) from a list of pairs, or from a flat list of x, y, x, y."""
    if isinstance(values, list) and all(isinstance(value, list) and len(value) == 2 for value in values):
        values = [each for pair in values for each in pair]
    if not isinstance(values, list) or not values or len(values) % 2:
        raise VitrailError(f"{place}: the points must be pairs of x and y")
    return np.array([number(value, place) for value in values]).reshape(-1, 2)


def shape_readings(
    tree: Tree,
    task: DataTask | None,
    images: Collection[str],
    read: Callable[[str], Annotated],
    *,
    is_for_boxes: bool = False,
    problems: Sequence[str] = (),
    **details: Any,
) -> Iterator[Reading]:
    """The reading for `task`, or else for the commonest kind of shape. `details` are fields of the reading.

    `is_for_boxes`: the format is meant for detection, so that its outlines are masks only on request.
    """
    if not images:
        return
    ordered = sorted(images, key=lambda image: image.split("/"))
    sampled = [read(image) for image in spread(ordered, _IMAGES_SAMPLED)]
    drawn = [shape for annotated in sampled for shape in annotated.drawn()]
    outlined = [shape for shape in drawn if shape.polygons or shape.runs]
    chosen: DataTask = "detect"
    if any(annotated.tags() for annotated in sampled) and (not drawn or task == "classify"):
        chosen = "classify"
    elif outlined and (task == "segment" or (task is None and not is_for_boxes and 2 * len(outlined) > len(drawn))):
        chosen = "segment"

    def load(wanted: Sequence[str], notes: Notes) -> Loaded:
        notes.problems += problems
        if outlined and task is None:
            other = "detect takes boxes" if chosen == "segment" else "segment takes outlines"
            notes.remarks.append(f"--task {other}")
        return load_shapes(tree, chosen, {image: read(image) for image in wanted}, notes)

    parts = {image: tree.part(image) for image in ordered}
    yield Reading(task=chosen, evidence=Evidence.ANNOTATIONS, images=parts, load=load, **details)


def one_file_readings(
    tree: Tree, task: DataTask | None, files: dict[str, str], read: Callable[[Path], Annotated], source: str
) -> Iterator[Reading]:
    """As `shape_readings`, for a format in which each image has a file, whose folder may name the image's part."""
    for reading in shape_readings(tree, task, files, lambda image: read(tree.path(files[image])), source=source):
        parts = {image: part or tree.part(files[image]) for image, part in reading.images.items()}
        yield replace(reading, images=parts, files=[*files.values(), *names_files(tree)], lacking=f"no {source} file")


def not_there(names: Sequence[str]) -> list[str]:
    return [f"Left out the annotated images that are not there: {some(names, 3)}"] if names else []


def load_shapes(tree: Tree, task: DataTask, images: dict[str, Annotated], notes: Notes) -> Loaded:
    if skipped := {kind for annotated in images.values() for kind in annotated.shapes if isinstance(kind, str)}:
        notes.problems.append(f"Left out the shapes of a kind that is not read: {some(sorted(skipped))}")
    if task == "classify":
        return classified(tree, {image: annotated.tags() for image, annotated in images.items()}, notes)
    mentions: Mentions = defaultdict(list)
    placed = _placed(tree, images, notes, mentions)
    loaded = _with_masks(tree, placed) if task == "segment" else _with_boxes(tree, placed, mentions)
    for message, files in mentions.items():
        if files:
            notes.problems.append(f"{message % len(files)}: {some(map(tree.path, dict.fromkeys(files)), 2)}")
    return loaded


class _Placed(NamedTuple):
    image: str
    size: Size
    shapes: list[Shape]  # those that are drawn
    to_pixels: Callable[[np.ndarray], np.ndarray]  # from corners (n, 4) as they are written, to the upright image
    is_as_stated: bool


def _placed(tree: Tree, images: dict[str, Annotated], notes: Notes, mentions: Mentions) -> Iterator[_Placed]:
    for image, annotated in track(images.items(), "Checking shapes", len(images)):
        try:
            with opened(tree.path(image)) as file:
                size = upright_size(file)
                exif_code = orientation(file)
        except UnreadableImage as error:
            notes.leave_out([image], str(error))
            continue
        shapes = annotated.drawn()
        to_pixels, message = _to_pixels(annotated.canvas, size, exif_code)
        if message and shapes:
            mentions[message].append(image)
        yield _Placed(image, size, shapes, to_pixels, message is None)


def _to_pixels(
    canvas: tuple[float, float] | None, size: Size, exif_code: int
) -> tuple[Callable[[np.ndarray], np.ndarray], str | None]:
    """A function from corners as written to pixels of the image, and a message if its size is not the stated one."""
    height, width = size
    if canvas is None:
        return lambda corners: corners * ([width, height] * 2), None
    if canvas == size or min(canvas) <= 1:
        return lambda corners: corners, None
    if canvas == (width, height) and exif_code > 4:
        message = "Turned the shapes of %d images that were labelled lying on their side"
        return lambda corners: upright_boxes(corners, exif_code, size), message
    if abs(canvas[0] * width / canvas[1] - height) <= 1:
        scale = [width / canvas[1], height / canvas[0]] * 2
        return lambda corners: corners * scale, "Scaled the shapes of %d images that were labelled at another size"
    return lambda corners: corners, "Check the shapes of %d images whose annotation states another size than they have"


def _with_boxes(tree: Tree, images: Iterable[_Placed], mentions: Mentions) -> Loaded:
    """Boxes are cut at the picture's edge, and those left with no area are dropped."""
    labels = Numbering()
    samples = []
    for image, (height, width), shapes, to_pixels, is_as_stated in images:
        written = to_pixels(np.array([shape.corners for shape in shapes], np.float64).reshape(-1, 4))
        xyxy = written.clip(0, [width, height] * 2).astype(np.float32)
        sides = xyxy[:, 2:] - xyxy[:, :2]
        kept = sides.min(1) > 0
        cut = kept & (np.abs(xyxy - written) > _ROUNDING).any(1)
        mentions["Dropped %d boxes with no area inside their image"] += [image] * int((~kept).sum())
        mentions["Cut %d boxes at the edge of their image"] += [image] * int(cut.sum())
        stated_area = np.array([shape.area if is_as_stated else 0 for shape in shapes])
        boxes = Boxes(
            xyxy=xyxy,
            classes=np.array([labels[shape.name] for shape in shapes], np.int64),
            crowd=np.array([shape.crowd or shape.difficult for shape in shapes], bool),
            area=np.where((stated_area > 0) & ~cut, stated_area, sides.prod(1)).astype(np.float32),
            difficult=np.array([shape.difficult for shape in shapes], bool),
        )[kept]
        samples.append((image, Sample(tree.path(image), tuple(sorted(set(boxes.classes.tolist()))), boxes=boxes)))
    return Loaded(Dataset("detect", tuple(labels)), samples)


def _with_masks(tree: Tree, placed: Iterable[_Placed]) -> Loaded:
    """What no shape covers is background. A box is filled like any other shape."""
    images = list(placed)
    labels, indices = with_background({shape.name for image in images for shape in image.shapes})
    samples = []
    for image, size, shapes, to_pixels, _ in images:
        regions = []
        for shape in shapes:
            assert shape.corners
            outlines = shape.polygons or ([] if shape.runs else [corner_points(shape.corners)])
            # A point is moved like a box with no area.
            polygons = [to_pixels(np.hstack([points, points]))[:, :2].astype(np.float32) for points in outlines]
            regions.append(Region(indices[shape.name], polygons, shape.runs))
        classes = tuple(sorted({0, *(region.value for region in regions)} - {IGNORED}))
        samples.append((image, Sample(tree.path(image), classes, Outlines(size, regions))))
    return Loaded(Dataset("segment", labels), samples)


def with_background(names: set[str]) -> tuple[tuple[str, ...], dict[str, int]]:
    """The labels, and the index of each name. Names that differ only in letter case are one class."""
    labels = ["background"]
    by_key = dict.fromkeys(_BACKGROUND_NAMES, 0) | {_IGNORED_NAME: IGNORED}
    for name in sorted(names, key=natural_order):
        if spelling_key(name) not in by_key:
            by_key[spelling_key(name)] = len(labels)
            labels.append(tidy(name))
    if len(labels) > IGNORED:
        raise VitrailError(f"the shapes have {len(labels)} classes, and a mask holds at most {IGNORED}")
    return tuple(labels), {name: by_key[spelling_key(name)] for name in names}
