"""VOC's difficult objects in the figures of a detector."""

import numpy as np
import pytest

from vitrail.data.dataset import Boxes
from vitrail.results.detection import Detection
from vitrail.results.precision import box_figures

PLAIN = [200, 200, 240, 240]
DIFFICULT = [0, 0, 100, 100]
INSIDE = [[10 * step, 0, 10 * step + 8, 8] for step in range(9)]


def figures(predicted, difficult=True):
    """One plain object, and one that is difficult or else a crowd. The predictions come best first."""
    xyxy = np.float32([PLAIN, DIFFICULT])
    truth = Boxes(
        xyxy, np.array([0, 0]), np.array([False, True]), np.float32([1600, 1e4]), np.array([False, difficult])
    )
    scores = np.linspace(0.9, 0.5, len(predicted))
    return box_figures([(truth, Detection(np.float32(predicted), scores, np.zeros(len(scores), int), ("a",)))], ["a"])


@pytest.mark.parametrize(
    ("predicted", "map50"),
    [
        ([PLAIN], 1),
        ([DIFFICULT, PLAIN], 1),
        ([[0, 0, 100, 60], PLAIN], 1),
        ([[0, 0, 100, 40], PLAIN], 0.5),
        ([DIFFICULT], 0),
        ([*INSIDE, PLAIN], 0.1),
    ],
)
def test_a_difficult_object_excuses_only_the_box_that_finds_it(predicted, map50):
    result = figures(predicted)
    assert result["map50"] == pytest.approx(map50)
    assert result["classes"][0]["boxes"] == 1


def test_a_crowd_excuses_every_box_inside_it():
    assert figures([*INSIDE, PLAIN], difficult=False)["map50"] == pytest.approx(1)
