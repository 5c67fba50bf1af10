import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from vitrail.nn.cascade import margins
from vitrail.optimize import kernel_ridge
from vitrail.optimize.kernel_ridge import can_learn, fit_kernel_head
from vitrail.optimize.passes import MARGINS, Pass, Ranking, Sweep
from vitrail.optimize.reference import Reference
from vitrail.optimize.search import search
from vitrail.optimize.shortcuts import Space
from vitrail.optimize.trials import Candidate
from vitrail.planning import gmacs
from vitrail.spec import SwinSpec


def normal(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


def quadrants(vectors):
    """Logits that no linear head can give: the class is the sign of a product."""
    product = 8 * vectors[:, 0] * vectors[:, 1]
    return torch.stack([product, -product], dim=1)


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_kernel_head_learns_the_originals_answers_and_doubts_what_is_unlike_them(multi_label):
    vectors = normal(400, 2)
    head, _ = fit_kernel_head(vectors[:300], Reference(quadrants(vectors[:300]), multi_label))
    new = Reference(quadrants(vectors[300:]), multi_label)
    with torch.no_grad():
        assert new.is_right(head(vectors[300:]), new.decisions(new.logits)).mean() > 0.9
        assert margins(head(vectors[:5] + 50), multi_label).max() < 0.3


def test_its_left_out_logits_are_those_of_a_fit_without_the_image(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "_calibrate", lambda *_: (torch.ones(2), torch.zeros(2)))
    vectors = normal(30, 4)
    reference = Reference(quadrants(vectors), False)
    head, left_out = fit_kernel_head(vectors, reference)
    kernel = np.exp(-cdist(head.examples, head.examples, "sqeuclidean"))
    targets = reference.logits.numpy()
    coefficients = np.linalg.solve(kernel[1:, 1:] + kernel_ridge._PENALTY * np.eye(29), targets[1:])
    np.testing.assert_allclose(left_out[0], kernel[0, 1:] @ coefficients, atol=1e-4)


def test_no_head_is_learnt_without_an_image_of_every_class():
    assert can_learn(Reference(torch.eye(3)[[0, 1, 2] * 10], False))
    assert not can_learn(Reference(torch.eye(3)[[0, 1] * 50], False))
    assert not can_learn(Reference(torch.eye(3), False))


def test_an_overconfident_original_is_softened_to_its_confidence_on_unseen_images():
    unseen = Reference(2 * normal(500, 5), False)
    softened = Reference(2.5 * unseen.logits, False).as_unsure_as(unseen)
    torch.testing.assert_close(softened.logits, unseen.logits, rtol=0.06, atol=0)
    assert unseen.as_unsure_as(Reference(3 * unseen.logits, False)).logits.equal(unseen.logits)


@pytest.mark.parametrize(("decodes", "decoding"), [(True, 1 + 2 * 2 / 3 + 4 / 3), (False, 4)])
def test_a_sweep_counts_each_pass_and_each_decoding_for_the_images_that_take_it(decodes, decoding):
    sure = [9.0, 0.0]
    unsure = [0.1, 0.0]
    quick = Pass(torch.tensor([sure, unsure, unsure]), 10, 1 if decodes else 4, decodes)
    medium = Pass(torch.tensor([sure, sure, unsure]) * 2, 30, 2 if decodes else 4, decodes)
    full = Pass(torch.tensor([sure, sure, sure]) * 3, 90, 4)
    sweep = Sweep([quick, medium, full], multi_label=False)
    step = MARGINS.tolist().index(0.5)
    assert sweep.logits(step)[:, 0].tolist() == [9, 18, 27]
    assert sweep.seconds()[step] == pytest.approx(10 + 30 * 2 / 3 + 90 / 3 + decoding)


class SimulatedTrials:
    """A view's logits get noisier as its operations fall, and it takes at least `least_seconds`."""

    learns = False

    def __init__(self, logits, noise, least_seconds):
        self.logits = logits
        self.errors = noise * normal(*logits.shape, seed=1)
        self.least_seconds = least_seconds

    def estimated_seconds(self, view):
        return gmacs(view.backbone, view.size) / gmacs(SwinSpec(), (224, 224))

    def candidates(self, view):
        share = self.estimated_seconds(view)
        yield Candidate(self.logits + (1 - share) ** 4 * self.errors, max(share, self.least_seconds), 0, spec=view)


@pytest.mark.parametrize(
    ("noise", "least_seconds", "sides"), [(0, 0, (48, 112)), (6, 0, (160, 192)), (1, 0.5, (144, 176))]
)
def test_the_search_cuts_as_deep_as_the_task_allows_and_the_time_rewards(noise, least_seconds, sides):
    reference = Reference(3 * normal(400, 10), False)
    ranking = Ranking(Pass(reference.logits, 1, 0), reference, 0.01, most_passes=1)
    trials = SimulatedTrials(reference.logits, noise, least_seconds)
    (found,) = search(Space(SwinSpec(), (224, 224)), trials, ranking, float("inf"))
    assert sides[0] <= found.spec.size[0] <= sides[1]


@pytest.mark.parametrize(("noise", "count"), [(0.1, 1), (3.0, 2)])
def test_a_medium_pass_is_added_only_where_the_first_hands_on_many_images(noise, count):
    reference = Reference(12 * normal(600, 4), False)
    ranking = Ranking(Pass(reference.logits, 1, 0), reference, 0.01, most_passes=2)
    ranking.add(Pass((reference.logits + noise * normal(600, 4, seed=1)) / 3, 0.02, 0))
    ranking.add(Pass(reference.logits, 0.3, 0))
    assert len(ranking.best()) == count
