import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines, noise_image, public_data, randomise
from torchvision.ops import box_convert
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessorPil, ResNetConfig
from transformers.loss.loss_for_object_detection import ForObjectDetectionLoss

import vitrail
from vitrail.checkpoints import describe
from vitrail.errors import VitrailError
from vitrail.training.dense.losses import set_losses

SHAPE = {"d_model": 32, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "encoder_layers": 1, "decoder_layers": 2}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A random DETR of transformers, its processor, and the folder in which they saved themselves."""
    resnet = ResNetConfig(
        depths=[1, 1, 1, 1], hidden_sizes=[64, 128, 256, 512], layer_type="basic", out_features=["stage4"]
    )
    config = DetrConfig(backbone_config=resnet, num_queries=7, id2label={0: "cat", 1: "blue", 2: "dog"}, **SHAPE)
    peer, folder = randomise(DetrForObjectDetection(config)), tmp_path_factory.mktemp("detr")
    processor = DetrImageProcessorPil(size={"shortest_edge": 96, "longest_edge": 160})
    peer.save_pretrained(folder)
    processor.save_pretrained(folder)
    return peer, processor, folder


@torch.no_grad()
def test_files_to_boxes_equal_transformers_at_any_shape(saved, tmp_path):
    peer, processor, folder = saved
    images = [Image.fromarray(noise_image(*size)) for size in [(60, 80), (131, 77), (40, 200)]]
    for number, image in enumerate(images):
        image.save(tmp_path / f"{number}.png")
    answers = json_lines(cli("predict", tmp_path, "--model", folder, "--threshold", 0, "--precision", "fp32", "--json"))
    for image, answer in zip(images, answers, strict=True):
        outputs = peer(**processor(image, return_tensors="pt"))
        [wanted] = processor.post_process_object_detection(outputs, 0, [image.size[::-1]])
        order, found = wanted["scores"].argsort(descending=True), answer["predictions"]
        assert [each["index"] for each in found] == wanted["labels"][order].tolist()
        np.testing.assert_allclose([each["score"] for each in found], wanted["scores"][order], atol=1e-4)
        corners = wanted["boxes"][order].numpy().clip(0, image.size * 2)
        np.testing.assert_allclose([each["box"] for each in found], corners, atol=0.05)


@torch.no_grad()
def test_the_published_weights_give_the_logits_and_boxes_of_transformers():
    name, photo = "facebook/detr-resnet-50", public_data("coco-val50") / "000000037777.jpg"
    try:
        peer = DetrForObjectDetection.from_pretrained(name, local_files_only=True).eval()
    except OSError:
        pytest.skip(f"{name} has not been downloaded")
    processor = DetrImageProcessorPil(size={"shortest_edge": 224, "longest_edge": 400})
    pixels = processor(Image.open(photo), return_tensors="pt")["pixel_values"]
    model = vitrail.load(name, device="cpu")
    wanted, (logits, boxes) = peer(pixels), model.module(pixels)
    assert model.labels == [peer.config.id2label[index] for index in range(91)]
    torch.testing.assert_close(logits, wanted.logits, atol=1e-3, rtol=0)
    torch.testing.assert_close(boxes, wanted.pred_boxes, atol=1e-3, rtol=0)


def test_matching_and_losses_equal_transformers(saved):
    torch.manual_seed(0)
    logits, boxes, objects = torch.randn(2, 7, 4), torch.rand(2, 7, 4), 0.1 + 0.6 * torch.rand(2, 3, 4)
    classes = torch.randint(3, (2, 3))
    truth = torch.cat([box_convert(objects, "cxcywh", "xyxy"), classes[..., None], torch.zeros(2, 3, 1)], -1)
    truth[1, 2] = -1
    labels = [{"class_labels": classes[i, :n], "boxes": objects[i, :n]} for i, n in enumerate([3, 2])]
    wanted = ForObjectDetectionLoss(logits, labels, "cpu", boxes, saved[0].config)[0]
    torch.testing.assert_close(sum(set_losses(logits, boxes, truth).values()), wanted)


@pytest.mark.parametrize("setting", [{"dilation": True}, {"position_embedding_type": "learned"}])
def test_a_setting_that_would_change_the_answers_is_refused(saved, tmp_path, setting):
    config = json.loads((saved[2] / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | setting))
    (tmp_path / "model.safetensors").symlink_to(saved[2] / "model.safetensors")
    with pytest.raises(VitrailError, match=next(iter(setting))):
        describe(tmp_path)


@pytest.mark.parametrize("family", ["vit", "swin"])
def test_a_new_head_fits_a_handful_of_images(encoders, handful, sets, tmp_path, monkeypatch, family):
    monkeypatch.setattr("vitrail.training.loop._merit", lambda *_: 0)  # keep the last weights, not the best
    data = shutil.copytree(handful, tmp_path / "data", ignore=shutil.ignore_patterns("val"))
    shutil.copytree(sets / "boxed/val", data / "val")
    options = ["--detector", "detr", "--size", "48x64", "--epochs", 250, "--json"]
    json_lines(cli("train", data, "--model", encoders / family, "--output", tmp_path / "model", *options))
    shutil.rmtree(data / "val")
    [figures] = json_lines(cli("evaluate", data, "--all", "--model", tmp_path / "model", "--json"))
    assert figures["map50"] > 0.9


def test_training_from_a_detr_keeps_its_transformer_and_the_classes_it_knows(saved, handful, tmp_path):
    before = vitrail.load(saved[2], device="cpu").module
    model = vitrail.train(handful, tmp_path, model=saved[2], epochs=1, size=64, device="cpu")
    after, rows = model.module, [model.labels.index("blue"), -1]
    torch.testing.assert_close(after.query_table, before.query_table, atol=1e-3, rtol=0)
    torch.testing.assert_close(after.classify.weight[rows], before.classify.weight[[1, 3]], atol=1e-3, rtol=0)
