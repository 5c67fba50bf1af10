"""Each method against a calculation that shares none of its code."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from support import randomise

from vitrail.explain.attention import attention, rollout
from vitrail.explain.attribution import grad_cam, margin
from vitrail.explain.balance import balanced
from vitrail.explain.trace import Trace
from vitrail.nn import ResNet, Swin, ViT
from vitrail.nn.block import Block
from vitrail.spec import ResNetSpec, SwinSpec, ViTSpec

VIT = ViTSpec(width=16, depth=3, heads=2, patch=4, grid=(4, 4))
SWIN = SwinSpec(width=8, depths=(2, 2), heads=(2, 4), windows=(4, 4), patch=2)


def image(height, width):
    return torch.randn(1, 3, height, width, generator=torch.Generator().manual_seed(0))


def close(actual, expected):
    torch.testing.assert_close(actual.flatten(), expected.flatten(), atol=1e-6, rtol=1e-3)


def dense_logits(block, x):
    q, k, _ = block.attention.qkv(x).view(len(x), 3, block.attention.heads, -1).permute(1, 2, 0, 3)
    return q @ k.mT / math.sqrt(q.shape[-1])


def dense_window_attention(block, x):
    """(h, N, N) over the whole grid (H, W, D), from the tokens' coordinates."""
    height, width, _ = x.shape
    window, shift = block.attention.window, block.attention.shift
    padded = F.pad(block.norm1(x), (0, 0, 0, -width % window, 0, -height % window))
    row, column = torch.cartesian_prod(*map(torch.arange, padded.shape[:2])).T
    together, offset = True, 0
    for coordinate, length in ((row, padded.shape[0]), (column, padded.shape[1])):
        cell = (coordinate - shift * (length > window)) // window
        together = together & (cell[:, None] == cell)
        offset = (
            offset * (2 * window - 1) + (coordinate[:, None] - coordinate).clamp(1 - window, window - 1) + window - 1
        )
    logits = dense_logits(block, padded.flatten(0, 1)) + block.attention.bias_table.T[:, offset]
    real = (row < height) & (column < width)
    return logits.masked_fill(~together, -math.inf).softmax(-1)[:, real][..., real]


@given(st.integers(3, 30), st.integers(3, 30), st.data())
def test_swin_equals_the_dense_calculation(height, width, data):
    module, pixels = randomise(Swin(SWIN, 3)), image(height, width)
    trace = Trace(module, pixels)
    place = data.draw(st.integers(0, math.prod(trace.grid) - 1))
    with torch.no_grad():
        x, layer = module.stem(pixels), 0
        flow = patches = torch.eye(math.prod(trace.grid))  # rows are tokens, and columns are patches
        for block in module.blocks:
            if isinstance(block, Block):
                weights = dense_window_attention(block, x[0])
                close(attention(trace, layer, 1, place), weights[1, patches[:, place].argmax()] @ patches)
                flow, layer = (flow + weights.mean(0) @ flow) / 2, layer + 1
            else:
                groups = torch.eye(x[0, ..., 0].numel()).view(-1, *x.shape[1:3])
                groups = F.max_pool2d(groups, 2, ceil_mode=True).flatten(1).T * (patches > 0).sum(1)
                groups /= groups.sum(1, keepdim=True)
                flow, patches = groups @ flow, groups @ patches
            x = block(x)
    close(rollout(trace, None), flow.mean(0))
    close(rollout(trace, place), flow[patches[:, place].argmax()])


@pytest.mark.parametrize(
    ("changes", "askers"),
    [
        ({}, [1] + [0] * 12),
        ({"distilled": True, "registers": 2}, [0.5, 0.5] + [0] * 14),
        ({"pooling": "mean_then_norm"}, [0] + [1 / 12] * 12),
        ({"pooling": "class_and_mean"}, [0.5] + [1 / 24] * 12),
    ],
)
def test_vit_equals_the_dense_calculation(changes, askers):
    module, pixels, askers = randomise(ViT(replace(VIT, **changes), 3)), image(10, 16), torch.tensor(askers).float()
    trace, prefix = Trace(module, pixels), module.spec.prefix
    with torch.no_grad():
        x, flow = module.stem(pixels), torch.eye(len(askers))
        for layer, block in enumerate(module.blocks):
            weights = dense_logits(block, block.norm1(x[0])).softmax(-1)
            close(attention(trace, layer, None, None), (askers @ weights.mean(0))[prefix:])
            close(attention(trace, layer, 0, trace.position(5, 9)), weights[0, prefix + 6, prefix:])
            x, flow = block(x), (flow + weights.mean(0) @ flow) / 2
    close(rollout(trace, None), (askers @ flow)[prefix:])


def test_merged_tokens_are_traced_to_their_patches():
    module, attended, merged = randomise(ViT(replace(VIT, keep=(0.5, 0.25, 0.25)), 3)), [], []
    for block in module.blocks[:2]:
        block.add1.register_forward_hook(lambda _, inputs, x: attended.append(x[0]))
        block.norm2.register_forward_hook(lambda _, inputs, x: merged.append(inputs[0][0]))
    stream = Trace(module, image(16, 24)).outputs
    assert [tokens.shape for tokens in stream] == [(25,), (13,), (7,)]
    for before, after, x, means in zip(stream[:-1], stream[1:], attended, merged, strict=True):
        close(torch.stack([x[before.owner[after.owner == token]].mean(0) for token in range(len(means))]), means)


@pytest.mark.parametrize("activation", ["gelu", "gelu_tanh", "quick_gelu", "relu", "swin"])
def test_the_balanced_twin_answers_alike_and_its_gradients_share_out_the_whole_logit(activation):
    module = randomise(Swin(SWIN, 3) if activation == "swin" else ViT(replace(VIT, activation=activation), 3))
    pixels, twin = image(14, 18).requires_grad_(), balanced(module)
    logit = twin(pixels)[0, 1]
    close(logit, module(pixels)[0, 1])
    added = [pixels, *(p for name, p in twin.named_parameters() if name.endswith(("bias", "prefix", ".table")))]
    shares = [(x * gradient).sum() for x, gradient in zip(added, torch.autograd.grad(logit, added), strict=True)]
    close(sum(shares), logit)


@pytest.mark.parametrize("family", ["vit", "swin", "resnet"])
def test_grad_cam_equals_the_grad_cam_package(family):
    from pytorch_grad_cam import GradCAM
    from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget

    if family == "vit":
        module, reshape = ViT(VIT, 3), lambda x: x[:, 1:].unflatten(1, (16, -1)).permute(0, 3, 1, 2)
    elif family == "swin":
        module, reshape = Swin(SWIN, 3), lambda x: x.permute(0, 3, 1, 2)
    else:
        module, reshape = ResNet(ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False), 3), None
    pixels, last = image(64, 96), randomise(module).blocks[-1]
    trace = Trace(module, pixels)
    index = int(trace.logits.argmax())
    values, stride = grad_cam(trace, trace.logits[index])
    values = F.interpolate((values.detach() - values.min().item())[None, None], scale_factor=stride, mode="bilinear")[0]
    with GradCAM(module, [last.norm1 if family == "vit" else last], reshape) as cam:
        expected = cam(pixels, [ClassifierOutputTarget(index)])
    np.testing.assert_allclose((values - values.min()) / (values.max() - values.min()), expected, atol=2e-3)


def test_the_margin_is_the_log_odds_of_the_winner_and_ignores_the_winner_for_an_unlikely_class():
    logits = torch.tensor([9.0, 8.0, -6.0, 1.0])
    close(margin(logits, 0, multi_label=False), logits.softmax(0)[0].logit())
    close(margin(logits, 2, multi_label=False), torch.tensor(-6.0 - 6.0))
    assert margin(logits, 1, multi_label=True) == 8
