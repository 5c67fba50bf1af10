import numpy as np
import pytest
from sklearn.metrics import jaccard_score

from vitrail.data.dataset import Boxes
from vitrail.errors import VitrailError
from vitrail.results.detection import Detection
from vitrail.results.overlap import mask_figures
from vitrail.results.precision import box_figures

LABELS = ("a", "b", "c")


def truth(*rows):
    rows = np.array(rows, np.float32).reshape(-1, 6)
    return Boxes(rows[:, :4], rows[:, 4].astype(int), rows[:, 5] == 1, (rows[:, 2:4] - rows[:, :2]).prod(1))


def found(*rows):
    rows = np.array(rows, np.float32).reshape(-1, 6)
    return Detection(rows[:, :4], rows[:, 5], rows[:, 4].astype(int), LABELS)


def test_iou_equals_scikit_learn_over_the_pixels_that_count():
    random = np.random.default_rng(0)
    true, said = random.choice(np.uint8([0, 2, 255]), (3, 20, 30)), random.integers(3, size=(3, 20, 30), dtype=np.uint8)
    figures = mask_figures(zip(true, said, strict=True), LABELS)
    wanted = jaccard_score(true[true != 255], said[true != 255], labels=[0, 2], average=None)
    assert {row["label"]: row["iou"] for row in figures["classes"]} == pytest.approx({"a": wanted[0], "c": wanted[1]})
    assert figures["miou"] == pytest.approx(wanted.mean())


def test_map_follows_coco_on_crowds_empty_images_and_loose_boxes(capsys):
    pairs = [
        (truth([0, 0, 10, 10, 0, 0], [50, 50, 90, 90, 0, 1]), found([60, 60, 70, 70, 0, 0.9], [0, 0, 10, 10, 0, 0.8])),
        (truth(), found([0, 0, 5, 5, 2, 0.9])),
        (truth([0, 0, 100, 10, 2, 0]), found([0, 0, 72, 10, 2, 0.5])),
    ]
    figures = box_figures(pairs, LABELS)
    # The box in the crowd is no mistake. Class c has one mistake first, then a hit at five of the ten overlaps.
    assert [(row["label"], row["boxes"]) for row in figures["classes"]] == [("a", 1), ("c", 1)]
    assert [row["ap"] for row in figures["classes"]] == pytest.approx([1, 0.25])
    assert (figures["map"], figures["map50"]) == pytest.approx((0.625, 0.75))
    assert capsys.readouterr().out == ""


def test_finding_nothing_scores_zero_and_having_nothing_to_find_is_an_error():
    assert box_figures([(truth([0, 0, 9, 9, 1, 0]), found())], LABELS)["map"] == 0
    with pytest.raises(VitrailError, match="no boxes"):
        box_figures([(truth(), found())], LABELS)
    with pytest.raises(VitrailError, match="ignored"):
        mask_figures([(np.full((2, 2), 255, np.uint8), np.zeros((2, 2), np.uint8))], LABELS)
