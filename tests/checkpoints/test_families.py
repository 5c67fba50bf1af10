"""One small model of each of timm's families, against timm, and back into timm."""

import json

import pytest
import timm
import torch
import transformers as hf
from safetensors.torch import save_file
from support import randomise
from timm.models._hub import save_for_hf
from torch.testing import assert_close

import vitrail
from vitrail.checkpoints import describe, open_checkpoint
from vitrail.checkpoints.timm.writing import restore, timm_model
from vitrail.errors import UsageError

VIT = {"embed_dim": 32, "depth": 2, "num_heads": 2, "img_size": 32, "patch_size": 8}
SWIN = {"embed_dim": 16, "depths": (2, 2, 1, 1), "num_heads": (1, 2, 2, 4), "window_size": 4, "img_size": 32}
FAMILIES = {
    "vit_base_patch32_siglip_256": VIT,
    "vit_so400m_patch14_siglip_gap_384": VIT | {"img_size": 35},  # its patches leave a remainder
    "vit_medium_patch16_reg4_gap_256": VIT | {"qk_norm": True},
    "vit_giant_patch14_reg4_dinov2": VIT,
    "vit_base_patch16_rpn_224": VIT,
    "vit_base_patch16_radio_v3": VIT,
    "vit_small_plus_patch16_dinov3_qkvb": VIT,
    "vit_small_patch16_rope_ape_224": VIT,
    "vit_large_patch16_sapiens2": VIT | {"num_kv_heads": (2, 1)},
    "vit_pe_core_tiny_patch16_384": VIT,
    "eva02_tiny_patch14_224": VIT,
    "eva02_base_patch16_clip_224": VIT,
    "beit_base_patch16_224": VIT,
    "beit3_base_patch16_224": VIT,
    "aimv2_large_patch14_224": VIT,
    "swinv2_base_window12to16_192to256": SWIN,
}


@pytest.fixture(autouse=True)
def no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def saved(folder, name, arguments):
    peer = randomise(timm.create_model(name, num_classes=5, **arguments))
    save_for_hf(peer, folder, model_args=arguments, safe_serialization=True)
    return peer


@pytest.mark.parametrize("name", FAMILIES)
def test_it_answers_as_timm_and_returns_to_timm(tmp_path, name):
    arguments = FAMILIES[name]
    peer = saved(tmp_path, name, arguments)
    checkpoint = open_checkpoint(tmp_path)
    module = checkpoint.module()
    size = (arguments["img_size"],) * 2
    images = torch.randn(2, 3, *size)
    assert_close(module(images), peer(images), atol=1e-4, rtol=0)

    randomise(module, seed=1)  # as training would, this also fills the biases that timm's model lacks
    other_name, other_arguments = timm_model(module.spec, size, has_head=True)
    twin = saved(tmp_path, other_name, other_arguments)
    twin.load_state_dict(restore(module.state_dict(), module.spec))
    assert_close(twin(images), module(images), atol=1e-4, rtol=0)
    save_for_hf(twin, tmp_path, model_args=other_arguments, safe_serialization=True)
    assert_close(open_checkpoint(tmp_path).module()(images), module(images), atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", [name for name in FAMILIES if any(word in name for word in ("dinov3", "pe_", "eva"))])
def test_rotary_positions_follow_timm_at_another_size(tmp_path, name):
    peer = saved(tmp_path, name, FAMILIES[name] | {"dynamic_img_size": True})
    images = torch.randn(2, 3, 24, 56)
    assert_close(open_checkpoint(tmp_path).module()(images), peer(images), atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["beit_base_patch16_224", "eva02_tiny_patch14_224", "vit_base_patch32_siglip_256"])
def test_a_timm_export_at_another_size(tmp_path, name):
    saved(tmp_path / "source", name, VIT)
    model = vitrail.load(tmp_path / "source", size=(24, 40), device="cpu")
    model.export(tmp_path / "export", format="timm")
    twin = timm.create_model(f"local-dir:{tmp_path / 'export'}", pretrained=True).eval()
    images = torch.randn(2, 3, 24, 40)
    assert_close(twin(images), model.module(images), atol=1e-4, rtol=0)


def test_the_name_alone_describes_a_model(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"architecture": "vit_so400m_patch14_siglip_384"}))
    backbone = describe(tmp_path).backbone
    assert (backbone.grid_at((384, 384)), backbone.hidden_width(backbone.width)) == ((27, 27), 4304)


@pytest.mark.parametrize("name", ["vit_tiny_patch16_dinov3_qkvb", "vit_wee_patch16_reg1_gap_256"])
def test_a_lone_file_takes_its_name_as_arch(tmp_path, name):
    peer = randomise(timm.create_model(name, num_classes=5, img_size=32))
    save_file(peer.state_dict(), tmp_path / "weights.safetensors")
    images = torch.randn(1, 3, 32, 32)
    assert_close(open_checkpoint(tmp_path / "weights.safetensors", name).module()(images), peer(images))


def test_a_lone_swin_v2_needs_its_name(tmp_path):
    save_file(timm.create_model("swinv2_tiny_window8_256", **SWIN).state_dict(), tmp_path / "weights.safetensors")
    with pytest.raises(UsageError, match="--arch with a name like swinv2_tiny_window8_256"):
        open_checkpoint(tmp_path / "weights.safetensors")


@pytest.mark.parametrize("channels", [1, 6])
def test_other_numbers_of_channels(tmp_path, channels):
    from_timm = saved(tmp_path / "timm", "vit_tiny_patch16_224", VIT | {"in_chans": channels})
    settings = hf.SwinConfig(embed_dim=8, depths=[1], num_heads=[1], window_size=4, num_channels=channels)
    from_transformers = randomise(hf.SwinForImageClassification(settings))
    from_transformers.save_pretrained(tmp_path / "transformers")
    images = torch.randn(2, channels, 32, 32)
    for folder, expected in {"timm": from_timm(images), "transformers": from_transformers(images).logits}.items():
        checkpoint = open_checkpoint(tmp_path / folder)
        assert len(checkpoint.spec.preprocess.mean) == len(checkpoint.spec.preprocess.std) == channels
        assert_close(checkpoint.module()(images), expected, atol=1e-4, rtol=0)
