"""Plans are pure functions of facts, so nothing here trains or reads an image."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from vitrail.data.dataset import Dataset, Sample
from vitrail.spec import DetectorSpec, MAESpec, Preprocess, Spec, ViTSpec
from vitrail.training.classification.plan import Accuracies, plan_classifier, plan_fine_tune, plan_scratch
from vitrail.training.options import Options
from vitrail.training.plan import Facts
from vitrail.training.pretraining import plan_mae
from vitrail.training.tasks.detect import plan_detector
from vitrail.training.tasks.segment import plan_segmenter

VIT = ViTSpec(width=384, depth=12, heads=6, patch=14, grid=(16, 16))
SPEC = Spec(backbone=VIT, preprocess=Preprocess(size=(224, 224)))


def facts(size=(384, 512), device="cpu", gmacs=math.inf, val=150, **options):
    samples = tuple(Sample(Path(f"{number}.png"), (number % 2,)) for number in range(1000 + val))
    dataset = Dataset("classify", ("a", "b"), samples[:1000], samples[1000:])
    return Facts(options=Options(**options), dataset=dataset, image_sizes=np.array([size]), device=device, gmacs=gmacs)


def fine_tune(given, accuracy, epochs=math.inf, last_block=None):
    accuracies = Accuracies(accuracy, last_block or accuracy)
    return plan_fine_tune(given, VIT, plan_classifier(given, SPEC), 12, accuracies, epochs, is_cached=True)


@pytest.mark.parametrize(
    ("given", "side"),
    [(facts(), 196), (facts(device="cuda"), 224), (facts(size=(28, 28)), 112), (facts(minutes=1, gmacs=2000), 112)],
)
def test_the_input_is_smaller_for_small_images_and_short_runs(given, side):
    assert plan_classifier(given, SPEC).size == (side, side)


def test_a_short_run_spends_more_on_the_input_where_the_head_does_the_learning():
    sides = [plan_classifier(facts(minutes=1, gmacs=5000, tune=tune), SPEC).size[0] for tune in (None, "full")]
    assert sides == [154, 112]


@pytest.mark.parametrize(
    ("given", "accuracy", "epochs", "frozen_blocks", "cached"),
    [
        (facts(), 0.95, math.inf, 6, True),
        (facts(), 0.8, math.inf, 0, False),
        (facts(size=(28, 28)), 0.8, math.inf, 2, False),
        (facts(tune="full"), 0.95, math.inf, 0, False),
        (facts(device="cuda"), 0.95, math.inf, 6, False),
        (facts(minutes=1, gmacs=2000), 0.8, 0.5, 6, True),
        (facts(minutes=60, gmacs=1e6), 0.95, 20, 6, False),
    ],
)
def test_accuracy_and_time_choose_the_layers_that_learn(given, accuracy, epochs, frozen_blocks, cached):
    plan = fine_tune(given, accuracy, epochs)
    assert (plan.trains, plan.frozen_blocks, plan.cached) == (True, frozen_blocks, cached)


def test_a_head_that_is_enough_ends_the_run_unless_a_length_was_asked_for():
    assert not fine_tune(facts(), 0.999).trains
    assert not fine_tune(facts(val=0), 0.8).trains
    assert not fine_tune(facts(tune="head"), 0.5).trains
    assert fine_tune(facts(epochs=2), 0.999).trains


def test_the_last_block_chooses_the_layers_and_the_whole_head_whether_to_train():
    assert fine_tune(facts(), 0.95, last_block=0.8).frozen_blocks == 0
    assert not fine_tune(facts(), 0.999, last_block=0.8).trains


def test_no_training_begins_without_time_to_validate_it():
    assert not fine_tune(facts(minutes=1, gmacs=2000), 0.8, epochs=0.01).trains


def test_a_given_length_replaces_the_plans_and_its_early_stopping():
    plan = fine_tune(facts(), 0.95)
    assert (plan.epochs, plan.patience) == (4, 4)
    for options, epochs in [(Options(epochs=7), 7), (Options(minutes=1), None)]:
        assert (plan.with_length(options).epochs, plan.with_length(options).patience) == (epochs, None)


def test_augmentation_from_scratch_grows_with_the_epochs():
    strengths = []
    for epochs in (20, 200, 400):
        given = facts(scratch=True, epochs=epochs)
        strengths.append(plan_scratch(given, VIT, plan_classifier(given, SPEC)).strength)
    assert strengths == [0.1, 1, 1]


def test_a_dense_backbone_learns_only_with_a_large_budget_and_large_images_are_tiled():
    assert plan_segmenter(facts(), VIT).frozen
    assert not plan_segmenter(facts(device="cuda"), VIT).frozen
    plan = plan_segmenter(facts(size=(2000, 3000), device="cuda"), VIT)
    assert plan.tiled and plan.tiles > 1 and max(plan.size) <= 640


def test_a_short_run_gets_a_smaller_input_batch_and_validation():
    short = facts(minutes=1, gmacs=2000)
    sides = [np.array([0.03])]
    quick, full = (plan_detector(given, VIT, DetectorSpec(), sides, False) for given in (short, facts()))
    assert math.prod(quick.size) < math.prod(full.size)
    assert quick.validation_images < 150 and full.validation_images is None
    mae = Spec(backbone=VIT, head=MAESpec(), preprocess=SPEC.preprocess)
    assert plan_mae(short, mae, True).batch < plan_mae(facts(), mae, True).batch


def test_a_plan_is_plain_data():
    plan = plan_detector(facts(), VIT, DetectorSpec(), [np.array([0.03])], False)
    assert json.loads(json.dumps(asdict(plan)))["size"] == list(plan.size)
    assert "frozen backbone" in plan.describe()
