"""Fused models against the plain ones."""

import copy
from dataclasses import replace

import pytest
import torch
from support import randomise
from torch import nn

from vitrail.kernels import gradients, operation
from vitrail.kernels.fp8 import Fp8MLPResidual, use_fp8
from vitrail.kernels.fuse import fuse
from vitrail.nn import Swin, ViT
from vitrail.nn.backbone import build_backbone
from vitrail.nn.block import set_stochastic_depth
from vitrail.spec import SwinSpec, ViTSpec
from vitrail.spec.backbones import RotarySpec

MODELS = {
    "swin": lambda: Swin(SwinSpec(width=32, depths=(2, 1), heads=(1, 2), windows=(7, 4)), 5),
    "vit": lambda: ViT(ViTSpec(width=160, depth=2, heads=5, layer_scale=True), 5),
}


@pytest.fixture
def pair(device):
    def make(name):
        plain = randomise(MODELS[name]() if isinstance(name, str) else name).to(device)
        return plain, copy.deepcopy(fuse(copy.deepcopy(plain)))

    return make


@pytest.fixture
def images(device):
    return torch.randn(2, 3, 30, 35, device=device)


@pytest.fixture
def launched(monkeypatch):
    """The names of the operations that have run so far."""
    monkeypatch.setattr(operation, "verdicts", {})
    return lambda: {name for name, *_ in operation.verdicts}


@pytest.mark.parametrize("name", MODELS)
def test_a_fused_model_answers_and_learns_as_the_plain_one(pair, images, device, dtype, close, monkeypatch, name):
    monkeypatch.setattr(gradients, "_FEW_ROWS", 0)
    plain, fused = pair(name)
    assert list(plain.state_dict()) == list(fused.state_dict())
    expected, direction = plain(images), torch.randn(2, 5, device=device)
    with torch.autocast(device, dtype):
        result = fused(images)
    close(result, expected, 4)
    expected.backward(direction)
    result.backward(direction.to(dtype))
    for ours, theirs in zip(fused.parameters(), plain.parameters(), strict=True):
        close(ours.grad, theirs.grad, 8)


def test_inference_in_16_bits_uses_the_narrow_kernels(pair, images, dtype, close, launched, monkeypatch):
    monkeypatch.setattr(gradients.AddLinear, "apply", lambda *_: pytest.fail("the MLP's kernel should do this sum"))
    plain, fused = pair("swin")
    with torch.inference_mode():
        close(fused.to(dtype)(images.to(dtype)), plain(images), 4)
    assert launched() == {"stem", "layer_norm", "projected_attention", "narrow_mlp"}


@pytest.mark.parametrize("name", MODELS)
def test_fp32_takes_the_plain_path(pair, images, launched, name):
    plain, fused = pair(name)
    assert torch.equal(fused(images), plain(images))
    assert not launched()


def test_stochastic_depth_skips_the_same_branches(pair, device, dtype, close):
    x, results = torch.randn(6, 2, 2, 32, device=device), []
    for model, rounded in zip(pair("swin"), (False, True), strict=True):
        set_stochastic_depth(model, 0.9)
        block, given = model.blocks[1].train(), x.clone().requires_grad_()
        torch.manual_seed(1)
        with torch.autocast(device, dtype, enabled=rounded):
            y = block(given)
        y.backward(x)
        results.append((y, given.grad, block.mlp.down.bias.grad, block.attention.out.weight.grad))
    for expected, result in zip(*results, strict=True):
        close(result, expected, 4)


@pytest.mark.parametrize("path", ["norm1", "attention.qkv", "attention.out", "mlp", "mlp.up", "add1", "add2"])
def test_hooks_and_adapters_are_not_skipped(pair, device, dtype, close, path):
    x, (plain, fused) = torch.randn(1, 3, 3, 32, device=device), (model.blocks[0] for model in pair("swin"))
    for block in plain, fused:
        block.get_submodule(path).register_forward_hook(lambda _, __, output: 2 * output)
        if path == "norm1":
            block.mlp.down = nn.Sequential(block.mlp.down, nn.Tanh())
    with torch.no_grad():
        expected = plain(x)
        with torch.autocast(device, dtype):
            close(fused(x), expected, 4)


def test_merging_keeps_the_same_tokens(pair, device, dtype, close, launched):
    plain, fused = pair(ViT(ViTSpec(width=32, depth=3, heads=2, registers=1, keep=(0.6, 0.3, 0.3)), 5))
    tokens = torch.randn(1, 9, 32, generator=torch.Generator().manual_seed(0)).to(device)
    with torch.no_grad():
        close(fused.to(dtype).encode(tokens.to(dtype)), plain.encode(tokens), 4)
    assert {"token_scores", "token_average", "token_attention"} <= launched()


def test_fp8_stays_near(pair, device):
    plain, fused = pair(ViT(ViTSpec(width=288, depth=1, heads=9, layer_scale=True), 5))
    use_fp8(fused)
    assert isinstance(fused.blocks[0].add2, Fp8MLPResidual)
    x = torch.randn(1, 9, 288, device=device)
    with torch.no_grad():
        for part in lambda block: block.attention.qkv(block.norm1(x)), lambda b: b.add2(x, b.norm2, b.mlp) - x:
            result, expected = part(fused.blocks[0]), part(plain.blocks[0])
            assert 0.01 < (result - expected).norm() / expected.norm() < 0.15


def test_torch_compile_sees_one_graph(pair, device, dtype, close):
    plain, fused = (model.blocks[1] for model in pair("swin"))
    x = torch.randn(1, 8, 3, 32, device=device)
    with torch.autocast(device, dtype):
        result = torch.compile(fused, backend="aot_eager", fullgraph=True)(x)
    close(result, expected := plain(x), 4)
    result.backward(x)
    expected.backward(x)
    close(fused.attention.bias_table.grad, plain.attention.bias_table.grad, 8)


VIT = ViTSpec(width=32, depth=1, heads=1, pooling="mean")


@pytest.mark.parametrize(
    ("spec", "has_kernels"),
    [
        (replace(VIT, rotary=RotarySpec(), relative_bias=True, pooling="attention"), True),
        (replace(VIT, gated=True), True),
        (replace(VIT, norm="rms"), False),
        (replace(VIT, qk_norm=True), False),
        (replace(VIT, attention_norm=True, mlp_norm=True), False),
        (SwinSpec(width=32, depths=(1, 1), heads=(1, 2), windows=(4, 4), post_norm=True, cosine_attention=True), False),
    ],
)
def test_a_block_that_has_no_kernels_stays_plain(pair, images, device, dtype, close, spec, has_kernels):
    plain, fused = pair(build_backbone(spec, 5))
    changed = [
        type(a) is not type(b) for a, b in zip(plain.blocks[0].modules(), fused.blocks[0].modules(), strict=True)
    ]
    assert any(changed) == has_kernels
    with torch.no_grad(), torch.autocast(device, dtype):
        result = fused(images)
    close(result, plain(images), 8)
