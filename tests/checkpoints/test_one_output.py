"""A classifier with one output gives the sigmoid of it, in every verb."""

import json

import numpy as np
import pytest
import timm
import torch
import transformers as hf
from PIL import Image
from sklearn.metrics import average_precision_score
from support import cli, json_lines, randomise, tiny_model, write_colours

import vitrail
from vitrail.checkpoints import open_checkpoint
from vitrail.errors import VitrailError

SHAPE = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32, "patch_size": 8}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_colours(tmp_path_factory.mktemp("data"), {"defect": 3, "fine": 5})


@pytest.fixture(scope="module")
def saved(tmp_path_factory, data):
    """A folder that transformers saved, and the score that its pipeline gives each image."""
    folder = tmp_path_factory.mktemp("model")
    peer = randomise(hf.ViTForImageClassification(hf.ViTConfig(id2label={0: "defect"}, intermediate_size=32, **SHAPE)))
    peer.classifier.bias.data -= 5
    processor = hf.ViTImageProcessorPil(size=32)
    peer.save_pretrained(folder)
    processor.save_pretrained(folder)
    pipeline = hf.pipeline("image-classification", peer, image_processor=processor, device="cpu")
    return folder, {path: pipeline(Image.open(path))[0]["score"] for path in sorted(data.glob("*/*.png"))}


def test_predict_lists_the_score_however_low(saved, data):
    folder, scores = saved
    rows = json_lines(cli("predict", data, "--model", folder, "--precision", "fp32", "--json"))
    assert max(scores.values()) < 0.5
    assert [row["predictions"][0]["score"] for row in rows] == pytest.approx(list(scores.values()), rel=1e-3)


def test_evaluate_counts_the_other_classes_as_negatives(saved, data):
    folder, scores = saved
    figures = vitrail.load(folder, precision="fp32").evaluate(data)
    truth = [path.parent.name == "defect" for path in scores]
    assert figures["map"] == pytest.approx(average_precision_score(truth, list(scores.values())))
    assert figures["top1"] == 5 / 8  # it calls every image fine


def test_explain_and_export_keep_the_score(saved, tmp_path):
    folder, scores = saved
    path, score = next(iter(scores.items()))
    model = vitrail.load(folder, precision="fp32")
    assert model.explain(path).score == pytest.approx(score, rel=1e-3)
    model.export(tmp_path / "timm", "timm")
    assert json.loads((tmp_path / "timm/config.json").read_text())["problem_type"] == "multi_label_classification"


def test_a_native_folder_that_says_softmax(tmp_path, data):
    model = vitrail.load(tiny_model(tmp_path / "model", labels=["defect"]), precision="fp32")
    assert model.spec.multi_label and not model.spec.head.multi_label
    pixels = np.asarray(Image.open(data / "fine/0.png"))
    inputs = (pixels / 255 - model.spec.preprocess.mean) / model.spec.preprocess.std
    logit = model.module(torch.tensor(inputs).permute(2, 0, 1)[None].float())
    assert model.predict(pixels).score == pytest.approx(logit.sigmoid().item(), abs=1e-4)


@pytest.mark.parametrize("outputs", [1, 3])
def test_a_regression_is_refused(tmp_path, outputs):
    config = hf.ViTConfig(num_labels=outputs, problem_type="regression", intermediate_size=32, **SHAPE)
    hf.ViTForImageClassification(config).save_pretrained(tmp_path / "transformers")
    peer = timm.create_model("vit_tiny_patch16_224", depth=1, num_classes=outputs)
    timm.models.save_for_hf(peer, tmp_path / "timm", model_config={"problem_type": "regression"})
    for library in "transformers", "timm":
        with pytest.raises(VitrailError, match="regression is not supported"):
            open_checkpoint(tmp_path / library)


def test_a_file_that_does_not_say_what_its_output_is(tmp_path, caplog):
    torch.save(timm.create_model("vit_tiny_patch16_224", depth=1, num_classes=1).state_dict(), tmp_path / "a.pth")
    spec = open_checkpoint(tmp_path / "a.pth", "vit_tiny").spec
    assert spec.multi_label and spec.labels == ("1",)
    assert "wrong for a regression" in caplog.text
