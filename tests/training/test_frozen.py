"""The frozen pass on an OpenVINO graph, and a head that reads several depths."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from PIL import Image
from support import cli, json_lines, tiny_model, write_colours

import vitrail
from vitrail.engines.cpu import OpenVINOEngine
from vitrail.nn import ViT
from vitrail.spec import ViTSpec
from vitrail.training import frozen
from vitrail.training.folder import RunFolder
from vitrail.training.loop import Loop
from vitrail.training.probe import HeadFitter

BACKBONE = ViTSpec(width=32, depth=4, heads=2, patch=28, grid=(4, 4))


pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("start"), BACKBONE, size=(112, 112))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    write_colours(root / "train", dict.fromkeys("abc", 16))
    write_colours(root / "val", dict.fromkeys("abc", 4), seed=1)
    return root


@pytest.fixture
def large_job(monkeypatch):
    """Any job repays an export in int8, and none an export in floats."""
    monkeypatch.setattr(frozen, "_GMACS_TO_REPAY_A_SECOND", {"int8": 0, "float": math.inf})


@pytest.fixture
def engine_images(monkeypatch):
    """Every picture that an OpenVINO engine gets."""
    pictures = []
    real = OpenVINOEngine.run

    def run(engine, pixels):
        pixels = list(pixels)
        pictures.extend(pixels)
        return real(engine, pixels)

    monkeypatch.setattr(OpenVINOEngine, "run", run)
    return pictures


def train(data, output, start, *options):
    done = cli("train", data, "--output", output, "--model", start, "--json", *options)
    assert "PyTorch runs this model" not in done.stderr
    return json_lines(done)[0], done.stderr


@torch.no_grad()
def loss_of(model, data):
    images = torch.stack([model.transform(path) for path in sorted(data.glob("val/*/*.png"))])
    return F.cross_entropy(model.module(images), torch.arange(3).repeat_interleave(4)).item()


def interrupt(monkeypatch, at_step):
    real = Loop._step

    def step(loop, *rest):
        if loop.state.step == at_step:
            raise KeyboardInterrupt
        real(loop, *rest)

    monkeypatch.setattr(Loop, "_step", step)


def weights(folder):
    return vitrail.load(folder, device="cpu").module.state_dict()


@pytest.mark.parametrize("options", [["--tune", "head"], ["--epochs", 1]])
def test_a_model_that_learnt_from_int8_has_the_figures_of_its_floats(
    data, start, tmp_path, large_job, engine_images, monkeypatch, options
):
    monkeypatch.setattr("vitrail.engines.pytorch.autocast", lambda *_: torch.autocast("cpu", enabled=False))
    monkeypatch.setattr("vitrail.training.job.autocast", lambda *_: torch.autocast("cpu", enabled=False))
    figures, _ = train(data, tmp_path, start, "--device", "cpu", *options)
    assert len(engine_images) == 48 + frozen._PICTURES_CHECKED
    loss = loss_of(vitrail.load(tmp_path, device="cpu"), data)
    assert figures["top1"] == 1 and figures["loss"] == pytest.approx(loss, rel=1e-3)


def test_a_segmenter_learns_from_int8_maps(start, tmp_path, large_job, engine_images):
    write_colours(tmp_path / "colours", dict.fromkeys("ab", 8), side=56)
    for folder in ("images", "masks"):
        (tmp_path / "data" / folder).mkdir(parents=True)
    for number, path in enumerate(sorted(tmp_path.glob("colours/*/*.png"))):
        path.rename(tmp_path / f"data/images/{number}.png")
        Image.new("L", (56, 56), number // 8).save(tmp_path / f"data/masks/{number}.png")
    options = ["--tune", "head", "--epochs", 10, "--size", 56, "--device", "cpu"]
    figures, _ = train(tmp_path / "data", tmp_path / "model", start, *options)
    assert len(engine_images) > 14 + frozen._PICTURES_CHECKED and figures["miou"] > 0.9


def test_other_data_and_classes_find_the_graph_in_the_cache(data, start, tmp_path, large_job, engine_images):
    train(data, tmp_path / "first", start, "--tune", "head", "--device", "cpu")
    engine_images.clear()
    other = write_colours(tmp_path / "other", dict.fromkeys("wxyz", 8), seed=5)
    _, log = train(other, tmp_path / "second", start, "--tune", "head", "--device", "cpu", "--seed", 3)
    assert len(engine_images) > 20 and "Preparing" not in log


def test_a_resumed_run_gets_the_same_int8_features(data, start, tmp_path, large_job, monkeypatch):
    monkeypatch.setattr("vitrail.training.loop._merit", lambda *_: 0)  # keep the last weights, not the best
    train(data / "train", tmp_path / "whole", start, "--epochs", 2, "--device", "cpu")
    arguments = ["train", data / "train", "--output", tmp_path / "broken", "--device", "cpu"]
    with monkeypatch.context() as patch:
        interrupt(patch, at_step=3)
        assert cli(*arguments, "--model", start, "--epochs", 2).returncode == 130
    assert RunFolder(tmp_path / "broken").read_state()["decisions"]["engine to forward"] == "int8"
    assert cli(*arguments, "--resume").returncode == 0
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "whole"), rtol=0, atol=0)


def test_int8_is_dropped_where_it_hides_the_differences_between_the_images(
    data, start, tmp_path, large_job, engine_images, monkeypatch
):
    monkeypatch.setattr(frozen, "_MAX_NOISE", 1e-9)
    _, log = train(data, tmp_path, start, "--tune", "head", "--device", "cpu")
    assert len(engine_images) == frozen._PICTURES_CHECKED and "too coarse" in log


def test_a_small_job_needs_no_export(data, start, tmp_path, engine_images):
    _, log = train(data, tmp_path, start, "--tune", "head")
    assert not engine_images and "Preparing" not in log


@pytest.mark.parametrize("options", [["--precision", "fp32"], ["--minutes", 10]])
def test_no_int8_is_made_against_the_precision_or_the_time_limit(
    data, start, tmp_path, large_job, engine_images, monkeypatch, options
):
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(frozen, "_EXPORT_SECONDS", 300)
    _, log = train(data, tmp_path / "model", start, "--tune", "head", *options)
    assert not engine_images and "Preparing" not in log


def prefer(monkeypatch, features, gain):
    """Leave-one-out finds vectors of this length best, by `gain`."""
    real = HeadFitter.fit

    def fit(fitter, vectors):
        is_best = vectors.shape[1] == features
        return real(fitter, vectors)._replace(loss=1.0 - is_best, accuracy=0.5 + gain * is_best)

    monkeypatch.setattr(HeadFitter, "fit", fit)


@pytest.mark.parametrize(("features", "gain", "depths"), [(192, 0.2, (2, 3, 4)), (64, 0.2, (1,)), (192, 0.05, (4,))])
def test_a_clearly_better_head_is_saved_with_its_depths(data, start, tmp_path, monkeypatch, features, gain, depths):
    prefer(monkeypatch, features, gain)
    figures, _ = train(data, tmp_path / "model", start, "--tune", "head", "--device", "cpu", "--precision", "fp32")
    model = vitrail.load(tmp_path / "model", device="cpu")
    assert model.spec.backbone.pooled_depths == depths
    assert figures["top1"] == 1 and figures["loss"] == pytest.approx(loss_of(model, data), rel=1e-3)


@pytest.mark.parametrize(("features", "depths"), [(192, (2, 3, 4)), (64, (1,))])
def test_a_short_run_trains_and_resumes_with_the_depths_it_chose(data, start, tmp_path, monkeypatch, features, depths):
    monkeypatch.setattr("vitrail.training.job.Job.affordable_gmacs", lambda _: 0.5)
    monkeypatch.setattr(Loop, "_next_progress", lambda loop, _: (loop.state.step + 1) / 3)
    arguments = ["train", data, "--output", tmp_path, "--device", "cpu"]
    with monkeypatch.context() as patch:
        prefer(patch, features, 0.2)
        interrupt(patch, at_step=1)
        assert cli(*arguments, "--model", start, "--minutes", 60).returncode == 130
    assert cli(*arguments, "--resume").returncode == 0
    assert json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])["step"] == 3
    assert vitrail.load(tmp_path).spec.backbone.pooled_depths == depths


def test_a_run_with_time_to_train_keeps_the_usual_model(data, start, tmp_path, monkeypatch):
    prefer(monkeypatch, 192, 0.2)
    train(data, tmp_path, start, "--epochs", 1)
    assert vitrail.load(tmp_path).spec.backbone == BACKBONE


def test_the_vector_is_the_pooled_tokens_of_each_depth():
    torch.manual_seed(0)
    model = ViT(replace(BACKBONE, pooling="class_and_mean", earlier_depths=(2, 3)), 0).eval()
    images = torch.randn(2, 3, 112, 112)
    with torch.no_grad():
        tokens = [model.norm(x) for x in model.intermediates(images, (2, 3, 4))]
        expected = torch.cat([part for x in tokens for part in (x[:, 0], x[:, 1:].mean(1))], dim=1)
        np.testing.assert_allclose(model.embed(images), expected, atol=1e-5)
