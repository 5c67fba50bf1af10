"""Training CLIP: the loss, the ranks, and what a run can start from."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from support import cli, json_lines
from torch.testing import assert_close

import vitrail
from vitrail.nn.clip import contrastive_loss
from vitrail.training import job


def vectors(count, seed):
    return torch.nn.functional.normalize(torch.randn(count, 8, generator=torch.Generator().manual_seed(seed)))


def test_the_loss_equals_transformers(clip):
    peer, tokenizer, _ = clip
    text = tokenizer(["a cat", "a dog", "two birds"], padding=True, return_tensors="pt")
    answer = peer(pixel_values=torch.randn(3, 3, 32, 32), **text, return_loss=True)
    assert_close(contrastive_loss(answer.image_embeds, answer.text_embeds, peer.logit_scale), answer.loss)


def test_pairs_that_are_alike_are_not_negatives():
    images, texts, scale = vectors(3, 0), vectors(2, 1)[[0, 0, 1]], torch.tensor(2.0)
    captions = torch.tensor([0, 0, 1])
    with_twin = contrastive_loss(images, texts, scale, captions[:, None] == captions, slice(0, 1))
    assert_close(with_twin, contrastive_loss(images[[0, 2]], texts[[0, 2]], scale, rows=slice(0, 1)))
    assert contrastive_loss(images, texts, scale, torch.ones(3, 3, dtype=torch.bool)) == 0


def test_a_model_from_scratch_classifies_unseen_images_by_name(pairs, colours, tmp_path):
    options = "--task", "clip", "--scratch", "--size", 8, "--epochs", 30
    assert cli("train", pairs, "--output", tmp_path / "clip", *options).returncode == 0
    (figures,) = json_lines(cli("evaluate", colours, "--model", tmp_path / "clip", "--size", "native", "--json"))
    assert (figures["images"], figures["top1"]) == (12, 1.0)

    tuned = vitrail.train(colours, tmp_path / "classifier", model=tmp_path / "clip", epochs=1, tune="head")
    tower = vitrail.load(tmp_path / "clip").module.backbone
    assert_close(tuned.module.blocks.state_dict(), tower.blocks.state_dict())


def test_any_backbone_gets_a_new_text_tower(pairs, tmp_path):
    encoder = vitrail.load("swin_micro", pretrained=False)
    encoder.save(tmp_path / "swin")
    model = vitrail.train(pairs, tmp_path / "clip", model=tmp_path / "swin", epochs=1)
    assert model.embed_text("a red wall").shape == (1, model.spec.head.features)
    assert_close(model.module.backbone.blocks.state_dict(), encoder.module.blocks.state_dict(), atol=1e-3, rtol=0)


def test_two_ranks_with_unequal_parts_learn_what_one_does(clip, pairs, tmp_path):
    """The batch is all 15 training pairs, of which one rank holds 8 and the other 7."""
    command = ["train", str(pairs), "--model", str(clip[2]), "--epochs", "3", "--device", "cpu", "--precision", "fp32"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "OMP_NUM_THREADS": "1"}
    shared["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    program = [Path(sys.executable).with_name("vitrail"), *command, "--output", tmp_path / "two"]
    ranks = [subprocess.Popen(program, env=os.environ | shared | {"RANK": rank}) for rank in "01"]
    try:
        assert cli(*command, "--output", tmp_path / "one").returncode == 0
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()

    start = vitrail.load(clip[2], device="cpu").module.state_dict()
    names = [name for name in start if not name.endswith("qkv.bias")]  # a key's bias has only rounding for a gradient
    one, two = (
        torch.cat([(weights[name] - start[name]).flatten() for name in names])
        for weights in (load_file(tmp_path / run / "model.safetensors") for run in ("one", "two"))
    )
    assert one.norm() > 0.1 and (one - two).norm() < 1e-3 * one.norm()


def test_a_failed_download_names_the_other_ways(pairs, tmp_path, monkeypatch):
    def unreachable(name, arch):
        raise vitrail.VitrailError(f"cannot download {name}")

    monkeypatch.setattr(job, "open_checkpoint", unreachable)
    done = cli("train", pairs, "--output", tmp_path, "--task", "clip")
    assert done.returncode == 1 and all(
        word in done.stderr for word in ("cannot download", "dinov2_small", "--scratch")
    )


@pytest.mark.parametrize(
    ("table", "cause"), [("file,caption\n0.png,red\n1.png,Red\n", "two different"), (None, "captions")]
)
def test_data_without_contrast_is_refused(table, cause, colours, tmp_path):
    data = shutil.copytree(colours / "red", tmp_path / "data")
    if table:
        (data / "captions.csv").write_text(table)
    done = cli("train", data, "--output", tmp_path / "out", "--task", "clip", "--scratch")
    assert done.returncode == 1 and cause in done.stderr
