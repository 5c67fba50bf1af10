"""What every backbone promises to the rest of vitrail."""

from dataclasses import replace

import pytest
import torch
from support import randomise

from vitrail.nn.backbone import build_backbone
from vitrail.nn.merging import Merger
from vitrail.spec import ResNetSpec, SwinSpec, ViTSpec

VIT = ViTSpec(width=16, depth=3, heads=2, patch=4, grid=(4, 4))
SPECS = {
    "vit": VIT,
    "merging": replace(VIT, keep=(0.6, 0.3, 0.3), registers=1),
    "swin": SwinSpec(width=8, depths=(2, 1), heads=(1, 2), windows=(4, 3)),
    "resnet": ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False),
}


@pytest.fixture(autouse=True)
def no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.mark.parametrize("name", ["vit", "swin", "resnet"])
def test_a_pass_can_be_split_at_any_depth(name):
    model = randomise(build_backbone(SPECS[name], 3))
    images = torch.randn(2, 3, 22, 27)
    assert len(model.blocks) == sum(stage.depth for stage in model.spec.stages)
    for depth, x in enumerate(model.intermediates(images, range(99)), 1):
        assert torch.equal(x, model.run(model.stem(images), stop=depth))
        torch.testing.assert_close(model.pool(model.encode(x, depth)), model.embed(images))


@pytest.mark.parametrize("name", SPECS)
def test_an_exported_graph_takes_any_batch_and_a_pass_changes_no_module(name):
    model = randomise(build_backbone(SPECS[name], 3))
    attributes = [dict(vars(part)) for part in model.modules()]
    images = torch.randn(3, 3, 22, 27)
    expected = model(images)
    assert [vars(part) for part in model.modules()] == attributes
    exported = torch.export.export(model, (images[:2],), dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}])
    torch.testing.assert_close(exported.module()(images), expected)


def test_merging_and_the_last_blocks_shortcut_go_through_each_blocks_forward():
    model = randomise(build_backbone(SPECS["merging"]))
    tokens = []
    for block in model.blocks:
        block.register_forward_hook(lambda _, inputs, x: tokens.append(x.shape[1]))
    model(torch.randn(1, 3, 16, 20))
    assert tokens == [2 + 12, 2 + 6, 1]


def test_merging_copies_of_a_token_changes_nothing():
    """Three distinct patches stand for nine, so the class token must see what it would have seen of all nine."""
    model = randomise(build_backbone(VIT))
    distinct = torch.randn(2, 4, 16)
    expected = model.blocks[0](distinct.repeat_interleave(torch.tensor([1, 4, 3, 2]), dim=1))
    merger = Merger(model.merging)
    merger.keep = 3
    merger.sizes = torch.tensor([1.0, 4, 3, 1, 1]).expand(2, -1)
    merged = model.blocks[0](distinct[:, [0, 1, 2, 3, 3]], merger.bias(), merger=merger)
    torch.testing.assert_close(merged[:, 0], expected[:, 0])
    assert merged.shape == (2, 4, 16)
    assert merger.sizes.sum(1).tolist() == pytest.approx([10, 10])


@pytest.mark.parametrize("name", ["vit", "swin", "resnet"])
def test_the_weights_fit_each_variant(name):
    model = randomise(build_backbone(SPECS[name]))
    for variant in model.spec.at_size((20, 40)), model.spec.for_classifier(teacher=True, after_mae=False):
        shapes = {name: tensor.shape for name, tensor in build_backbone(variant).state_dict().items()}
        assert {name: tensor.shape for name, tensor in model.weights_for(variant).items()} == shapes


@pytest.mark.parametrize("spec", [*SPECS.values(), replace(VIT, stem="conv")])
def test_a_stem_with_other_channels_answers_alike_where_channels_repeat(spec):
    model = randomise(build_backbone(spec, 3))
    images = torch.randn(2, 3, 16, 16)

    def with_channels(channels):
        changed = build_backbone(replace(spec, channels=channels), 3)
        changed.load_state_dict(model.weights_for(changed.spec))
        return changed.train(model.training)

    torch.testing.assert_close(with_channels(7)(images[:, [0, 1, 2, 0, 1, 2, 0]]), model(images))
    torch.testing.assert_close(with_channels(1)(images[:, :1]), model(images[:, [0, 0, 0]]))
