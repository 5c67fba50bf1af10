"""Joining the boxes of overlapping tiles into one answer.

Two boxes from different tiles show the same object if they have the same class and agree within the part of the picture
that both tiles see. An object takes the box of a tile that sees all of it, or else the outline of its pieces.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vitrail.inference.tiles import Tile, are_large
from vitrail.results.detection import box_areas

_SAME_OBJECT = 0.5  # the least IoU
_EDGE = 0.02  # a box that ends within this share of a tile from its edge may go on beyond it
_WEAK = 0.5  # a box with less than this share of its object's best score has no say in the outline
_LATER_NEIGHBOURS = ((0, 1), (1, -1), (1, 0), (1, 1))


class Found(NamedTuple):
    """Boxes in pixels of the original."""

    boxes: np.ndarray
    scores: np.ndarray
    classes: np.ndarray

    def at(self, kept: np.ndarray) -> "Found":
        return Found(self.boxes[kept], self.scores[kept], self.classes[kept])


def window_of(tile: Tile) -> np.ndarray:
    """The corners of the part of the original that a tile sees."""
    frame = tile.frame
    corners = frame.boxes_to_original([0, 0, *frame.size[::-1]])
    return corners.clip(0, np.tile(frame.original[::-1], 2).astype(np.float32))


def join(answers: Sequence[tuple[Tile, Found]]) -> Found:
    """One box an object, best first, from the answers of the tiles and, last, of the overview."""
    parts = [tile for tile, _ in answers]
    *found, in_overview = (each for _, each in answers)
    found.append(in_overview.at(are_large(in_overview.boxes, parts[0].frame)))
    windows = [window_of(tile) for tile in parts]
    everything = Found(*map(np.concatenate, zip(*found, strict=True)))
    sources = np.repeat(np.arange(len(parts)), [len(each.scores) for each in found])
    is_cut = np.concatenate([_are_cut(each.boxes, tile) for tile, each in zip(parts, found, strict=True)])
    owned = np.array([[tile.columns.start, tile.rows.start, tile.columns.stop, tile.rows.stop] for tile in parts])

    # Each object is kept in the place of one of its boxes.
    boxes = everything.boxes.copy()
    is_kept = _holds_centre(owned[sources], boxes)
    for members in _objects(_links(parts, windows, found), sources):
        strong = members[everything.scores[members] >= _WEAK * everything.scores[members].max()]
        uncut = strong[~is_cut[strong]]
        candidates = uncut if len(uncut) else strong
        best = candidates[everything.scores[candidates].argmax()]
        if not len(uncut):
            boxes[best] = [*boxes[strong, :2].min(0), *boxes[strong, 2:].max(0)]
        is_kept[members] = False
        is_kept[best] = _holds_centre(owned[sources[members]], boxes[best]).any()
    kept = np.flatnonzero(is_kept)
    return everything._replace(boxes=boxes).at(kept[np.argsort(-everything.scores[kept], kind="stable")])


def iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The intersection over union (n, m) of corners (n, 4) and (m, 4)."""
    start = np.maximum(first[:, None, :2], second[:, :2])
    end = np.minimum(first[:, None, 2:], second[:, 2:])
    shared = (end - start).clip(0).prod(2)
    return shared / (box_areas(first)[:, None] + box_areas(second) - shared + 1e-9)


def _holds_centre(regions: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Whether each region holds its box's centre. An object counts only if the tile that owns its centre found it."""
    centres = (boxes[..., :2] + boxes[..., 2:]) / 2
    return ((regions[:, :2] <= centres) & (centres < regions[:, 2:])).all(1)


def _are_cut(boxes: np.ndarray, tile: Tile) -> np.ndarray:
    """Which boxes reach an edge of the tile that is not an edge of the picture."""
    window = window_of(tile)
    is_seam = np.abs(window - [0, 0, *tile.frame.original[::-1]]) >= 1
    margin = _EDGE * np.tile(window[2:] - window[:2], 2)
    return (is_seam & (np.abs(boxes - window) < margin)).any(1)


def _neighbours(parts: Sequence[Tile]) -> Iterator[tuple[int, int]]:
    """Each pair of tiles that touch, and each tile with the overview."""
    numbers = {tile.place: number for number, tile in enumerate(parts)}
    for place, number in numbers.items():
        if place is not None:
            others = [(place[0] + down, place[1] + across) for down, across in _LATER_NEIGHBOURS]
            yield from ((number, numbers[other]) for other in (*others, None) if other in numbers)


def _links(parts: Sequence[Tile], windows: Sequence[np.ndarray], found: Sequence[Found]) -> list[tuple[int, int]]:
    """The pairs of boxes that show one object, the surest first. Boxes are numbered through all the tiles."""
    starts = np.cumsum([0, *(len(each.scores) for each in found)])
    links = []
    for one, other in _neighbours(parts):
        low = np.tile(np.maximum(windows[one][:2], windows[other][:2]), 2)
        high = np.tile(np.minimum(windows[one][2:], windows[other][2:]), 2)
        first = found[one].boxes.clip(low, high)
        second = found[other].boxes.clip(low, high)
        rows = np.flatnonzero(box_areas(first) > 0)
        columns = np.flatnonzero(box_areas(second) > 0)
        agreement = iou(first[rows], second[columns])
        agreement *= found[one].classes[rows, None] == found[other].classes[columns]
        for row, column in np.argwhere(agreement > _SAME_OBJECT):
            score = min(found[one].scores[rows[row]], found[other].scores[columns[column]])
            links.append((score * agreement[row, column], starts[one] + rows[row], starts[other] + columns[column]))
    return [(int(first), int(second)) for _, first, second in sorted(links, reverse=True)]


def _objects(links: Sequence[tuple[int, int]], sources: np.ndarray) -> list[np.ndarray]:
    """The groups of linked boxes. A tile has told its own boxes apart, so a group has at most one from each."""
    groups: dict[int, dict[int, int]] = {}  # for each box, its group: the box from each of the group's tiles
    for link in links:
        first, second = (groups.setdefault(box, {sources[box]: box}) for box in link)
        if first.keys().isdisjoint(second):
            first.update(second)
            groups.update(dict.fromkeys(second.values(), first))
    distinct = {id(group): group for group in groups.values()}
    return [np.array(list(group.values())) for group in distinct.values()]
