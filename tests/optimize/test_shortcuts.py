from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import randomise

from vitrail.nn import Swin, ViT
from vitrail.optimize.evidence import Drop
from vitrail.optimize.reference import Reference
from vitrail.optimize.shortcuts import shortcut_of
from vitrail.spec import ShortcutSpec, SwinSpec, ViTSpec

VIT = ViTSpec(width=16, depth=3, heads=2, patch=4, grid=(4, 4))


@given(st.integers(0, 100), st.floats(0.1, 0.9))
@torch.no_grad()
def test_an_answer_does_not_depend_on_the_batch(seed, share):
    model = randomise(ViT(replace(VIT, keep=(share, share / 2, share / 2)), 5), seed)
    images = torch.randn(3, 3, 16, 24, generator=torch.Generator().manual_seed(seed))
    torch.testing.assert_close(model(images), torch.cat([model(image[None]) for image in images]), atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_a_smaller_window_keeps_each_offsets_bias():
    model = randomise(Swin(SwinSpec(width=8, depths=(2,), heads=(2,), windows=(7,)), 3))
    spec = ShortcutSpec(backbone=replace(model.spec, windows=(5,)), size=(20, 20))
    small, large = shortcut_of(model, spec, 3, False).backbone.blocks[0].attention, model.blocks[0].attention
    corner = [7 * row + column for row in range(5) for column in range(5)]
    torch.testing.assert_close(small.bias(None, 1), large.bias(None, 1)[..., corner, :][..., corner])


def test_regret_is_the_probability_given_up():
    reference = Reference(torch.tensor([[0.6, 0.3, 0.1], [0.5, 0.4, 0.1]]).log(), multi_label=False)
    assert reference.expected_drop(torch.tensor([[0.0, 0, 1], [1, 0, 0]])) == pytest.approx([0.5, 0])
    several = Reference(torch.tensor([[0.9, 0.4]]).logit(), multi_label=True)
    assert several.expected_drop(torch.tensor([[1.0, 1.0]])) == pytest.approx([0.2])


def test_a_loss_over_the_budget_is_seldom_accepted_and_few_images_prove_nothing():
    random = np.random.default_rng(0)
    draws = (random.random((500, 400)) < 0.035) * random.uniform(0, 0.6, (500, 400))  # a mean of 1.05 points
    assert np.mean([Drop.of_images(losses).is_within(0.01) for losses in draws]) < 0.12
    assert not Drop.of_images(np.zeros(30)).is_within(0.01) and Drop.of_images(np.zeros(300)).is_within(0.01)
