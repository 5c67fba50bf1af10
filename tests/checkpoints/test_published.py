"""Published weights against their publishers' libraries, and the catalog against the models."""

from dataclasses import replace

import numpy as np
import pytest
import timm
import torch
import transformers as hf
from PIL import Image
from sklearn.datasets import load_sample_image
from support import cli, json_lines

from vitrail.catalog import DEFAULT, MODELS
from vitrail.checkpoints import describe, open_checkpoint
from vitrail.checkpoints.repository import HubRepository
from vitrail.checkpoints.timm.architectures import named
from vitrail.data.preprocess import prepare
from vitrail.engines.graph import Graph
from vitrail.errors import VitrailError
from vitrail.nn import build
from vitrail.planning import gmacs

PHOTO = Image.fromarray(load_sample_image("flower.jpg"))


def fetched(source):
    try:
        return open_checkpoint(source)
    except VitrailError as error:
        if "cannot download" not in str(error):
            raise
        pytest.skip(str(error))


@torch.no_grad()
def assert_agrees(checkpoint, peer, peers_input):
    """From the photo to the logits, each side with its own preprocessing."""
    pixels = torch.from_numpy(prepare(PHOTO, checkpoint.spec.preprocess).pixels[None])
    (ours,) = Graph(checkpoint.module(), checkpoint.spec.preprocess)(pixels)
    np.testing.assert_allclose(ours, peer(peers_input), atol=1e-3)


@pytest.mark.parametrize(
    ("name", "model", "processor"),
    [
        ("vit_base", "ViTForImageClassification", "ViTImageProcessorPil"),
        ("swin_tiny", "SwinForImageClassification", "ViTImageProcessorPil"),
        ("dinov2_small", "Dinov2Model", "BitImageProcessorPil"),
    ],
)
def test_against_transformers(name, model, processor):
    checkpoint, folder = fetched(name), HubRepository(MODELS[name].source).path
    peer, output = getattr(hf, model).from_pretrained(folder), "logits" if checkpoint.spec.head else "pooler_output"
    prepared = getattr(hf, processor).from_pretrained(folder)(PHOTO, return_tensors="pt").pixel_values
    assert_agrees(checkpoint, lambda images: peer(images)[output], prepared)
    assert checkpoint.spec == replace(describe(name), labels=checkpoint.spec.labels)
    if checkpoint.spec.head:
        assert checkpoint.spec.labels == tuple(peer.config.id2label[index] for index in range(1000))


@pytest.mark.parametrize(
    "source", ["timm/swin_tiny_patch4_window7_224.ms_in1k", "timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k"]
)
def test_against_timm(source):
    checkpoint = fetched(source)
    peer = timm.create_model(f"local-dir:{HubRepository(source).path}", pretrained=True).eval()
    prepared = timm.data.create_transform(**timm.data.resolve_model_data_config(peer))(PHOTO)[None]
    assert_agrees(checkpoint, peer, prepared)
    assert checkpoint.spec.labels[985] == "daisy"


@pytest.mark.parametrize("name", MODELS)
def test_the_catalog_states_what_the_model_is(name):
    entry, rule = MODELS[name], MODELS[name].spec.preprocess
    with torch.device("meta"):
        parameters = sum(tensor.numel() for tensor in build(entry.spec).parameters())
    assert entry.parameters == pytest.approx(parameters / 1e6, rel=0.01)
    assert entry.gmacs == pytest.approx(gmacs(entry.spec.backbone, rule.size), rel=0.015)
    if entry.source and entry.source.startswith("timm/"):
        theirs = timm.get_pretrained_cfg(entry.source.removeprefix("timm/"))
        assert entry.spec.backbone == named(theirs.architecture).backbone
        assert (rule.mean, rule.std, rule.crop_fraction) == (theirs.mean, theirs.std, theirs.crop_pct)
        assert (len(entry.spec.labels), entry.licence.lower()) == (theirs.num_classes, theirs.license)


def test_the_models_verb():
    rows = json_lines(cli("models", "--json"))
    assert [row["name"] for row in rows] == list(MODELS)
    (default,) = [row for row in rows if row["default"]]
    assert (default["name"], default["top1"]) == (DEFAULT, 0.812)
    assert "28.3 M" in next(line for line in cli("models").stdout.splitlines() if line.startswith(DEFAULT))
