from copy import deepcopy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from vitrail.engines import gelu
from vitrail.engines.int8 import round_to_uint8
from vitrail.engines.runtime import core, ops, ov
from vitrail.nn.quantise import quantise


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


def test_gelu_before_rounding_becomes_a_close_polynomial(monkeypatch):
    monkeypatch.setattr(gelu, "matrix_product_is_slow", lambda: True)
    x = torch.linspace(-30, 30, 6001)
    inputs = ops.parameter([len(x)], np.float32)
    levels = ops.add(ops.multiply(ops.gelu(inputs, "erf"), np.float32(1)), np.float32(0))
    model = ov.Model([round_to_uint8(levels), ops.gelu(inputs, "erf")], [inputs])
    gelu.use_polynomial_gelu(model)
    assert [node.get_type_name() for node in model.get_ops()].count("Gelu") == 1  # the one that is not rounded
    compiled = core().compile_model(ov.Model([levels], [inputs]), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    np.testing.assert_allclose(compiled(x.numpy())[0], torch.nn.functional.gelu(x), atol=6e-4)
