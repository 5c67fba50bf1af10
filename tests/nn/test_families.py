"""One tiny model of each family goes through every verb, at a size other than its own."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch
from support import cli, json_lines, randomise, tiny_model, write_colours
from torch.testing import assert_close
from torch.utils.flop_counter import FlopCounterMode

import vitrail
from vitrail.catalog import DINOV3_ROTARY, MODELS
from vitrail.data.preprocess import prepare
from vitrail.engines.graph import Normalise
from vitrail.engines.runtime import core
from vitrail.explain.balance import balanced
from vitrail.nn import MAE, build
from vitrail.nn.backbone import build_backbone
from vitrail.nn.quantise import quantise
from vitrail.optimize.shortcuts import Space, shortcut_of
from vitrail.planning import layers
from vitrail.spec import DetectorSpec, MAESpec, SegmenterSpec, Spec, SwinSpec, ViTSpec, from_json, to_json
from vitrail.spec.backbones import RotarySpec

VIT = ViTSpec(width=32, depth=2, heads=2, patch=8, grid=(4, 4))
SWIGLU = replace(VIT, gated=True, activation="silu")
ROTARY = RotarySpec(span=16, interleaved=True)
FAMILIES = {
    "siglip": replace(VIT, class_token=False, pooling="attention", drop_partial_patches=True),
    "dinov3": replace(SWIGLU, rotary=DINOV3_ROTARY, position_table=False, registers=2, layer_scale=True),
    "eva02": replace(SWIGLU, rotary=ROTARY, attention_norm=True, mlp_norm=True, pooling="mean_then_norm"),
    "beit": replace(VIT, relative_bias=True, position_table=False),
    "perception": replace(VIT, rotary=ROTARY, pooling="attention", pool_heads=4, norm_before_blocks=True),
    "aimv2": replace(SWIGLU, norm="rms", qk_norm=True, patch_norm=True, class_token=False, pooling="mean"),
    "swinv2": SwinSpec(width=32, depths=(2, 1), heads=(1, 2), windows=(4, 4), post_norm=True, cosine_attention=True),
}
SIZE = (44, 60)

each_family = pytest.mark.parametrize("spec", FAMILIES.values(), ids=FAMILIES)


@pytest.fixture
def images():
    torch.manual_seed(0)
    return torch.randn(3, 3, *SIZE)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_colours(tmp_path_factory.mktemp("data"), {"red": 12, "green": 12})


@each_family
def test_it_is_trained_explained_and_exported(spec, data, tmp_path):
    start = tiny_model(tmp_path / "start", spec, size=(112, 52))  # a smaller one would not be fine-tuned
    done = cli("train", data, "--model", start, "--tune", "full", "--epochs", 1, "--output", tmp_path / "trained")
    assert done.returncode == 0, done.stderr
    photo = data / "red" / "0.png"
    model = vitrail.load(tmp_path / "trained", size=(52, 36), device="cpu")
    for method in ("libra", "gradcam", "rollout", "attention"):
        heatmap = model.explain(photo, method=method, point=(31, 31) if method == "attention" else None)
        assert heatmap.label == "red"
        assert np.isfinite(heatmap.values).all()
        assert method == "gradcam" or heatmap.values.std() > 0
    done = cli(
        "export",
        "--model",
        tmp_path / "trained",
        "--size",
        "52x36",
        "--format",
        "onnx",
        "--output",
        tmp_path / "model.onnx",
    )
    assert done.returncode == 0, done.stderr
    pixels = prepare(photo, model.spec.preprocess).pixels[None]
    exported = core().compile_model(tmp_path / "model.onnx", "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    expected = model.module(Normalise(model.spec.preprocess)(torch.from_numpy(pixels)))
    np.testing.assert_allclose(exported(pixels)["logits"], expected.detach(), atol=1e-3)
    (report,) = json_lines(cli("inspect", "--model", tmp_path / "trained", "--json"))
    assert report["parameters"] == sum(tensor.numel() for tensor in model.module.parameters())


@each_family
def test_its_description_is_stored_and_counts_its_work(spec):
    assert from_json(to_json(Spec(backbone=spec))).backbone == spec
    spec = spec if spec.pools_patches else replace(spec, pooling="mean")  # or the last block would be shortened
    with torch.device("meta"):
        module = build_backbone(spec)
    with FlopCounterMode(display=False) as counter:
        module(torch.empty(1, 3, *SIZE, device="meta"))
    assert 2 * sum(layer.macs for layer in layers(spec, SIZE)) == counter.get_total_flops()


@each_family
@torch.no_grad()
def test_its_cheaper_forms(spec, images):
    model = randomise(build_backbone(spec, 3))
    space = Space(spec, (64, 64))
    for point in space.openings(own_head=False):
        logits, _ = shortcut_of(model, space.spec(point), classes=3, multi_label=False)(images)
        assert logits.isfinite().all()
    resized = build_backbone(spec.at_size((32, 64)), 3).eval()
    resized.load_state_dict(model.weights_for(resized.spec))
    wide = torch.randn(1, 3, 32, 64)
    assert_close(resized(wide), model(wide))
    rounded = copy.deepcopy(model)
    assert quantise(rounded, lambda: rounded(images))
    assert (rounded(images) - model(images)).norm() < 0.15 * model(images).norm()


@each_family
def test_it_carries_a_segmenter_and_a_detector(spec, images):
    segmenter = build(Spec(backbone=spec, head=SegmenterSpec(), labels=("a", "b"))).eval()
    assert segmenter(images).shape == (3, 2, *SIZE)
    detector = build(Spec(backbone=spec, head=DetectorSpec(), labels=("a", "b"))).eval()
    assert all(output.isfinite().all() for output in detector(images))


@pytest.mark.parametrize("name", [name for name, spec in FAMILIES.items() if spec.can_drop_patches])
def test_patches_keep_their_positions_when_they_are_shuffled_or_hidden(name, images):
    spec = FAMILIES[name]
    model = randomise(build_backbone(spec))
    tokens = model.stem(images)
    order = torch.rand(3, tokens.shape[1] - spec.prefix).argsort(1)
    assert_close(model.pool(model.encode(tokens, size=SIZE, kept=order)), model.embed(images))
    mae = MAE(spec, MAESpec(width=16, depth=1, heads=2))
    mae.loss(images).backward()
    assert mae.backbone.blocks[0].attention.qkv.weight.grad.abs().sum() > 0
    assert mae(images)[0].shape == images.shape


@pytest.mark.parametrize("name", ["siglip", "eva02", "aimv2"])
def test_balanced_gradients_add_up_to_the_logit(name, images):
    """Without biases, the balanced model is linear in its tokens."""
    model = randomise(build_backbone(FAMILIES[name], 3))
    for key, tensor in model.named_parameters():
        if key.endswith("bias"):
            tensor.data.zero_()
    twin = balanced(model)
    tokens = twin.stem(images[:1]).detach().requires_grad_()
    logit = twin.head(twin.pool(twin.encode(tokens, size=SIZE)))[0, 0]
    assert_close(logit, model(images[:1])[0, 0])
    assert_close((tokens * torch.autograd.grad(logit, tokens)[0]).sum(), logit, atol=1e-4, rtol=0)


def test_siglip_is_fine_tuned_near_its_own_size():
    assert MODELS["siglip_base"].spec.backbone.useful_sides(112, 224, 224) == [192, 208, 224]
