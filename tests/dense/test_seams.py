"""Boxes across the seams of tiles, from a detector that is always right about what it sees."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from vitrail.data.frame import Frame
from vitrail.inference.runner import Request
from vitrail.inference.seams import Found, join
from vitrail.inference.tiles import Tile, overview, tiles
from vitrail.spec import DetectorSpec, Preprocess, Spec, ViTSpec
from vitrail.tasks.detect import DetectTask

TILE = (64, 96)


def find_red_and_green(pixels, least_side):
    """The outputs of a dense head, with a box around each red or green region."""
    logits = [np.full(2, -20.0)]
    boxes = [np.full(4, 0.5)]
    for index in range(2):
        regions, _ = ndimage.label(pixels[..., index] > 200)
        for rows, columns in ndimage.find_objects(regions):
            start = np.array([columns.start, rows.start])
            stop = np.array([columns.stop, rows.stop])
            if (stop - start).min() >= least_side:
                logits.append(np.where(np.arange(2) == index, 3.0, -20.0))
                boxes.append(np.concatenate([(start + stop) / 2, stop - start]) / np.tile(TILE[::-1], 2))
    return np.array(logits, np.float32), np.array(boxes, np.float32)


def detect(size, objects, least_side=1):
    pixels = np.zeros((*size, 3), np.uint8)
    for index, left, top, right, bottom in objects:
        pixels[top:bottom, left:right, index] = 255
    head = DetectorSpec(tile=TILE, read_as="area")
    preprocess = Preprocess(size=TILE, fit="pad", filter="bilinear")
    spec = Spec(backbone=ViTSpec(), head=head, preprocess=preprocess, labels=("red", "green"))
    engine = SimpleNamespace(run=lambda inputs: (find_red_and_green(each, least_side) for each in inputs))
    [found] = DetectTask().predict(SimpleNamespace(spec=spec, engine=lambda: engine), [pixels], Request())
    return np.column_stack([found.indices, found.boxes])


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10_000), st.integers(8, 46), st.integers(2, 7), st.integers(2, 7))
def test_every_object_is_found_once_and_whole(seed, cell, rows, columns):
    random = np.random.default_rng(seed)
    objects = []
    for top, left in np.ndindex(rows, columns):
        height, width = random.integers(cell // 2, cell - 1, 2)
        objects.append((random.integers(2), left * cell, top * cell, left * cell + width, top * cell + height))
    found = detect((rows * cell + 80, columns * cell + 7), objects)
    assert sorted(found.round().astype(int).tolist()) == sorted(np.array(objects).tolist())


def test_an_object_larger_than_a_tile_is_found_once_among_small_ones():
    small = [(0, 10, 10, 20, 20), (1, 200, 150, 212, 160), (0, 500, 380, 512, 395)]
    large = (0, 100, 60, 420, 330)
    found = detect((400, 520), [*small, large], least_side=4)
    np.testing.assert_allclose(sorted(found.tolist()), sorted([*small, large]), atol=7)


def test_there_is_no_limit_on_the_boxes_of_a_picture():
    objects = [(0, left, top, left + 6, top + 6) for top in range(0, 400, 10) for left in range(0, 300, 10)]
    assert len(detect((400, 300), objects)) == len(objects) == 1200


@pytest.mark.parametrize(
    ("first", "second", "in_overview", "expected"),
    [
        ([[50, 10, 70, 30]], [[51, 10, 71, 30]], [], [[50, 10, 70, 30]]),  # both see all of it
        ([[90, 10, 96, 30]], [], [], []),  # a sliver, of which the tile with the better view knows nothing
        ([], [], [[5, 5, 20, 20]], []),  # the overview answers for large objects alone
        ([], [], [[5, 5, 140, 60]], [[5, 5, 140, 60]]),
    ],
)
def test_the_tile_with_the_best_view_decides(first, second, in_overview, expected):
    whole = Frame((64, 144), (64, 144), TILE)
    parts = [*tiles(whole), Tile.whole(overview(whole))]
    found = [
        Found(np.array(boxes, np.float32).reshape(-1, 4), np.full(len(boxes), score), np.zeros(len(boxes), int))
        for boxes, score in [(first, 0.9), (second, 0.8), (in_overview, 0.7)]
    ]
    assert join(list(zip(parts, found, strict=True))).boxes.tolist() == expected
