from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support import noise_image

import vitrail
from vitrail.optimize.confirmation import of_rare_classes
from vitrail.optimize.evidence import Drop, images_needed
from vitrail.optimize.reference import Reference


def sure_of(classes):
    return 10 * torch.eye(3)[classes]


@pytest.mark.parametrize("budget", [0.005, 0.01, 0.02])
def test_no_loss_on_a_few_images_proves_nothing(budget):
    assert not Drop.of_images(np.zeros(10)).is_within(budget)
    assert not Drop.of_folds(0.0, [0.0] * 10, 10).is_within(budget)
    assert Drop.of_images(np.zeros(images_needed(budget))).is_within(budget)
    assert Drop.of_folds(0.0, [0.0] * 20, images_needed(budget)).is_within(budget)


def test_a_rare_class_does_not_pay_for_the_budget():
    classes = np.array([0] * 1000 + [1] * 990 + [2] * 10)
    reference = Reference(sure_of(classes), multi_label=False)
    without_the_rare = sure_of(classes % 2)
    spread = sure_of(np.where(np.arange(2000) % 200 == 0, 1 - classes, classes))
    for logits, is_fair in [(without_the_rare, False), (spread, True)]:
        assert Drop.of_images(reference.expected_drop(logits)).is_within(0.01)
        assert reference.spares_every_class(logits, 0.01) == is_fair


def test_a_class_that_the_confirming_images_lack_is_checked_on_the_searching_ones():
    searched, confirming = (Reference(sure_of(classes), False) for classes in ([0, 2, 1, 2], [0, 1] * 50))
    assert of_rare_classes(searched, confirming) == [1, 3]


def test_no_class_is_rare_where_most_have_one_image():
    searched = Reference(sure_of([0, 2]), False)
    assert of_rare_classes(searched, Reference(sure_of([0, 1]), False)) == []


def test_a_detector_is_not_changed_on_the_evidence_of_ten_images(tmp_path):
    model = vitrail.load(Path(__file__).parents[1] / "checkpoints/format_1/detector")
    (tmp_path / "classes.txt").write_text("\n".join(model.labels))
    for number in range(16):
        Image.fromarray(noise_image(seed=number)).save(tmp_path / f"{number}.png")
        (tmp_path / f"{number}.txt").write_text("0 0.5 0.5 0.4 0.4")
    report = model.optimize(tmp_path).report
    assert report["images"] == 10 and not report["levers"] and "too few" in report["notes"][-1]
