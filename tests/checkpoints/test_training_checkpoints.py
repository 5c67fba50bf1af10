"""The files that training scripts save: averaged weights, wrappers, and other things beside the weights."""

import argparse
import collections
import datetime
import sys
import types
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
from support import randomise

from vitrail.catalog import VIT
from vitrail.checkpoints import open_checkpoint
from vitrail.errors import VitrailError
from vitrail.spec import ViTSpec

IMAGES = torch.randn(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))


def network(seed=0):
    shape = {"embed_dim": 16, "depth": 1, "num_heads": 2, "img_size": 32, "num_classes": 3}
    return randomise(timm.create_model("vit_tiny_patch16_224", **shape), seed)


@pytest.fixture
def answer(tmp_path, monkeypatch):
    """A function that saves its argument as checkpoint.pth, and returns the logits of what vitrail reads from it."""
    monkeypatch.setitem(VIT, "tiny", ViTSpec(width=16, depth=1, heads=2))

    def save_and_run(stored=None, **options):
        if stored:
            torch.save(stored, tmp_path / "checkpoint.pth", **options)
        return open_checkpoint(tmp_path / "checkpoint.pth", "vit_tiny_patch16_224").module()(IMAGES)

    return save_and_run


def assert_answers_as(logits, peer):
    torch.testing.assert_close(logits, peer(IMAGES), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "keys",
    [
        ("state_dict", "state_dict_ema"),
        ("model", "model_ema"),
        ("model", "state_dict", "model_ema", "state_dict_ema"),
        ("model", "state_dict"),
    ],
)
def test_the_weights_that_timm_takes(answer, tmp_path, keys):
    stored = {key: network(seed).state_dict(prefix="module.") for seed, key in enumerate(keys)}
    logits = answer({"state_dict_ema": None, **stored})
    peer = network(9)
    timm.models.load_checkpoint(peer, str(tmp_path / "checkpoint.pth"))
    assert_answers_as(logits, peer)


def test_the_averaged_model_of_pytorch(answer):
    averaged = torch.optim.swa_utils.AveragedModel(network(1))
    assert_answers_as(answer({"model": network().state_dict(), "model_ema": averaged.state_dict()}), network(1))


@pytest.mark.parametrize("prefix", ["model.", "net._orig_mod.", "backbone.vit.", ""])
def test_a_lightning_module_with_a_loss(answer, caplog, prefix):
    tensors = network().state_dict(prefix=prefix) | {"criterion.weight": torch.ones(3)}
    assert_answers_as(answer({"state_dict": tensors, "epoch": 2}), network())
    assert "criterion" in caplog.text


@pytest.mark.parametrize(("other", "seed"), [("model_ema.module.", 1), ("teacher.", 0)])
def test_a_lightning_module_with_two_networks(answer, other, seed):
    tensors = network(0).state_dict(prefix="model.") | network(1).state_dict(prefix=other)
    assert_answers_as(answer({"state_dict": tensors | {"accuracy.confmat": torch.eye(3)}}), network(seed))


def test_what_would_be_a_guess_is_refused(answer):
    with pytest.raises(VitrailError, match=r"layer \(classifier.weight\) outside the network under backbone"):
        answer({"state_dict": network().state_dict(prefix="backbone.") | {"classifier.weight": torch.ones(2, 3)}})
    with pytest.raises(VitrailError, match=r"several networks \(left.\*, right.\*\)"):
        answer({"left": network().state_dict(), "right": network().state_dict()})


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize("key", ["state_dict", "my_weights", None])
def test_numpy_values_beside_the_weights(answer, key, zipped):
    weights = {key: network().state_dict()} if key else network().state_dict()
    extras = {"best": np.float64(0.9), "losses": np.arange(3.0), "random": np.random.RandomState(0).get_state()}
    assert_answers_as(answer(weights | extras, _use_new_zipfile_serialization=zipped), network())


def test_settings_of_any_class_are_skipped_without_importing_it(answer, tmp_path, monkeypatch):
    (tmp_path / "project.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    settings = type("Settings", (dict,), {"__module__": "project"})
    values = settings(
        data=Path("data"),
        started=datetime.datetime(2024, 1, 1),
        history=collections.defaultdict(list, loss=[1.0]),
        loss=torch.nn.CrossEntropyLoss(torch.ones(3)),
        arguments=argparse.Namespace(rate=np.float32(0.1)),
    )
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "project", types.SimpleNamespace(Settings=settings))
        torch.save({"state_dict": network().state_dict(), "hyper_parameters": values}, tmp_path / "checkpoint.pth")
    assert_answers_as(answer(), network())
    assert "project" not in sys.modules


def test_a_numpy_function_in_the_file_is_not_called(answer, tmp_path):
    class Writer:
        def __reduce__(self):
            return np.save, (str(tmp_path / "written.npy"), [1])

    assert_answers_as(answer({"state_dict": network().state_dict(), "hook": Writer()}), network())
    assert not (tmp_path / "written.npy").exists()


def test_a_whole_pickled_module_is_refused_with_the_next_step(answer):
    with pytest.raises(VitrailError, match=r"state_dict\(\)"):
        answer(network())
