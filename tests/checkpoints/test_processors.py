"""Where transformers keeps an image processor's settings, and DETR's ways to resize and pad."""

import json

import numpy as np
import pytest
import torch
import transformers as hf
from PIL import Image
from support import cli, json_lines, noise_image, randomise

from vitrail.checkpoints import describe
from vitrail.data.preprocess import prepare
from vitrail.errors import VitrailError

BOX = {"max_height": 96, "max_width": 128}
PADDED = {"size": BOX, "pad_size": {"height": 96, "width": 128}}
IMAGES = [Image.fromarray(noise_image(*size)) for size in [(60, 80), (131, 77), (41, 200)]]


@pytest.mark.parametrize("nested", [True, False])
def test_both_files_of_settings(tmp_path, nested):
    hf.ViTConfig().save_pretrained(tmp_path)
    hf.ViTImageProcessorPil(size=64).save_pretrained(tmp_path)
    combined = {"image_processor": hf.ViTImageProcessorPil(size=96).to_dict()} if nested else {"processor_class": "X"}
    (tmp_path / "processor_config.json").write_text(json.dumps(combined))
    size = hf.ViTImageProcessorPil.from_pretrained(tmp_path).size
    assert describe(tmp_path).preprocess.size == (size.height, size.width) == ((96, 96) if nested else (64, 64))


def save_detr_settings(folder, **settings):
    (folder / "config.json").write_text(json.dumps({"model_type": "detr"}))
    processor = hf.DetrImageProcessorPil(**settings)
    processor.save_pretrained(folder)
    return processor


@pytest.mark.parametrize(
    "settings",
    [PADDED, PADDED | {"do_pad": False}, {"size": BOX}, PADDED | {"size": {"height": 96, "width": 128}}],
)
def test_the_pixels_of_detr(tmp_path, settings):
    processor = save_detr_settings(tmp_path, **settings)
    preprocess = describe(tmp_path).preprocess
    for image in IMAGES:
        ours = (prepare(image, preprocess).pixels / 255 - preprocess.mean) / preprocess.std
        np.testing.assert_allclose(ours.transpose(2, 0, 1), processor(image).pixel_values[0], atol=0.01)


def test_padding_to_another_size_is_refused(tmp_path):
    save_detr_settings(tmp_path, size=BOX, pad_size={"height": 200, "width": 200})
    with pytest.raises(VitrailError, match="pad_size of 200x200"):
        describe(tmp_path)


@torch.no_grad()
def test_the_boxes_of_a_padded_detr(tmp_path):
    """The example trains without a pixel mask, on boxes that are fractions of the padded input."""
    widths = [64, 128, 256, 512]
    resnet = hf.ResNetConfig(depths=[1] * 4, hidden_sizes=widths, layer_type="basic", out_features=["stage4"])
    shape = {"d_model": 32, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "encoder_layers": 1, "decoder_layers": 1}
    peer = randomise(hf.DetrForObjectDetection(hf.DetrConfig(backbone_config=resnet, num_queries=5, **shape)))
    processor = hf.DetrImageProcessorPil(**PADDED)
    peer.save_pretrained(tmp_path / "detr")
    processor.save_pretrained(tmp_path / "detr")
    image = Image.fromarray(noise_image(192, 200))  # it is halved, and padded on the right
    image.save(tmp_path / "a.png")
    options = ["--model", tmp_path / "detr", "--threshold", 0, "--precision", "fp32", "--json"]
    [answer] = json_lines(cli("predict", tmp_path / "a.png", *options))
    outputs = peer(processor(image, return_tensors="pt").pixel_values)
    [wanted] = processor.post_process_object_detection(outputs, 0, [(192, 256)])
    boxes = wanted["boxes"][wanted["scores"].argsort(descending=True)].numpy().clip(0, image.size * 2)
    np.testing.assert_allclose([each["box"] for each in answer["predictions"]], boxes, atol=0.5)
