from copy import deepcopy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from vitrail.optimize.quantise import quantise


def twin(layer, batches):
    module = nn.Sequential(deepcopy(layer))
    return quantise(module, lambda: [module(batch) for batch in batches]), module


def error(got, wanted):
    return float((got - wanted).norm() / wanted.norm())


@given(st.integers(0, 1000), st.sampled_from([1, 30]), st.booleans())
@torch.no_grad()
def test_a_linear_layer_survives_outlier_channels_and_one_sided_inputs(seed, outlier, after_gelu):
    torch.manual_seed(seed)
    layer, x = nn.Linear(64, 48), torch.randn(9, 200, 64)
    x[..., :2] = outlier * (x[..., :2] + 3)
    layer.weight[:, :2] /= outlier
    x = nn.functional.gelu(x) if after_gelu else x
    _, module = twin(layer, x[:8])
    assert error(module(x[8]), layer(x[8])) < 0.03
    assert module[0].weight.abs().max() <= 63  # more would overflow on a processor without VNNI


@pytest.mark.parametrize(("padding", "signed", "expected"), [(0, True, ["0"]), (1, False, ["0"]), (1, True, [])])
@torch.no_grad()
def test_a_convolutions_padding_stays_zero(padding, signed, expected):
    torch.manual_seed(0)
    layer, x = nn.Conv2d(32, 32, 3, stride=2, padding=padding), torch.randn(5, 8, 32, 9, 9)
    x = x if signed else x.relu()
    names, module = twin(layer, x[:4])
    assert names == expected and error(module(x[4]), layer(x[4])) < 0.03
