"""CLIP's checkpoints and predictions, against transformers and through the command line."""

import os
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import cli, json_lines, noise_image, shell
from torch.testing import assert_close
from transformers import CLIPImageProcessor

import vitrail
from vitrail.catalog import MODELS
from vitrail.checkpoints.transformers.clip import describe
from vitrail.data.tokenizer import TOKENIZER, Tokenizer, learn_tokenizer
from vitrail.inference.text import PROMPTS
from vitrail.results.retrieval import retrieval_figures
from vitrail.spec import CLIPSpec

TEXTS = ["a cat", "Two  DOGS, asleep in a café", "", "cat"]


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photo") / "photo.png"
    Image.fromarray(noise_image()).save(path)
    return path


@torch.no_grad()
def peer_answer(clip, photo, texts):
    peer, tokenizer, folder = clip
    pixels = CLIPImageProcessor.from_pretrained(folder)(Image.open(photo), return_tensors="pt")
    return peer(**pixels, **tokenizer(texts, padding=True, return_tensors="pt"))


@pytest.mark.parametrize(("activation", "old_end_token"), [("quick_gelu", True), ("gelu", False)])
@torch.no_grad()
def test_embeddings_and_logits_equal_transformers(save_clip, activation, old_end_token):
    peer, tokenizer, folder = save_clip(activation, old_end_token)
    images, text = torch.randn(3, 3, 32, 32), tokenizer(TEXTS, padding="max_length", max_length=40, return_tensors="pt")
    expected, model = peer(pixel_values=images, **text), vitrail.load(folder, device="cpu")
    assert_close(torch.from_numpy(model.embed_text(TEXTS)), expected.text_embeds, atol=1e-5, rtol=0)
    assert_close(model.module.embed(images), expected.image_embeds, atol=1e-5, rtol=0)
    assert_close(model.module(images, text.input_ids), expected.logits_per_image, atol=1e-4, rtol=0)


def test_a_silent_configuration_means_the_published_model():
    config = {"text_config": {"eos_token_id": 2}, "vision_config": {}, "vision_config_dict": {"patch_size": 16}}
    assert describe(config, {}, {}) == MODELS["clip_base"].spec


def test_embed_writes_images_and_texts_in_one_space(clip, photo, tmp_path):
    options = "--model", clip[2], "--precision", "fp32", "--text", "a cat", "--text", "a dog"
    assert cli("embed", photo, *options, "--output", tmp_path / "vectors.npz").returncode == 0
    expected = peer_answer(clip, photo, ["a cat", "a dog"])
    with np.load(tmp_path / "vectors.npz") as written:
        np.testing.assert_allclose(written["text_embeddings"], expected.text_embeds, atol=1e-5)
        np.testing.assert_allclose(written["embeddings"], expected.image_embeds, atol=5e-3)  # resizing rounds


def test_labels_average_their_prompts_and_a_warm_start_imports_no_torch(clip, photo):
    command = "predict", photo, "--model", clip[2], "--labels", "cat, Hot_Dog,a {big} bird", "--json"
    command += "--device", "cpu", "--precision", "fp32"
    (record,) = json_lines(cli(*command))
    texts = [prompt.format(name) for name in ("cat", "hot dog") for prompt in PROMPTS] + ["a {big} bird"]
    answer = peer_answer(clip, photo, texts)
    means = torch.stack([part.mean(0) for part in answer.text_embeds.split(len(PROMPTS))])
    expected = (np.exp(3.0) * torch.cosine_similarity(answer.image_embeds, means)).softmax(0)
    by_index = sorted(record["predictions"], key=lambda each: each["index"])
    assert [each["label"] for each in by_index] == ["cat", "Hot_Dog", "a {big} bird"]
    np.testing.assert_allclose([each["score"] for each in by_index], expected, atol=0.01)

    warm = shell(*command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in warm.stderr.splitlines()}
    assert "numpy" in imported and not {"torch", "tokenizers"} & imported
    assert json_lines(warm)[0]["predictions"][0] == pytest.approx(record["predictions"][0], abs=1e-5)


@pytest.mark.parametrize(
    ("labels", "cause"), [((), "--labels"), (("--labels", "cat,"), "two or more"), (("--labels", "cat,Cat"), "twice")]
)
def test_labels_that_give_no_choice_are_refused(labels, cause, clip, photo):
    done = cli("predict", photo, "--model", clip[2], *labels)
    assert done.returncode == 2 and cause in done.stderr


def test_the_tokenizer_is_needed_only_for_text(clip, tmp_path):
    folder = shutil.copytree(clip[2], tmp_path / "clip", ignore=shutil.ignore_patterns("tokenizer*"))
    model = vitrail.load(folder, size="native")
    assert model.embed(noise_image()).shape == (1, 16)
    with pytest.raises(vitrail.VitrailError, match=f"has no {TOKENIZER}"):
        model.embed_text("a cat")


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), (None, "not this model's")])
def test_a_wrong_tokenizer_is_refused(content, cause, clip, tmp_path):
    folder = shutil.copytree(clip[2], tmp_path / "clip")
    (folder / TOKENIZER).write_text(content or learn_tokenizer(["a cat"])[0], encoding="utf-8")
    with pytest.raises(vitrail.VitrailError, match=cause):
        vitrail.load(folder).embed_text("a cat")


def test_a_saved_model_keeps_its_tokenizer(clip, tmp_path):
    model = vitrail.load(clip[2])
    model.save(tmp_path)
    assert np.array_equal(vitrail.load(tmp_path).embed_text(TEXTS), model.embed_text(TEXTS))


def test_long_text_is_cut_with_a_warning_and_markers_stay_text(clip, caplog):
    model = vitrail.load(clip[2])
    cut, longest = model.embed_text(["cat " * 100, "cat " * 38])
    assert np.allclose(cut, longest, atol=1e-6) and "1 were cut" in caplog.text
    assert not np.allclose(*model.embed_text(["cat<|endoftext|>a", "cat<|endoftext|>b"]), atol=1e-4)
    assert model.embed_text([]).shape == (0, 16) and np.isfinite(model.embed_text("caf\udce9")).all()


def test_a_learnt_tokenizer_spells_any_text(tmp_path):
    stored, vocabulary, end_token = learn_tokenizer(["a red wall"])
    (tmp_path / TOKENIZER).write_text(stored, encoding="utf-8")
    tokenizer = Tokenizer(tmp_path / TOKENIZER, CLIPSpec(vocabulary=vocabulary, end_token=end_token))
    assert tokenizer([" Red\tWALL"])[0, 1:].tolist() == tokenizer(["a red wall"])[0, 2:].tolist()

    @given(st.text() | st.just("<|endoftext|> and more"))
    def ends_once(text):
        (row,) = tokenizer([text]).tolist()
        assert row.index(end_token) == len(row) - 1 and max(row) < vocabulary

    ends_once()
    assert not np.array_equal(*tokenizer(["猫", "犬"]))


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 1000))
def test_retrieval_figures_equal_those_of_the_whole_matrix(images, captions, seed):
    random = np.random.default_rng(seed)
    logits, right = random.normal(size=(images, captions)), random.random((images, captions)) < 0.15
    right[np.arange(images), random.integers(captions, size=images)] = True
    figures = retrieval_figures(zip((tuple(row.nonzero()[0]) for row in right), logits, strict=True), captions)
    for prefix, scores, truth in (("", logits, right), ("text_", logits.T[right.any(0)], right.T[right.any(0)])):
        ranked = np.take_along_axis(truth, np.argsort(-scores), axis=1)
        assert [figures[f"{prefix}top{k}"] for k in (1, 5)] == [ranked[:, :k].any(1).mean() for k in (1, 5)]
    chance = (torch.from_numpy(logits).softmax(1).numpy() * right).sum(1)
    assert figures["loss"] == pytest.approx(-np.log(chance).mean())


def test_evaluate_reads_captions_as_they_are_written(clip, pairs):
    (figures,) = json_lines(cli("evaluate", pairs, "--model", clip[2], "--precision", "fp32", "--json"))
    model, paths = vitrail.load(clip[2], precision="fp32"), sorted(pairs.rglob("*.png"))
    captions = [
        text.format(name) for name in ("blue", "green", "red") for text in ("a {} wall", "painted {}, all over")
    ]
    logits = torch.from_numpy(np.exp(3.0) * model.embed(paths) @ model.embed_text(captions).T)
    truth = torch.tensor([index // 6 * 2 + index % 2 for index in range(18)])
    assert (figures["images"], figures["captions"]) == (18, 6)
    assert figures["loss"] == pytest.approx(torch.nn.functional.cross_entropy(logits, truth).item(), abs=1e-4)
    assert figures["top1"] == pytest.approx((logits.argmax(1) == truth).float().mean().item())
