"""The backbones at sizes that they were not trained at."""

import math
from itertools import pairwise, product

import pytest
import timm
import torch
import torch.nn.functional as F
import torchvision
from hypothesis import given
from hypothesis import strategies as st
from support import randomise

from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints import timm as timm_layout
from vitrail.checkpoints import torchvision as torchvision_layout
from vitrail.nn import ResNet, Swin, ViT
from vitrail.nn.windows import WindowAttention
from vitrail.spec import ClassifierSpec, ResNetSpec, Spec, SwinSpec, ViTSpec

SWIN = SwinSpec(width=8, depths=(2, 2, 2, 2), heads=(1, 2, 2, 4))
VIT = ViTSpec(width=16, depth=2, heads=2)


@pytest.fixture(autouse=True, scope="module")
def no_gradients():
    with torch.no_grad():
        yield


def images(height, width, count=1):
    return torch.randn(count, 3, height, width, generator=torch.Generator().manual_seed(0))


def twin(peer, layout, backbone):
    spec = Spec(backbone=backbone, head=ClassifierSpec(), labels=tuple("abcde"))
    return Checkpoint(spec, lambda: layout.convert(peer.state_dict(), spec)).module()


def assert_close(ours, theirs):
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


@pytest.fixture(scope="module")
def swins():
    peer = randomise(torchvision.models.SwinTransformer([4, 4], 8, [2, 2, 2, 2], [1, 2, 2, 4], [7, 7], num_classes=5))
    return twin(peer, torchvision_layout, SWIN), peer


@pytest.mark.parametrize("size", [(224, 224), (112, 112), (192, 640), (224, 228), (256, 256), (512, 512), (32, 32)])
def test_swin_equals_torchvision(swins, size):
    ours, peer = swins
    assert_close(ours(images(*size, count=2)), peer(images(*size, count=2)))


def test_swin_pads_the_pixels_that_torchvision_drops(swins):
    ours, peer = swins
    assert_close(ours(images(230, 301)), peer(F.pad(images(230, 301), (0, 3, 0, 2))))


def test_swin_remembers_no_earlier_call():
    used = randomise(Swin(SWIN, 5))
    for side in 224, 160, 448, 224:
        assert torch.equal(used(images(side, side)), randomise(Swin(SWIN, 5))(images(side, side)))


def test_opposite_edges_do_not_attend_to_each_other():
    """The first stage of Swin-T at 256x256."""
    attention = randomise(WindowAttention(8, 2, window=7, shifted=True))
    grid = torch.randn(1, 64, 64, 8, generator=torch.Generator().manual_seed(0))
    changed = grid.clone()
    changed[:, :3] += 1
    changed[:, :, :3] += 1
    difference = (attention(changed) - attention(grid)).abs()
    assert difference[:, 3:, 3:].max() < 1e-6 < difference[:, :3].min()


def attention_by_regions(attention, grid, shift):
    """Attention inside each rectangle that the shifted window borders cut out of the padded grid, one by one."""
    window, (height, width, channels) = attention.window, grid.shape
    padded = F.pad(grid, (0, 0, 0, -width % window, 0, -height % window))
    table = attention.bias_table.view(2 * window - 1, 2 * window - 1, attention.heads)

    def spans(length):
        borders = sorted({0, length, *range(shift if length > window else 0, length, window)})
        return [range(start, stop) for start, stop in pairwise(borders)]

    result = torch.zeros_like(padded)
    for rows, columns in product(spans(padded.shape[0]), spans(padded.shape[1])):
        y, x = torch.tensor(list(product(rows, columns))).T
        q, k, v = attention.qkv(padded[y, x]).view(len(y), 3, attention.heads, -1).unbind(1)
        logits = torch.einsum("ihd,jhd->ijh", q, k) / math.sqrt(q.shape[-1])
        weights = (logits + table[y[:, None] - y + window - 1, x[:, None] - x + window - 1]).softmax(1)
        result[y, x] = attention.out(torch.einsum("ijh,jhd->ihd", weights, v).reshape(-1, channels))
    return result[:height, :width]


@given(st.integers(1, 17), st.integers(1, 17), st.integers(2, 7), st.integers(1, 3), st.booleans(), st.integers(0, 99))
def test_window_attention_equals_a_loop_over_regions(height, width, window, heads, shifted, seed):
    attention = randomise(WindowAttention(4 * heads, heads, window, shifted), seed)
    grids = torch.randn(2, height, width, 4 * heads, generator=torch.Generator().manual_seed(seed))
    looped = [attention_by_regions(attention, grid, window // 2 * shifted) for grid in grids]
    torch.testing.assert_close(attention(grids), torch.stack(looped))


@pytest.mark.parametrize(("patch", "grid", "size"), [(16, 14, (256, 192)), (14, 37, (546, 546)), (16, 14, (230, 301))])
def test_vit_equals_timm_at_other_sizes(patch, grid, size):
    settings = {"embed_dim": 16, "depth": 2, "num_heads": 2, "dynamic_img_size": True, "dynamic_img_pad": True}
    peer = randomise(timm.models.VisionTransformer(grid * patch, patch, num_classes=5, **settings))
    ours = twin(peer, timm_layout, ViTSpec(width=16, depth=2, heads=2, patch=patch, grid=(grid, grid)))
    assert_close(ours(images(*size)), peer(images(*size)))
    assert_close(ours.maps(images(*size))[0].flatten(2).mT, peer.forward_features(images(*size))[:, 1:])


BACKBONES = {
    "vit": lambda: ViT(VIT, 5),
    "hybrid": lambda: ViT(ViTSpec(width=16, depth=1, heads=2, stem="conv", distilled=True), 5),
    "swin": lambda: Swin(SWIN, 5),
    "resnet": lambda: ResNet(ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False), 5),
}


@pytest.mark.parametrize("make", BACKBONES.values(), ids=BACKBONES)
def test_any_size_gives_whole_maps_and_drops_no_pixel(make):
    model = randomise(make())
    for height, width in (1, 1), (230, 301):
        shapes = [(1, channels, -(-height // stride), -(-width // stride)) for stride, channels, _ in model.spec.stages]
        assert [grid.shape for grid in model.maps(images(height, width))] == shapes
    marked = images(230, 301)
    marked[..., -1, -1] += 50
    assert not torch.equal(model(marked), model(images(230, 301)))


@pytest.mark.parametrize("kind", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", ["vit", "swin"])
def test_attention_logits_past_the_range_of_fp16_give_no_nan(name, kind):
    model, largest = randomise(BACKBONES[name]()), []
    attention = model.blocks[1].attention
    attention.qkv.weight[: 2 * attention.qkv.in_features] *= 400
    attention.attend.register_forward_pre_hook(
        lambda _, qkv: largest.append((qkv[0].double() @ qkv[1].double().mT).max())
    )
    with torch.autocast("cpu", kind):
        assert model(images(64, 64)).isfinite().all()
    assert max(largest) > 65504 * 4
