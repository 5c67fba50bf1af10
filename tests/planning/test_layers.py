import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils.flop_counter import FlopCounterMode

from vitrail.nn.backbone import build_backbone
from vitrail.planning import gmacs, layers
from vitrail.planning.report import report
from vitrail.spec import ClassifierSpec, ResNetSpec, ShortcutSpec, Spec, SwinSpec, ViTSpec
from vitrail.spec.model import KernelHeadSpec

PUBLISHED = [
    (ViTSpec(width=192, heads=3), 1.26),
    (ViTSpec(width=384, heads=6), 4.61),
    (ViTSpec(), 17.58),
    (ViTSpec(width=1024, depth=24, heads=16), 61.6),
    (ViTSpec(width=1280, depth=32, heads=16, patch=14), 167.4),
    (SwinSpec(), 4.51),
    (SwinSpec(depths=(2, 2, 18, 2)), 8.77),
    (SwinSpec(width=128, depths=(2, 2, 18, 2), heads=(4, 8, 16, 32)), 15.47),
    (SwinSpec(width=192, depths=(2, 2, 18, 2), heads=(6, 12, 24, 48)), 34.53),
    (ResNetSpec(), 4.09),
    (ResNetSpec(depths=(2, 2, 2, 2), bottleneck=False), 1.81),
]
SMALL = {"width": 32, "depth": 3, "heads": 2, "pooling": "mean"}  # class pooling would shorten the last block
SPECS = [
    ViTSpec(**SMALL, registers=2, layer_scale=True, mlp_ratio=2.5),
    ViTSpec(**SMALL, patch=14, patch_bias=False, norm_before_blocks=True, distilled=True),
    ViTSpec(**SMALL, stem="conv"),
    ViTSpec(**SMALL, keep=(1.0, 0.6, 0.3)),
    SwinSpec(width=8, depths=(2, 1, 2), heads=(1, 2, 4), windows=(7, 5, 4)),
    ResNetSpec(depths=(1, 2, 1, 1)),
    ResNetSpec(depths=(2, 1, 1, 1), bottleneck=False, small_stem=True),
]


@pytest.mark.parametrize(("spec", "published"), PUBLISHED)
def test_gmacs_match_the_published_tables(spec, published):
    assert gmacs(spec, (224, 224)) == pytest.approx(published, rel=0.01)


@given(st.sampled_from(SPECS), st.tuples(st.integers(1, 300), st.integers(1, 300)))
def test_counts_equal_pytorchs_own(spec, size):
    with torch.device("meta"):
        module = build_backbone(spec).eval()
    with FlopCounterMode(display=False) as counter:
        output = module.encode(module.stem(torch.empty(1, 3, *size, device="meta")))
    plan = layers(spec, size)
    assert 2 * sum(layer.macs for layer in plan) == counter.get_total_flops()
    assert sum(layer.parameters for layer in plan) == sum(tensor.numel() for tensor in module.parameters())
    assert plan[-1].shape == module.channels_last(output).shape[1:]


def test_attention_grows_with_the_square_of_the_pixels_in_vit_and_linearly_in_swin():
    def growth(spec):
        small, large = (sum(layer.attention_macs for layer in layers(spec, (side, side))) for side in (448, 896))
        return large / small

    assert growth(ViTSpec()) == pytest.approx(16, rel=0.01)
    assert growth(SwinSpec()) == 4


def test_a_shortcut_with_its_own_head_counts_only_the_blocks_that_it_keeps():
    vit = ViTSpec(**SMALL)
    shortcut = ShortcutSpec(backbone=vit, size=(32, 32), head=KernelHeadSpec(depth=1, examples=5))
    spec = Spec(backbone=vit, head=ClassifierSpec(), labels=("a", "b"), shortcut=shortcut)
    stem, block, *_ = layers(vit, (32, 32))
    assert report(spec, (64, 64)).stages[-1].gmacs * 1e9 == pytest.approx(stem.macs + block.macs + 5 * (64 + 2))
