"""Saving and loading, and what can go wrong on the way."""

import errno
import json
import os
import pickle
import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import cli, noise_image, randomise

import vitrail
from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.errors import UsageError, VitrailError
from vitrail.nn import build
from vitrail.spec import ClassifierSpec, Preprocess, Spec, SwinSpec, ViTSpec

VIT = ViTSpec(width=16, depth=1, heads=2, patch=8, grid=(2, 2))


def made(labels=("a", "b"), backbone=VIT, seed=0, extras=None):
    head = ClassifierSpec() if labels else None
    spec = Spec(backbone=backbone, head=head, labels=labels, preprocess=Preprocess(size=(16, 16)))
    return Checkpoint.from_module(spec, randomise(build(spec), seed), extras)


def assert_equal(one, other):
    assert one.spec == other.spec
    torch.testing.assert_close(one.module().state_dict(), other.module().state_dict(), atol=0, rtol=0)


vits = st.builds(
    replace,
    st.just(VIT),
    stem=st.sampled_from(["patch", "conv"]),
    grid=st.tuples(st.integers(1, 3), st.integers(1, 3)),
    eps=st.floats(1e-12, 1e-3),
    layer_scale=st.booleans(),
    distilled=st.booleans(),
    registers=st.integers(0, 2),
)
swins = st.builds(
    SwinSpec,
    width=st.just(8),
    depths=st.just((1, 2)),
    heads=st.just((1, 2)),
    windows=st.tuples(st.integers(1, 5), st.integers(1, 5)),
)


@given(vits | swins, st.lists(st.text(), max_size=4).map(tuple))
def test_what_is_saved_is_loaded(backbone, labels):
    checkpoint = made(labels, backbone)
    with tempfile.TemporaryDirectory() as folder:
        checkpoint.save(folder)
        assert_equal(open_checkpoint(folder), checkpoint)
        assert_equal(open_checkpoint(Path(folder, "model.safetensors")), checkpoint)


def test_modules_share_nothing_and_draw_no_random_numbers():
    spec = made().spec
    source = build(spec)
    checkpoint, before = Checkpoint.from_module(spec, source), source.head.weight.clone()
    state = torch.get_rng_state()
    for module in source, checkpoint.module():
        module.head.weight.data.zero_()
    assert torch.equal(checkpoint.module().head.weight, before) and not checkpoint.module().training
    assert torch.equal(torch.get_rng_state(), state)


def test_random_weights_follow_the_seed_and_then_stay():
    def drawn(seed):
        torch.manual_seed(seed)
        return open_checkpoint("vit_micro", pretrained=False)

    assert_equal(drawn(1), drawn(1))
    assert not torch.equal(drawn(1).module().head.weight, drawn(2).module().head.weight)
    with pytest.raises(UsageError, match="--scratch"):
        open_checkpoint("vit_micro")


def test_an_open_checkpoint_outlives_a_save_over_it(tmp_path):
    made().save(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    old = open_checkpoint(tmp_path)
    made(("x", "y", "z"), seed=1).save(tmp_path)
    assert_equal(old, made())
    assert open_checkpoint(tmp_path).identity != old.identity
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_folder_trained_again_never_answers_from_its_old_graph(tmp_path):
    scores = []
    for seed in 0, 1:
        made(seed=seed).save(tmp_path)
        scores.append(vitrail.load(tmp_path, device="cpu").predict(noise_image()).scores)
    assert abs(scores[0] - scores[1]).max() > 1e-3


def test_a_kill_at_any_step_of_a_save_leaves_one_whole_model(tmp_path, monkeypatch):
    """What a kill would leave is the folder as it is between two renames."""
    models = []
    for seed, labels in enumerate([("a", "b"), ("x", "y", "z")]):
        (tmp_path / str(seed)).write_text(str(seed))
        models.append(made(labels, seed=seed, extras={"tokenizer.json": tmp_path / str(seed)}))
    models[0].save(tmp_path / "model")
    numbers, rename = count(), os.replace

    def snapshot_then_rename(*paths):
        shutil.copytree(tmp_path / "model", tmp_path / f"killed-{next(numbers)}")
        rename(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", snapshot_then_rename)
        models[1].save(tmp_path / "model")
    seen = []
    for folder in sorted(tmp_path.glob("killed-*")):
        found = open_checkpoint(folder)
        seen.append(int(found.extras["tokenizer.json"].read_text()))
        assert_equal(found, models[seen[-1]])
        found.save(folder)
        assert_equal(open_checkpoint(folder), models[seen[-1]])
        assert not list(folder.glob(".saving*")) + list(folder.glob(".partial*"))
    assert seen == sorted(seen) and set(seen) == {0, 1}


def test_a_full_disk_keeps_the_old_model(tmp_path, monkeypatch):
    def fill(tensors, path, metadata):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    made().save(tmp_path)
    before = set(tmp_path.iterdir())
    monkeypatch.setattr("safetensors.torch.save_file", fill)
    with pytest.raises(VitrailError, match="No space left"):
        made(seed=1).save(tmp_path)
    assert_equal(open_checkpoint(tmp_path), made())
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("theirs", ["out", "out/photo.jpg", "out/model.safetensors"])
def test_a_folder_that_holds_something_else_is_refused(tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(UsageError, match="choose"):
        made().save(tmp_path / "out")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_an_interrupted_run_is_recognised(tmp_path):
    (tmp_path / ".vitrail").touch()
    (tmp_path / "log.csv").touch()
    with pytest.raises(VitrailError, match=r"has no model\.safetensors"):
        open_checkpoint(tmp_path)
    made().save(tmp_path)


def cut_off(path):
    path.write_bytes(path.read_bytes()[:-40])


def edit(folder, **changes):
    description = folder / "vitrail.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: cut_off(folder / "model.safetensors"), "cut off"),
        (lambda folder: cut_off(folder / "vitrail.json"), "damaged"),
        (lambda folder: (folder / "vitrail.json").unlink(), "has no vitrail.json"),
        (lambda folder: edit(folder, format_version=99), "format version 99"),
        (lambda folder: edit(folder, labels=["a", "b", "c"]), "head.weight is (2, 16), not (3, 16)"),
        (shutil.rmtree, "no such file or folder"),
    ],
)
def test_a_damaged_model_ends_in_one_line(tmp_path, damage, cause):
    made().save(tmp_path / "model")
    damage(tmp_path / "model")
    done = cli("export", "--model", tmp_path / "model", "--format", "onnx", "--output", tmp_path / "model.onnx")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and cause in line and str(tmp_path / "model") in line


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_runs_no_code(tmp_path):
    torch.save({"model": made().tensors(), "hook": Touch(tmp_path / "ran")}, tmp_path / "model.pth")
    with pytest.raises(VitrailError, match="could run code"):
        open_checkpoint(tmp_path / "model.pth", "vit_tiny")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", pickle.dumps([1]), "half"])
def test_a_file_that_is_no_checkpoint(tmp_path, content):
    path = tmp_path / "model.pth"
    torch.save(made().tensors(), path)
    path.write_bytes(path.read_bytes()[:4000] if content == "half" else content)
    with pytest.raises(VitrailError, match="cut off, damaged or not a checkpoint"):
        open_checkpoint(path, "vit_tiny")


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(UsageError, match="did you mean swin_tiny"):
        open_checkpoint("Swin-Tiny")
