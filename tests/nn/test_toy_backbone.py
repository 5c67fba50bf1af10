"""A backbone that vitrail has never heard of, defined here and nowhere else, goes through every verb."""

from dataclasses import dataclass

import numpy as np
import pytest
import torch
from support import cli, json_lines, tiny_model, write_colours
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

import vitrail
from vitrail.data.preprocess import prepare
from vitrail.engines.runtime import core
from vitrail.nn import Backbone, build
from vitrail.nn.attention import Attention
from vitrail.nn.backbone import linear_head
from vitrail.nn.block import Block
from vitrail.nn.stems import PatchStem
from vitrail.nn.swin import PatchMerging
from vitrail.optimize.shortcuts import Space, shortcut_of
from vitrail.spec import BackboneSpec, SegmenterSpec, Spec
from vitrail.spec.backbones import Stage


@dataclass(frozen=True, kw_only=True)
class ToySpec(BackboneSpec):
    width: int = 16

    @property
    def stages(self):
        return Stage(stride=4, width=self.width, depth=1), Stage(stride=8, width=2 * self.width, depth=2)


class GridBlock(nn.Module):
    """Global attention on a grid."""

    def __init__(self, width):
        super().__init__()
        self.block = Block(Attention(width, heads=2))

    def forward(self, x):
        return self.block(x.flatten(1, 2)).unflatten(1, x.shape[1:3])


class Toy(Backbone, spec=ToySpec):
    def __init__(self, spec, classes):
        super().__init__()
        self.spec = spec
        self.stem = PatchStem(spec.width, patch=4)
        mixer = nn.Sequential(nn.Linear(spec.width, spec.width), nn.GELU())
        self.blocks = nn.ModuleList([mixer, PatchMerging(spec.width, 1e-5), GridBlock(spec.features)])
        self.norm = nn.LayerNorm(spec.features)
        self.head = linear_head(spec.features, classes)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_colours(tmp_path_factory.mktemp("data"), {"red": 24, "green": 24})


@pytest.fixture(scope="module")
def trained(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("toy")
    start = tiny_model(folder / "start", ToySpec(), size=(112, 112))
    done = cli("train", data, "--model", start, "--tune", "full", "--epochs", 1, "--output", folder / "trained")
    assert done.returncode == 0, done.stderr
    return folder / "trained"


def test_it_trains_predicts_and_evaluates(trained, data):
    assert vitrail.load(trained).spec.backbone == ToySpec()
    (row,) = json_lines(cli("predict", data / "green" / "0.png", "--model", trained, "--json"))
    assert row["predictions"][0]["label"] == "green"
    (figures,) = json_lines(cli("evaluate", data, "--model", trained, "--json"))
    assert figures["top1"] == 1


def test_it_is_optimised(trained, data, tmp_path):
    done = cli("optimize", data, "--model", trained, "--minutes", 0.05, "--output", tmp_path / "fast")
    assert done.returncode == 0, done.stderr
    assert vitrail.load(tmp_path / "fast").predict(data / "red" / "0.png").label == "red"


def test_its_shortcuts_are_smaller_inputs(trained):
    model = vitrail.load(trained, device="cpu")
    space = Space(ToySpec(), (112, 112))
    (opening,) = space.openings(own_head=False)
    shortcut = shortcut_of(model.module, space.spec(opening), classes=2, multi_label=False)
    assert shortcut.spec.size == (80, 80)
    assert shortcut(torch.zeros(1, 3, 112, 112))[0].shape == (1, 2)


@pytest.mark.parametrize(("kind", "name"), [("onnx", "toy.onnx"), ("openvino", "toy.xml")])
def test_it_is_exported(trained, data, tmp_path, kind, name):
    done = cli("export", "--model", trained, "--format", kind, "--output", tmp_path / name)
    assert done.returncode == 0, done.stderr
    model = vitrail.load(trained)
    pixels = prepare(data / "red" / "0.png", model.spec.preprocess).pixels
    logits = core().compile_model(tmp_path / name, "CPU")(pixels[None])["logits"]
    assert model.spec.labels[logits.argmax()] == "red"


@pytest.mark.parametrize("method", ["libra", "gradcam", "rollout", "attention"])
def test_it_is_explained(trained, data, method):
    heatmap = vitrail.load(trained).explain(data / "red" / "0.png", method=method)
    assert heatmap.label == "red"
    assert np.isfinite(heatmap.values).all()
    assert heatmap.values.std() > 0


def test_it_is_inspected(trained):
    (report,) = json_lines(cli("inspect", "--model", trained, "--size", "64x96", "--json"))
    with torch.device("meta"):
        module = Toy(ToySpec(), classes=2)
    with FlopCounterMode(display=False) as counter:
        module(torch.empty(1, 3, 64, 96, device="meta"))
    assert report["parameters"] == sum(tensor.numel() for tensor in module.parameters())
    assert report["gmacs"] == pytest.approx(counter.get_total_flops() / 2e9, rel=1e-3)
    assert report["attention_share"] * report["gmacs"] == pytest.approx(2 * 96**2 * 32e-9, rel=1e-2)
    assert [stage["shape"] for stage in report["stages"]] == [[16, 24, 16], [16, 24, 16], [8, 12, 32], []]


def test_it_carries_a_dense_head():
    segmenter = build(Spec(backbone=ToySpec(), head=SegmenterSpec(), labels=("a", "b"))).eval()
    assert segmenter(torch.zeros(1, 3, 37, 50)).shape == (1, 2, 37, 50)
