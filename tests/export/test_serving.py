"""Opening exports. Those in released/ were written by vitrail 0.1, from the folders of the same names in format_1/."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from PIL import Image
from support import cli, json_lines, noise_image, write_colours

import vitrail
from vitrail.checkpoints import open_checkpoint
from vitrail.engines.graph import Graph, probe
from vitrail.engines.runtime import core, ops, ov

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests/checkpoints/format_1"
RELEASED = Path(__file__).with_name("released")
PICTURES = probe((16, 16), 8)


@pytest.fixture(scope="module")
def cascade(tmp_path_factory):
    """A folder with an int8 cascade whose quick pass answers half of PICTURES, and its two exports."""
    folder = tmp_path_factory.mktemp("cascade")
    checkpoint = open_checkpoint(FORMAT_1 / "optimised")
    _, margins = Graph(checkpoint.module(), checkpoint.spec.preprocess, "quick").answer(PICTURES)
    shortcut = replace(checkpoint.spec.shortcut, margin=float(np.median(margins)))
    replace(checkpoint, spec=replace(checkpoint.spec, shortcut=shortcut)).save(folder / "model")
    vitrail.load(folder / "model").export(folder / "model.onnx", "onnx")
    vitrail.load(folder / "model").export(folder / "openvino", "openvino")
    Image.fromarray(noise_image()).save(folder / "photo.png")
    return folder


def scores(source, pictures=PICTURES):
    return [result.scores for result in vitrail.load(source, precision="fp32").predict(list(pictures))]


@pytest.mark.parametrize("name", ["model.onnx", "openvino"])
def test_a_cascade_answers_and_embeds_as_its_model(cascade, name):
    # The engine approximates GELU in an int8 graph, but ONNX spells it out, so it stays exact there.
    tolerance = 1e-2 if name == "model.onnx" else 2e-3
    np.testing.assert_allclose(scores(cascade / name), scores(cascade / "model"), atol=tolerance)
    served, source = (vitrail.load(cascade / each, precision="fp32") for each in (name, "model"))
    served = pickle.loads(pickle.dumps(served))
    np.testing.assert_allclose(served.embed(list(PICTURES)), source.embed(list(PICTURES)), atol=0.02)


def test_other_programs_take_each_branch_of_a_cascade(cascade):
    checkpoint = open_checkpoint(cascade / "model")
    (expected,) = Graph(checkpoint.module(), checkpoint.spec.preprocess).answer(PICTURES)
    session = onnxruntime.InferenceSession(cascade / "model.onnx")
    compiled = core().compile_model(cascade / "openvino/model.xml", "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    for run in (
        lambda pixels: session.run(["logits"], {"images": pixels})[0],
        lambda pixels: compiled(pixels)["logits"],
    ):
        np.testing.assert_allclose(run(PICTURES), expected, atol=0.02)
        np.testing.assert_allclose([run(picture[None])[0] for picture in PICTURES], expected, atol=0.02)


def test_an_int8_onnx_file_stores_integers_and_says_so(cascade):
    model = onnx.load(cascade / "model.onnx")
    onnx.checker.check_model(model)
    stored = [tensor for tensor in model.graph.initializer if tensor.data_type == onnx.TensorProto.INT8]
    assert len(stored) == len(open_checkpoint(cascade / "model").spec.int8)
    assert {entry.key: json.loads(entry.value) for entry in model.metadata_props}["precision"] == "int8"
    assert os.fsencode(ROOT) not in (cascade / "model.onnx").read_bytes()


def test_evaluation_gives_the_models_figures(cascade, tmp_path):
    write_colours(tmp_path, {"a": 4, "b": 4})
    served, source = (
        vitrail.load(cascade / each, precision="fp32").evaluate(tmp_path) for each in ("openvino", "model")
    )
    assert served["images"] == source["images"] == 8
    assert served["top1"] == source["top1"]


def test_exports_of_the_first_release_open():
    np.testing.assert_allclose(scores(RELEASED / "optimised.xml"), scores(FORMAT_1 / "optimised"), atol=2e-3)
    np.testing.assert_allclose(scores(RELEASED / "vit.onnx"), scores(FORMAT_1 / "vit"), atol=1e-5)


def test_what_an_export_cannot_do_is_one_line(cascade, tmp_path):
    photo = cascade / "photo.png"
    (tmp_path / "cut.onnx").write_bytes((cascade / "model.onnx").read_bytes()[:999])
    shutil.copy(cascade / "openvino/model.xml", tmp_path / "alone.xml")
    pixels = ops.parameter([1, 3], np.float32)
    ov.save_model(ov.Model(ops.relu(pixels), [pixels]), tmp_path / "foreign.xml")
    for arguments, cause in [
        (["predict", photo, "--model", cascade / "openvino", "--size", 32], "holds the size 16x16"),
        (["predict", photo, "--model", tmp_path / "cut.onnx"], "is damaged"),
        (["predict", photo, "--model", tmp_path / "alone.xml"], "copy alone.bin"),
        (["predict", photo, "--model", tmp_path / "foreign.xml"], "vitrail did not export"),
        (["embed", photo, "--model", RELEASED / "vit.onnx", "--output", tmp_path / "e.npz"], "holds no embeddings"),
        (["explain", photo, "--model", cascade / "openvino", "--output", tmp_path / "e.png"], "is an export"),
    ]:
        done = cli(*arguments)
        assert done.returncode and cause in done.stderr and done.stderr.count("\n") == 1, done.stderr


def test_the_serving_install_is_part_of_the_full_one():
    full, serving = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"] for folder in (".", "serving")
    )
    assert set(serving["dependencies"]) < set(full["dependencies"])
    assert all(serving[field] == full[field] for field in ("name", "requires-python", "scripts"))


def without_the_heavy_packages(*arguments):
    absent = ["torch", "torchvision", "onnx", "onnxscript", "scipy", "matplotlib", "huggingface_hub", "tokenizers"]
    program = f"import sys; sys.modules |= dict.fromkeys({absent}); from vitrail.__main__ import main; main()"
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


def test_an_export_needs_no_torch_even_with_an_empty_cache(cascade, tmp_path, monkeypatch):
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    photo = cascade / "photo.png"
    served = json_lines(without_the_heavy_packages("predict", photo, "--model", cascade / "model.onnx", "--json"))
    assert served[0]["predictions"][0]["label"] == vitrail.load(cascade / "model").predict(photo).label
    done = without_the_heavy_packages("train", cascade, "--output", tmp_path / "run")
    assert done.returncode == 1 and "needs PyTorch" in done.stderr and done.stderr.count("\n") == 1
