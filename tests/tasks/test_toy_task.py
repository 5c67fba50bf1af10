"""A task that vitrail has never heard of, defined here and nowhere else, goes through every verb.

It predicts one number an image. The number for `a.png` is in the file `a.png.number`.
"""

import csv
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from PIL import Image
from sklearn.metrics import r2_score
from support import cli, json_lines, tiny_model

import vitrail
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.layouts.reading import Evidence, Loaded, Reading
from vitrail.data.preprocess import prepare
from vitrail.engines.runtime import core
from vitrail.nn.backbone import build_backbone
from vitrail.results.base import Result
from vitrail.results.intervals import as_groups, jackknife_figure
from vitrail.tasks import TASKS, Task
from vitrail.training.job import backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Plan


@dataclass(frozen=True, kw_only=True)
class NumberSpec:
    task: ClassVar[str] = "measure"
    largest: float = 1.0


class NumberModel(torch.nn.Module):
    def __init__(self, spec):
        super().__init__()
        self.backbone = build_backbone(spec.backbone)
        self.head = torch.nn.Linear(spec.backbone.features, 1)
        self.largest = spec.head.largest

    def embed(self, images):
        return self.backbone(images)

    def forward(self, images):
        return self.largest * self.head(self.embed(images)).sigmoid()


@dataclass(eq=False)
class Number(Result):
    value: float

    def row(self, top=None):
        return {"value": self.value}

    def lines(self, top=None):
        return [f"about {self.value:.0f}"]


class NumberLearner(Learner):
    metric = "r2"

    def example(self, index, random):
        sample = self.dataset.train[index]
        return prepare(sample.path, self.spec.preprocess).pixels.copy(), np.float32(sample.values)

    def forward(self, batch, progress):
        pixels, values = batch
        return {"error": F.mse_loss(self.model(self.normalise(pixels)), values) / self.spec.head.largest**2}


class NumberTask(Task[Number]):
    name = "measure"
    noun = "a gauge"
    heads = (NumberSpec,)
    option = "number"
    reads = ("measure",)
    title = "Numbers"
    needs = "a .number file for each image"
    metric = "r2"
    exported_outputs = ("numbers",)

    def module(self, spec):
        return NumberModel(spec)

    def readings(self, lookup, tables):
        tree = lookup.tree
        files = {image: f"{image}.number" for image in tree.images if f"{image}.number" in tree.others}

        def sample(image):
            return Sample(tree.path(image), values=(float(tree.path(files[image]).read_text()),))

        if files:
            yield Reading(
                task=self.name,
                source=".number files",
                evidence=Evidence.ANNOTATIONS,
                images={image: tree.part(image) for image in files},
                files=list(files.values()),
                load=lambda images, _: Loaded(Dataset(self.name), [(image, sample(image)) for image in images]),
            )

    def training(self, job):
        spec, backbone = backbone_of(job.source("vit_tiny"))
        spec = replace(spec, head=NumberSpec(largest=max(sample.values[0] for sample in job.dataset.train)))
        model = NumberModel(spec)
        model.backbone = backbone
        return NumberLearner(job, spec, model, Plan(epochs=12, batch=8, rate=3e-3).with_length(job.options))

    def result(self, answer, spec, request):
        return Number(answer.outputs[0].item())

    def columns(self, spec):
        return ["value"]

    def measure(self, answers, dataset, groups):
        true, predicted = np.transpose([(sample.values[0], result.value) for sample, result in answers])
        return jackknife_figure("r2", lambda kept: r2_score(true[kept], predicted[kept]), as_groups(groups, len(true)))


@pytest.fixture(scope="module", autouse=True)
def registered():
    TASKS.append(NumberTask())
    yield
    TASKS.pop()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Noisy pictures, each with its brightness as its number."""
    folder = tmp_path_factory.mktemp("numbers")
    random = np.random.default_rng(0)
    for part in ("train", "val"):
        (folder / part).mkdir()
        for brightness in range(40, 220, 4):
            pixels = random.normal(brightness, 25, (32, 32, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / part / f"{brightness}.png")
            (folder / part / f"{brightness}.png.number").write_text(str(brightness))
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("toy")
    done = cli("train", data, "--model", tiny_model(folder / "start"), "--output", folder / "trained")
    assert done.returncode == 0, done.stderr
    assert "Numbers from .number files: 45 train, 45 val images" in done.stderr
    return folder / "trained"


def predictions(folder, model):
    """The true and the predicted number of each image."""
    rows = json_lines(cli("predict", folder, "--model", model, "--json"))
    return [float(Path(row["path"]).stem) for row in rows], [row["value"] for row in rows]


def test_it_trains_and_predicts(trained, data):
    assert vitrail.load(trained).spec.head == NumberSpec(largest=216)
    assert r2_score(*predictions(data / "val", trained)) > 0.8
    image = data / "val" / "120.png"
    assert f"about {vitrail.load(trained).predict(image).value:.0f}" in cli("predict", image, "--model", trained).stdout


def test_its_table_has_its_own_column(trained, data, tmp_path):
    assert cli("predict", data / "val", "--model", trained, "--output", tmp_path / "out.csv").returncode == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [float(row["value"]) for row in rows] == pytest.approx(predictions(data / "val", trained)[1], abs=0.5)


def test_it_is_evaluated(trained, data):
    (figures,) = json_lines(cli("evaluate", data, "--model", trained, "--task", "number", "--json"))
    assert figures["images"] == 45
    assert figures["r2"] == pytest.approx(r2_score(*predictions(data / "val", trained)), abs=1e-4)


def test_it_is_optimised_by_its_own_metric(trained, data, tmp_path):
    (report,) = json_lines(cli("optimize", data, "--model", trained, "--max-drop", 10, "--output", tmp_path, "--json"))
    assert report["metric"] == "r2"
    curve = json.loads((tmp_path / "optimization.json").read_text())["curve"]
    assert [point["name"] for point in curve[:2]] == ["original", "int8"]
    assert 0 < abs(curve[1]["drop"]["points"]) < 10
    assert r2_score(*predictions(data / "val", tmp_path)) > 0.7


@pytest.mark.parametrize(("kind", "name"), [("onnx", "toy.onnx"), ("openvino", "toy.xml")])
def test_it_is_exported(trained, data, tmp_path, kind, name):
    done = cli("export", "--model", trained, "--format", kind, "--output", tmp_path / name)
    assert done.returncode == 0, done.stderr
    model = vitrail.load(trained, precision="fp32")
    image = data / "val" / "120.png"
    exported = core().compile_model(tmp_path / name, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    numbers = exported(prepare(image, model.spec.preprocess).pixels[None])["numbers"]
    assert numbers.item() == pytest.approx(model.predict(image).value, abs=0.01)


def test_check_names_it(data):
    (report,) = json_lines(cli("check", data, "--quick", "--json"))
    assert (report["task"], report["train"], report["left_out"]) == ("number", 45, [])


def test_errors_are_in_its_own_words(trained, data, tmp_path):
    assert "a gauge takes no --threshold" in cli("predict", data, "--model", trained, "--threshold", 0.5).stderr
    Image.new("RGB", (8, 8)).save(tmp_path / "plain.png")
    assert "a gauge is evaluated on a .number file" in cli("evaluate", tmp_path, "--model", trained).stderr
    assert "it needs a .number file" in cli("check", tmp_path, "--task", "number").stderr


def test_each_task_has_its_own_names_and_its_heads_name_it():
    assert len({task.name for task in TASKS}) == len({task.option for task in TASKS}) == len(TASKS)
    assert all(head.task == task.name for task in TASKS for head in task.heads)
