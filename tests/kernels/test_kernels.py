"""Each kernel against its plain twin, at sizes that fill no tile."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from PIL import Image
from support import noise_image

from vitrail.data.preprocess import prepare
from vitrail.kernels import (
    hidden_backward,
    layer_norm,
    linear,
    narrow_mlp,
    projected_attention,
    residual_backward,
    resize,
    stem,
    token_attention,
    token_average,
    token_scores,
    window_attention,
)
from vitrail.kernels.fp8 import FP8
from vitrail.kernels.operation import _each, _in_fp32
from vitrail.spec import Preprocess


@pytest.fixture
def random(device, dtype):
    return lambda *shape, scale=1.0: (torch.randn(shape, device=device) * scale).to(dtype)


@pytest.fixture
def agree(close):
    def check(kernel, plain, *arguments):
        for result, expected in zip(_each(kernel(*arguments)), _each(_in_fp32(plain, arguments)), strict=True):
            close(result, expected)

    return check


def layer(random, outputs, inputs):
    return [random(outputs, inputs, scale=inputs**-0.5), random(outputs)]


@pytest.mark.parametrize(
    ("height", "width", "window", "shift"),
    [*((8, 9, 7, shift) for shift in range(7)), (14, 7, 7, 3), (1, 1, 7, 3), (5, 6, 4, 2), (13, 5, 12, 6)],
)
def test_window_attention(random, agree, height, width, window, shift):
    batch, heads = (3, 2) if height == 14 else (1, 1)
    inputs = random(batch, height, width, 96 * heads), random(96 * heads), random((2 * window - 1) ** 2, heads)
    agree(window_attention.window_attention, window_attention.plain_window_attention, *inputs, window, shift)
    d_out = random(batch, height, width, 32 * heads)
    agree(window_attention.window_attention_backward, window_attention.plain_gradients, d_out, *inputs, window, shift)


@pytest.mark.parametrize(("width", "heads"), [(96, 3), (32, 2)])
def test_projected_attention(random, agree, width, heads):
    inputs = random(2, 9, 5, width), *layer(random, 3 * width, width), random(169, heads), 7, 3
    agree(projected_attention.projected_attention, projected_attention.plain_projected_attention, *inputs)


@pytest.mark.parametrize("merge", [False, True])
def test_layer_norm(random, agree, dtype, merge):
    x, width = random(3, 9, 7, 96) + 3, 384 if merge else 96
    agree(layer_norm.layer_norm, layer_norm.plain_layer_norm, x, random(width), random(width), 1e-5, merge, dtype)
    d_out, d_skip = (random(3, 5, 4, width), None) if merge else (random(*x.shape), random(*x.shape))
    agree(layer_norm.layer_norm_backward, layer_norm.plain_gradients, d_out, x, random(width), 1e-5, merge, d_skip)


@pytest.mark.parametrize(("width", "roomy"), [*((width, True) for width in narrow_mlp.WIDTHS), (192, False)])
def test_narrow_mlp(random, agree, monkeypatch, width, roomy):
    if not roomy:
        monkeypatch.setattr(narrow_mlp, "is_hopper", lambda _: False)
    x = random(3, 45, width) + 1
    weights = [random(width), random(width), *layer(random, 128, width), *layer(random, width, 128)]
    for others in (random(3), None, []), (None, random(*x.shape), layer(random, width, width)):
        agree(narrow_mlp.narrow_mlp, narrow_mlp.plain_narrow_mlp, x, weights, 1e-5, *others)


def test_linear(random, agree):
    x, (weight, bias), skip = random(3, 99, 96), layer(random, 288, 96), random(3, 99, 288)
    agree(linear.linear, linear.plain_linear, x, weight, bias, None, None, None)
    agree(linear.linear, linear.plain_linear, x, weight, bias, None, random(3), skip.float())
    agree(linear.linear, linear.plain_linear, x.to(FP8), weight.to(FP8), bias, random(288), None, skip)


def test_gelu_is_right_far_from_zero_too(device, dtype):
    x = torch.cat([torch.linspace(-8, 8, 2016), torch.logspace(1, 4, 16), -torch.logspace(1, 4, 16)])
    x = x.to(device, dtype).view(1, -1, 32)
    result = linear.linear(x, torch.eye(32).to(x), torch.zeros(32).to(x), None, None, None)
    torch.testing.assert_close(result.float(), F.gelu(x.float()), atol=5e-4, rtol=torch.finfo(dtype).eps)


def test_the_backward_pass_of_an_mlp(random, agree, dtype):
    inputs = random(3, 45, 96), random(3, 45, 96), *layer(random, 128, 96), random(96, 128)
    agree(hidden_backward.hidden_backward, hidden_backward.plain_hidden_backward, *inputs)
    inputs = random(3, 99, 96).float(), random(3), dtype
    agree(residual_backward.residual_backward, residual_backward.plain_residual_backward, *inputs)


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last])
def test_stem(random, agree, layout):
    images = random(2, 3, 29, 34).float().contiguous(memory_format=layout)
    agree(stem.stem, stem.plain_stem, images, random(96, 3, 4, 4), random(96), random(96), random(96), 1e-5)


def test_the_kernels_of_token_merging(random, agree, device):
    q, k, v = random(2, 70, 3, 2, 32).permute(2, 0, 3, 1, 4)
    agree(token_attention.token_attention, token_attention.plain_token_attention, q[:, :, :67], k, v, random(2, 70))
    agree(token_scores.token_scores, token_scores.plain_token_scores, q[:, :, 0], k)
    sizes, homes = torch.randint(1, 9, (2, 70), device=device), torch.randint(66, (2, 70), device=device)
    agree(token_average.token_average, token_average.plain_token_average, random(2, 70, 288), sizes.log(), homes, 66)


@pytest.mark.parametrize(("fit", "filter"), [("crop", "bicubic"), ("squash", "bilinear"), ("pad", "bicubic")])
def test_resize_gives_what_pillow_does(device, fit, filter):
    rule = Preprocess(size=(40, 70), fit=fit, filter=filter, crop_fraction=0.9 if fit == "crop" else 1.0)
    arrays = [noise_image(131, 90), noise_image(21, 47)]
    wanted = [prepare(Image.fromarray(array), rule) for array in arrays]
    arguments = (
        torch.tensor([round(255 * mean) for mean in rule.mean], dtype=torch.uint8, device=device),
        [torch.from_numpy(array).permute(2, 0, 1).to(device) for array in arrays],
        torch.tensor([(*each.frame.resized, *each.frame.offset) for each in wanted]),
        *rule.size,
        filter == "bicubic",
    )
    for function in resize.resize, resize.plain_resize:
        errors = function(*arguments).float().cpu().numpy() - np.stack([each.pixels for each in wanted])
        assert np.abs(errors).max() <= 1  # each pass is rounded, and Pillow may take the vertical one first
        assert abs(errors.mean()) < 0.01
