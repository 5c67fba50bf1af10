"""The masked autoencoder, against transformers and through the command line."""

import json
import shutil

import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from PIL import Image
from support import cli, json_lines, noise_image, public_data, randomise
from torch.testing import assert_close
from transformers import ViTMAEForPreTraining

import vitrail
from vitrail.catalog import MODELS
from vitrail.data.preprocess import prepare
from vitrail.engines.graph import Normalise
from vitrail.nn import CLIP, MAE
from vitrail.nn.mae import fixed_order
from vitrail.spec import MAESpec, ViTSpec

PUBLISHED = "facebook/vit-mae-base"
TINY = ViTSpec(width=16, depth=1, heads=2, patch=4, grid=(4, 4)), MAESpec(width=8, depth=2, heads=2)


def normalised(model, image):
    return Normalise(model.spec.preprocess)(torch.from_numpy(prepare(image, model.spec.preprocess).pixels[None]))


@torch.no_grad()
def check_against(peer, module, images, tolerance):
    noise = torch.rand(len(images), (images.shape[2] // module.patch) ** 2, generator=torch.Generator().manual_seed(0))
    expected, order = peer(images, noise=noise), noise.argsort(1)
    patches, hidden = peer.patchify(images), expected.mask[..., None].bool()
    predicted = expected.logits
    if peer.config.norm_pix_loss:
        predicted = predicted * (patches.var(-1, keepdim=True) + 1e-6).sqrt() + patches.mean(-1, keepdim=True)
    pictures, mask, losses = module(images, order)
    assert_close(mask.flatten(1), expected.mask)
    assert_close(pictures, peer.unpatchify(torch.where(hidden, predicted, patches)), atol=tolerance, rtol=0)
    assert_close(losses.mean(), expected.loss, atol=tolerance, rtol=0)
    assert_close(module.loss(images, order), expected.loss, atol=tolerance, rtol=0)


@pytest.mark.parametrize("settings", [{}, {"norm_pix_loss": True, "mask_ratio": 0.6, "qkv_bias": False}])
def test_reconstruction_and_loss_equal_transformers(save_mae, settings):
    peer, folder = save_mae(**settings)
    check_against(peer, vitrail.load(folder, device="cpu").module, torch.randn(3, 3, 32, 32), 1e-4)


@pytest.mark.skipif(not try_to_load_from_cache(PUBLISHED, "model.safetensors"), reason=f"{PUBLISHED} is not downloaded")
def test_published_weights_equal_transformers():
    model = vitrail.load("mae_base", device="cpu")
    assert model.spec == MODELS["mae_base"].spec
    images = normalised(model, min(public_data("photos").glob("*.[jJ]*")))
    check_against(ViTMAEForPreTraining.from_pretrained(PUBLISHED, local_files_only=True), model.module, images, 1e-3)


@pytest.mark.parametrize(("module", "name"), [(MAE, "mae_base"), (CLIP, "clip_base")])
def test_the_defaults_are_the_published_base_models(module, name):
    with torch.device("meta"):
        parameters = sum(parameter.numel() for parameter in module().parameters())
    assert round(parameters / 1e6, 1) == MODELS[name].parameters


def test_new_positions_are_the_papers():
    from transformers.models.vit_mae.modeling_vit_mae import build_2d_sinusoidal_position_embedding

    table = MAE(ViTSpec(width=16, depth=1, heads=2, grid=(3, 5)), TINY[1]).backbone.stem.positions.table
    assert_close(table.flatten(0, 1), build_2d_sinusoidal_position_embedding(3, 5, 16).roll(8, dims=1))


def test_embedding_hides_nothing_and_repeats(mae, tmp_path):
    peer, folder = mae
    model, image = vitrail.load(folder, device="cpu", precision="fp32"), noise_image()
    first, second = model.embed([image, image])
    unmasked = type(peer.vit).from_pretrained(folder, mask_ratio=0.0)
    expected = unmasked(normalised(model, image)).last_hidden_state[0, 0].detach()
    assert np.array_equal(first, second)
    assert_close(torch.from_numpy(first), expected, atol=1e-4, rtol=0)

    unmasked.save_pretrained(tmp_path)
    encoder = vitrail.load(tmp_path, device="cpu")
    assert encoder.spec.task == "embed"
    assert_close(encoder.module(normalised(model, image))[0], expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("size", [(16, 16), (13, 22), (3, 3)])
def test_hidden_pixels_never_reach_the_model(size):
    module, images = randomise(MAE(*TINY)), torch.randn(2, 3, *size)
    pictures, mask, _ = module(images)
    hidden = mask.repeat_interleave(4, 1).repeat_interleave(4, 2)[:, None, : size[0], : size[1]].bool()
    assert_close(pictures * ~hidden, images * ~hidden)
    assert_close(module(torch.where(hidden, torch.randn_like(images), images))[0], pictures)


def test_training_draws_a_new_mask_each_time():
    module, images = MAE(*TINY), torch.randn(2, 3, 16, 16)
    assert module.loss(images) != module.loss(images)
    module.loss(images).backward()
    assert all(parameter.grad is not None for parameter in module.parameters() if parameter.requires_grad)


def test_the_fixed_mask_is_scattered():
    visible = fixed_order(196, "cpu")[:49]
    quarters = torch.bincount(visible // 98 * 2 + visible % 14 // 7)
    assert len(set(visible.tolist())) == 49 and quarters.min() >= 7


def test_predict_draws_three_panels_at_another_size(mae, tmp_path):
    original = noise_image(240, 300)
    Image.fromarray(original).save(tmp_path / "photo.png")
    options = "--model", mae[1], "--size", "24x44", "--precision", "fp32", "--json"
    (record,) = json_lines(cli("predict", tmp_path / "photo.png", "--draw", tmp_path / "drawn", *options))
    model = vitrail.load(mae[1], size="24x44", device="cpu")
    loss = model.module(normalised(model, original))[2].item()
    assert record["predictions"][0]["loss"] == pytest.approx(loss, rel=1e-4)

    drawn = np.array(Image.open(tmp_path / "drawn" / "photo.png"))
    left, middle, right = drawn[:, :300], drawn[:, 308:608], drawn[:, 616:]
    grey = (middle == 128).all(-1)
    assert np.array_equal(left, original) and 0.7 < grey.mean() < 0.85
    assert np.array_equal(right[~grey], original[~grey]) and not np.array_equal(right[grey], original[grey])


def test_pretraining_learns_and_its_folder_starts_a_classifier(colours, tmp_path):
    options = "--task", "mae", "--scratch", "--size", 16, "--epochs", 24, "--json"
    (figures,) = json_lines(cli("train", colours, "--output", tmp_path / "mae", *options))
    first = json.loads((tmp_path / "mae" / "metrics.jsonl").read_text().splitlines()[0])
    assert figures["loss"] < 0.7 * first["loss"]
    assert (tmp_path / "mae" / "examples.png").exists()

    tuned = vitrail.train(colours, tmp_path / "classifier", model=tmp_path / "mae", epochs=1, tune="head")
    encoder = vitrail.load(tmp_path / "mae").module.backbone
    assert tuned.labels == ["blue", "green", "red"]
    assert_close(tuned.module.blocks.state_dict(), encoder.blocks.state_dict())


@pytest.mark.parametrize("start", ["mae", "clip"])
def test_pretraining_goes_on_from_an_mae_or_any_vit(start, mae, clip, colours, tmp_path):
    folder, data = {"mae": mae, "clip": clip}[start][-1], shutil.copytree(colours / "red", tmp_path / "photos")
    before = vitrail.load(folder).module.backbone.state_dict()
    after = vitrail.train(data, tmp_path / "out", task="mae", model=folder, epochs=2)
    assert after.spec.task == "reconstruct"
    assert_close(after.module.backbone.state_dict(), before, atol=1e-3, rtol=0)
    assert not torch.equal(after.module.backbone.norm.weight, before["norm.weight"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--model", "swin_micro"), "plain ViT"),
        (("--model", "hybrid_micro"), "plain ViT"),
        (("--size", "native"), "one size"),
        (("--teacher", "resnet18"), "--teacher"),
    ],
)
def test_what_cannot_be_pretrained_is_refused(options, cause, colours, tmp_path):
    done = cli("train", colours, "--output", tmp_path, "--task", "mae", "--scratch", *options)
    assert done.returncode == 2 and cause in done.stderr
