"""Each foreign layout against its own library, with every tensor random."""

import argparse
import json
import re
import sys
import types

import numpy as np
import pytest
import timm
import torch
import torchvision
import transformers as hf
from PIL import Image
from safetensors.torch import load_file, save_file
from support import noise_image, randomise

from vitrail.catalog import SWIN, VIT
from vitrail.checkpoints import describe, open_checkpoint
from vitrail.checkpoints import torchvision as torchvision_layout
from vitrail.data.preprocess import prepare
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import Spec, SwinSpec, ViTSpec

SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "image_size": 32, "patch_size": 8}
PLAIN = SMALL | {"intermediate_size": 48}
HF_SWIN = {"embed_dim": 16, "depths": [2, 2], "num_heads": [1, 2], "window_size": 2, "image_size": 32}
HF_RESNET = {"depths": [1, 2, 1, 1], "layer_type": "basic", "hidden_sizes": [64, 128, 256, 512]}
TIMM_VIT = {"embed_dim": 32, "depth": 2, "num_heads": 2, "img_size": 32, "patch_size": 8}
TIMM_SWIN = {"embed_dim": 16, "depths": (2, 2, 2), "num_heads": (1, 2, 2), "window_size": 4, "img_size": 32}


@torch.no_grad()
def assert_same(checkpoint, peer, size=(32, 32)):
    images = torch.randn(2, 3, *size, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(checkpoint.module()(images), peer(images), atol=1e-4, rtol=0)


def hf_peer(name, **settings):
    kind = getattr(hf, name)
    return randomise(kind(kind.config_class(**settings)))


def hf_answer(peer, **options):
    def answer(images):
        outputs = peer(images, **options)
        if "logits" in outputs:
            return outputs.logits
        is_vit = "cls_token" in str(peer.state_dict().keys())
        return outputs.last_hidden_state[:, 0] if is_vit else outputs.pooler_output.flatten(1)

    return answer


def assert_pixels(rule, expected):
    """`expected` is the peer's input for the test picture. Pillow and torch may round a pixel differently."""
    ours = (prepare(PICTURE, rule).pixels / 255 - rule.mean) / rule.std
    np.testing.assert_allclose(ours.transpose(2, 0, 1), expected, atol=2.01 / 255 / min(rule.std))


PICTURE = Image.fromarray(noise_image(9, 12)).resize((333, 250), Image.Resampling.BILINEAR)

TRANSFORMERS = [
    ("ViTForImageClassification", PLAIN),
    ("ViTForImageClassification", PLAIN | {"qkv_bias": False, "hidden_act": "gelu_new", "layer_norm_eps": 0.1}),
    ("ViTModel", PLAIN),
    ("DeiTForImageClassification", PLAIN),
    ("DeiTForImageClassificationWithTeacher", PLAIN),
    ("DeiTModel", PLAIN),
    ("Dinov2ForImageClassification", SMALL),
    ("Dinov2Model", SMALL),
    ("Dinov2WithRegistersForImageClassification", SMALL),
    ("Dinov2WithRegistersModel", SMALL),
    ("Dinov2Model", SMALL | {"use_swiglu_ffn": True}),
    ("DINOv3ViTModel", PLAIN | {"num_register_tokens": 2}),
    ("DINOv3ViTModel", PLAIN | {"use_gated_mlp": True, "hidden_act": "silu", "query_bias": False, "value_bias": False}),
    ("BeitForImageClassification", PLAIN | {"use_relative_position_bias": True}),
    ("BeitModel", PLAIN | {"use_shared_relative_position_bias": True, "use_mean_pooling": False}),
    ("SiglipVisionModel", PLAIN),
    ("Swinv2ForImageClassification", HF_SWIN | {"pretrained_window_sizes": [3, 0]}),
    ("SwinForImageClassification", HF_SWIN),
    ("SwinModel", HF_SWIN),
    ("ResNetForImageClassification", {"depths": [1, 2, 1, 1]}),
    ("ResNetModel", HF_RESNET),
]


@pytest.mark.parametrize(("name", "settings"), TRANSFORMERS)
def test_transformers(tmp_path, name, settings):
    peer = hf_peer(name, num_labels=5, **settings)
    peer.save_pretrained(tmp_path)
    checkpoint = open_checkpoint(tmp_path)
    assert_same(checkpoint, hf_answer(peer))
    resizing = {"interpolate_pos_encoding": True} if name.startswith(("ViT", "DeiT", "Siglip")) else {}
    assert_same(checkpoint, hf_answer(peer, **resizing), (32, 48))

    (tmp_path / "model.safetensors").unlink()
    assert describe(tmp_path) == checkpoint.spec  # the configuration alone says as much
    torch.save(peer.state_dict(), tmp_path / "pytorch_model.bin")  # the names in memory are not those on disk
    assert_same(open_checkpoint(tmp_path), hf_answer(peer))


def test_shards_in_half_precision_with_labels(tmp_path):
    names = {index: f"class {index}" for index in range(12)}
    peer = hf_peer("ViTForImageClassification", id2label=names, problem_type="multi_label_classification", **PLAIN)
    peer.bfloat16().save_pretrained(tmp_path, max_shard_size="20KB")
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    checkpoint = open_checkpoint(tmp_path)
    assert_same(checkpoint, hf_answer(peer.float()))
    assert checkpoint.spec.labels == tuple(names.values()) and checkpoint.spec.head.multi_label


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("ViT", {}),
        ("Siglip", {}),
        ("Beit", {}),
        ("ViT", {"size": {"height": 64, "width": 96}, "do_normalize": False}),
        ("ViT", {"do_rescale": False, "image_mean": [120, 110, 100], "image_std": [60, 61, 62]}),
        ("DeiT", {}),
        ("Bit", {"size": {"shortest_edge": 232}}),
        ("CLIP", {}),
        ("ConvNext", {}),
        ("ConvNext", {"size": {"shortest_edge": 224}}),
    ],
)
def test_image_processors(tmp_path, name, settings):
    hf.ViTConfig().save_pretrained(tmp_path)
    processor = getattr(hf, f"{name}ImageProcessor")(**settings)
    processor.save_pretrained(tmp_path)
    assert_pixels(describe(tmp_path).preprocess, processor(PICTURE, return_tensors="pt").pixel_values[0])


TIMM = [
    ("vit_tiny_patch16_224", TIMM_VIT),
    ("vit_tiny_patch16_224", TIMM_VIT | {"global_pool": "avg", "qkv_bias": False}),
    ("vit_tiny_patch16_224", TIMM_VIT | {"global_pool": "avg", "fc_norm": False, "reg_tokens": 2}),
    ("vit_base_patch32_clip_quickgelu_224", TIMM_VIT),
    ("vit_small_patch14_dinov2", TIMM_VIT | {"num_classes": 0}),
    ("vit_small_patch14_reg4_dinov2", TIMM_VIT),
    ("deit_tiny_distilled_patch16_224", TIMM_VIT),
    ("deit3_small_patch16_224", TIMM_VIT),
    ("swin_tiny_patch4_window7_224", TIMM_SWIN),
    ("resnet18", {"layers": (1, 2, 1, 1)}),
    ("resnet50", {"layers": (1, 2, 1, 1)}),
]


@pytest.mark.parametrize(("name", "arguments"), TIMM)
def test_timm(tmp_path, name, arguments):
    is_vit = "embed_dim" in arguments and "depth" in arguments
    peer = randomise(
        timm.create_model(name, **{"num_classes": 3} | arguments | ({"dynamic_img_size": True} if is_vit else {}))
    )
    labels = ["a", "b", "c"][: peer.num_classes]
    timm.models.save_for_hf(peer, tmp_path, model_config={"label_names": labels})
    checkpoint = open_checkpoint(tmp_path)
    assert_same(checkpoint, peer)
    if is_vit:
        assert_same(checkpoint, peer, (16, 48))
    assert checkpoint.spec.labels == tuple(labels)
    saved = json.loads((tmp_path / "config.json").read_text())["pretrained_cfg"]
    assert_pixels(
        checkpoint.spec.preprocess, timm.data.create_transform(**timm.data.resolve_data_config(saved))(PICTURE)
    )


@pytest.fixture
def shrunk(monkeypatch):
    """The names of the published sizes stand for small models, which keeps these tests quick."""
    vit, swin = ViTSpec(width=32, depth=2, heads=2), SwinSpec(width=8, heads=(1, 1, 2, 2))
    monkeypatch.setitem(VIT, "tiny", vit)
    monkeypatch.setitem(SWIN, "tiny", swin)
    monkeypatch.setitem(torchvision_layout.ARCHITECTURES, "vit_b_16", Spec(backbone=vit))


def test_the_published_sizes_are_the_libraries_own(tmp_path):
    """Shapes do not show the number of heads, so it is compared too."""
    from vitrail.checkpoints.timm.architectures import named

    names = [name for name in timm.list_models() if named(name)]
    assert len(names) > 250
    wrong = []
    for name in names:
        ours, theirs = named(name).backbone, {}
        module = sys.modules[timm.models.model_entrypoint(name).__module__]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(module, "build_model_with_cfg", lambda *_, theirs=theirs, **given: theirs.update(given))
            timm.models.model_entrypoint(name)()
        fields = {"embed_dim": "width", "depth": "depth", "depths": "depths", "layers": "depths", "num_heads": "heads"}
        fields |= {"patch_size": "patch", "reg_tokens": "registers", "num_reg_tokens": "registers"}
        fields |= {"class_token": "class_token", "attn_pool_num_heads": "pool_heads"}
        if "mlp_ratio" in theirs and not ours.gated:
            assert ours.hidden_width(ours.width) == int(ours.width * theirs["mlp_ratio"]), name
        wrong += [(name, key) for key in fields.keys() & theirs.keys() if getattr(ours, fields[key]) != theirs[key]]
    assert not wrong


def test_torchvision_vit(tmp_path, shrunk):
    peer = randomise(torchvision.models.VisionTransformer(64, 16, 2, 2, 32, 128, num_classes=5))
    torch.save(peer.state_dict(), tmp_path / "vit.pth")
    checkpoint = open_checkpoint(tmp_path / "vit.pth", "vit_b_16")
    assert_same(checkpoint, peer, (64, 64))
    assert checkpoint.spec.preprocess.size == (64, 64)

    larger = torchvision.models.VisionTransformer(96, 16, 2, 2, 32, 128, num_classes=5).eval()
    larger.load_state_dict(torchvision.models.vision_transformer.interpolate_embeddings(96, 16, peer.state_dict()))
    assert_same(checkpoint, larger, (96, 96))


@pytest.mark.parametrize(("name", "weights"), [("swin_t", "Swin_T_Weights"), ("resnet18", "ResNet18_Weights")])
def test_torchvision_files_that_need_no_arch(tmp_path, name, weights):
    peer, published = randomise(torchvision.models.get_model(name)), getattr(torchvision.models, weights).DEFAULT
    torch.save(peer.state_dict(), tmp_path / "model.pth")
    checkpoint = open_checkpoint(tmp_path / "model.pth")
    assert_same(checkpoint, peer, (64, 64))
    assert_pixels(checkpoint.spec.preprocess, published.transforms()(PICTURE))
    assert checkpoint.spec.labels == tuple(published.meta["categories"])
    assert open_checkpoint(tmp_path / "model.pth", name).spec == checkpoint.spec


def test_a_training_checkpoint_of_the_deit_release(tmp_path, shrunk, caplog):
    name = "deit_tiny_distilled_patch16_224"
    peer = randomise(timm.create_model(name, embed_dim=32, depth=2, num_heads=2, num_classes=7))
    stored = {
        "model": peer.state_dict(prefix="module."),
        "optimizer": torch.optim.AdamW(peer.parameters()).state_dict(),
        "args": argparse.Namespace(model=name, lr=1e-3),
        "epoch": 3,
    }
    torch.save(stored, tmp_path / "checkpoint.pth")
    checkpoint = open_checkpoint(tmp_path / "checkpoint.pth")
    assert_same(checkpoint, peer, (224, 224))
    assert checkpoint.spec.labels == tuple("0123456") and "7 classes, not 1000" in caplog.text


def test_a_training_checkpoint_of_the_swin_release(tmp_path, shrunk, monkeypatch):
    peer = randomise(timm.create_model("swin_tiny_patch4_window7_224", embed_dim=8, num_heads=(1, 1, 2, 2)))
    old = {
        re.sub(r"(\d)(?=\.downsample)", lambda match: str(int(match[0]) - 1), name).replace("head.fc", "head"): tensor
        for name, tensor in [*peer.state_dict().items(), *peer.named_buffers()]
    }
    settings = type("CfgNode", (dict,), {"__module__": "yacs.config"})
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "yacs", types.ModuleType("yacs"))
        patch.setitem(sys.modules, "yacs.config", types.SimpleNamespace(CfgNode=settings))
        config = settings(MODEL=settings(NAME="swin"))
        config.frozen = True
        torch.save({"model": old, "config": config, "max_accuracy": 81.2}, tmp_path / "ckpt.pth")
    checkpoint = open_checkpoint(tmp_path / "ckpt.pth")
    assert_same(checkpoint, peer, (224, 224))
    assert checkpoint.spec.preprocess.crop_fraction == 0.875


def test_a_short_name_as_arch_follows_the_files_library(tmp_path):
    peer = randomise(timm.create_model("vit_tiny_patch16_224", img_size=32, global_pool="avg", num_classes=0))
    save_file(peer.state_dict(), tmp_path / "weights.safetensors")
    with pytest.raises(UsageError, match="--arch"):
        open_checkpoint(tmp_path / "weights.safetensors")
    assert_same(open_checkpoint(tmp_path / "weights.safetensors", "vit_tiny"), peer)
    assert describe(tmp_path / "weights.safetensors", "vit_base").backbone.eps == 1e-6
    with pytest.raises(VitrailError, match="holds a ViT, which swin_tiny is not"):
        open_checkpoint(tmp_path / "weights.safetensors", "swin_tiny")
    with pytest.raises(VitrailError, match=r"of another shape \(stem.prefix is \(1, 192\), not \(1, 384\)"):
        open_checkpoint(tmp_path / "weights.safetensors", "vit_small").module()


def test_a_lone_file_of_transformers(tmp_path, shrunk):
    peer = hf_peer("ViTForImageClassification", **SMALL | {"patch_size": 16, "intermediate_size": 128})
    torch.save(peer.state_dict(), tmp_path / "best.pt")
    assert_same(open_checkpoint(tmp_path / "best.pt", "vit_tiny_patch16_224"), hf_answer(peer))


def test_a_head_with_other_classes_than_the_configuration(tmp_path, caplog):
    peer = hf_peer("ViTForImageClassification", num_labels=3, **PLAIN)
    peer.save_pretrained(tmp_path)
    hf.ViTConfig(num_labels=9, architectures=["ViTForImageClassification"], **PLAIN).save_pretrained(tmp_path)
    checkpoint = open_checkpoint(tmp_path)
    assert_same(checkpoint, hf_answer(peer))
    assert checkpoint.spec.labels == ("0", "1", "2") and "3 classes, not 9" in caplog.text


def test_a_mismatch_is_reported_from_both_sides(tmp_path):
    hf_peer("ViTModel", **PLAIN).save_pretrained(tmp_path)
    tensors = load_file(tmp_path / "model.safetensors")
    tensors["extra.weight"] = tensors.pop("layernorm.bias").clone()
    save_file(tensors, tmp_path / "other")
    (tmp_path / "other").replace(tmp_path / "model.safetensors")
    with pytest.raises(VitrailError, match=r"1 missing \(norm.bias\); 1 unexpected \(extra.weight\)$"):
        open_checkpoint(tmp_path).module()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "siglip2"}, "NaFlex"),
        ({"model_type": "swin", "use_absolute_embeddings": True}, "use_absolute_embeddings"),
        ({"model_type": "beit", "architectures": ["BeitForSemanticSegmentation"]}, "UPerNet"),
        ({"model_type": "vit", "hidden_act": "mish"}, "mish"),
        ({"model_type": "resnet", "downsample_in_bottleneck": True}, "downsample_in_bottleneck"),
        ({"architecture": "swinv2_cr_tiny_224"}, "swinv2_cr"),
        ({"architecture": "resnet50d"}, "resnet50d"),
        ({"architecture": "vit_base_patch16_rope_mixed_224"}, "rope_mixed"),
        ({"architecture": "vit_tiny_patch16_224", "model_args": {"attn_layer": "diff"}}, "attn_layer"),
        ({"architecture": "vit_tiny_patch16_224", "model_args": {"norm_layer": "simplenorm"}}, "simplenorm"),
        ({"architecture": "resnet18", "global_pool": "max"}, "max"),
    ],
)
def test_an_unsupported_configuration_is_refused_by_name(tmp_path, config, cause):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(VitrailError, match=f"{cause}.* is not supported"):
        open_checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("vit_small_patch16_rope_mixed_224", TIMM_VIT, "learned rotary frequencies"),
        ("resnet10t", {}, "ResNet-D"),
    ],
)
def test_an_unsupported_file_is_refused_by_name(tmp_path, name, arguments, cause):
    torch.save(timm.create_model(name, **arguments).state_dict(), tmp_path / "model.pth")
    with pytest.raises(VitrailError, match=f"{cause}.* is not supported"):
        open_checkpoint(tmp_path / "model.pth", "swin_tiny")
