from copy import deepcopy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import randomise
from torch import nn

from vitrail.engines.convert import to_openvino
from vitrail.engines.graph import Graph, probe
from vitrail.engines.runtime import core
from vitrail.nn import Swin, ViT
from vitrail.nn.int8 import Int8
from vitrail.optimize.quantise import quantise
from vitrail.spec import Preprocess, SwinSpec, ViTSpec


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


@pytest.mark.parametrize("as_convolution", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        ViT(ViTSpec(width=64, depth=2, heads=2, patch=8), 10),
        Swin(SwinSpec(width=32, depths=(2,), heads=(2,), windows=(4,)), 10),
    ],
    ids=["vit", "swin"],
)
@torch.no_grad()
def test_openvino_runs_every_layer_on_integers_and_agrees(model, as_convolution, monkeypatch):
    graph, pixels = Graph(randomise(deepcopy(model)), Preprocess()), probe((32, 32), 16)
    (exact,) = graph.settle(pixels)
    names = quantise(graph, lambda: [graph(torch.from_numpy(part)) for part in np.split(pixels, 4)])
    monkeypatch.setattr(Int8, "as_convolution", as_convolution)
    compiled = core().compile_model(to_openvino(graph, pixels[:1], (1, 32, 32, 3)), "CPU")
    logits = np.concatenate([compiled(image[None])[0] for image in pixels])
    assert error(torch.from_numpy(logits), torch.from_numpy(exact)) < 0.05
    facts = [operation.get_rt_info() for operation in compiled.get_runtime_model().get_ops()]
    products = [fact for fact in facts if fact["layerType"].astype(str).startswith(("FullyConnected", "Convolution"))]
    assert sum(fact["runtimePrecision"].astype(str) in ("u8", "i8") for fact in products) == len(names) == 8
