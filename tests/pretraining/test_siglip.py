"""SigLIP's checkpoints, tokenizers, scores and loss, against transformers."""

import numpy as np
import pytest
import tokenizers
import torch
import transformers as hf
from PIL import Image
from support import cli, json_lines, noise_image, randomise
from torch.testing import assert_close

import vitrail
from vitrail.catalog import MODELS
from vitrail.checkpoints.transformers.siglip import describe

TOWER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
VISION = TOWER | {"image_size": 32, "patch_size": 8}
TEXT = TOWER | {"vocab_size": 9, "max_position_embeddings": 6, "bos_token_id": None, "eos_token_id": None}
TEXTS = ["A cat.", "a dog dog dog dog dog dog"]
# The end token, and the tokens of `TEXTS`. SigLIP drops punctuation and pads with its end token; SigLIP 2 does neither.
TOKENS = {"</s>": [[3, 4, 1, 1, 1, 1], [3, 5, 5, 5, 5, 1]], "<eos>": [[3, 4, 6, 1, 0, 0], [3, 5, 5, 5, 5, 1]]}


def save(folder, end_token="</s>"):
    peer = randomise(hf.SiglipModel(hf.SiglipConfig(text_config=TEXT, vision_config=VISION)))
    peer.logit_scale.data.fill_(2.0)
    peer.logit_bias.data.fill_(-1.5)
    peer.save_pretrained(folder)
    hf.SiglipImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    words = ["<pad>", end_token, "<unk>", "a", "cat", "dog", "."]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(f"$A {end_token}", None, [(end_token, 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    return peer


@pytest.mark.parametrize("end_token", TOKENS)
@torch.no_grad()
def test_vectors_logits_and_loss_equal_transformers(tmp_path, end_token):
    images = torch.randn(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    tokens = torch.tensor(TOKENS[end_token])
    expected = save(tmp_path, end_token)(pixel_values=images, input_ids=tokens, return_loss=True)
    model = vitrail.load(tmp_path, device="cpu")
    assert_close(torch.from_numpy(model.embed_text(TEXTS)), expected.text_embeds, atol=1e-5, rtol=0)
    assert_close(model.module.embed(images), expected.image_embeds, atol=1e-5, rtol=0)
    assert_close(model.module(images, tokens), expected.logits_per_image, atol=1e-4, rtol=0)
    loss = model.module.loss(expected.image_embeds, expected.text_embeds, torch.eye(2).bool(), slice(None))
    assert_close(loss, expected.loss)


@torch.no_grad()
def test_each_label_has_its_own_sigmoid_even_alone_and_from_the_cache(tmp_path):
    peer = save(tmp_path)
    photo = tmp_path / "photo.png"
    Image.fromarray(noise_image(32, 32)).save(photo)
    pixels = hf.SiglipImageProcessor.from_pretrained(tmp_path)(Image.open(photo), return_tensors="pt")
    expected = peer(**pixels, input_ids=torch.tensor(TOKENS["</s>"])).logits_per_image.sigmoid()[0, 0]
    for labels in ("a cat,a dog", "a cat", "a cat"):
        (row,) = json_lines(
            cli("predict", photo, "--model", tmp_path, "--labels", labels, "--precision=fp32", "--json")
        )
        scores = {each["label"]: each["score"] for each in row["predictions"]}
        np.testing.assert_allclose(scores["a cat"], expected, atol=1e-4)


@torch.no_grad()
def test_a_classifier_reads_the_mean_of_the_patches(tmp_path):
    peer = randomise(hf.SiglipForImageClassification(hf.SiglipConfig(vision_config=VISION, num_labels=3)))
    peer.save_pretrained(tmp_path)
    images = torch.randn(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    assert_close(vitrail.load(tmp_path, device="cpu").module(images), peer(images).logits)


def test_a_silent_configuration_means_the_published_model():
    assert describe({"model_type": "siglip"}, {}, {}) == MODELS["siglip_base"].spec


def test_it_trains_on_captions_and_its_image_tower_on_classes(tmp_path, pairs, colours):
    save(tmp_path / "start")
    for data, options in ((pairs, ["--task", "clip"]), (colours, ["--size", 112])):
        output = tmp_path / data.name
        done = cli("train", data, "--model", tmp_path / "start", *options, "--epochs", 1, "--output", output)
        assert done.returncode == 0, done.stderr
    assert vitrail.load(tmp_path / pairs.name).spec.head.sigmoid
    assert vitrail.load(tmp_path / colours.name).predict(colours / "red" / "0.png").label == "red"
