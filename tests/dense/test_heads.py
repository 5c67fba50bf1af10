import numpy as np
import pytest
import torch
from support import noise_image, randomise
from torchvision.ops import batched_nms, box_iou, generalized_box_iou

from vitrail.checkpoints import Checkpoint
from vitrail.engines.choose import choose_engine
from vitrail.engines.pytorch import TorchEngine
from vitrail.nn import build
from vitrail.results.detection import suppress
from vitrail.spec import DetectorSpec, DETRSpec, Preprocess, SegmenterSpec, Spec, from_json, to_json
from vitrail.training.dense.losses import dense_losses, mask_losses, overlaps, set_losses

HEADS = {
    "segmenter": SegmenterSpec(widths=(16, 8, 8, 8), tile=(45, 70), scale=0.5),
    "detector": DetectorSpec(widths=(16, 8)),
    "detr": DETRSpec(width=16, heads=2, hidden=32, encoder_depth=1, decoder_depth=1, queries=5, anchored=True),
}


def described(backbone, head, size=(45, 70)):
    return Spec(backbone=backbone, head=HEADS[head], labels=("a", "b", "c"), preprocess=Preprocess(size=size))


def random_corners(count, seed):
    start, sides = torch.rand(2, count, 2, generator=torch.Generator().manual_seed(seed))
    return torch.cat([start * 40, start * 40 + 5 + sides * 30], 1)


@pytest.mark.parametrize("family", ["vit", "swin", "resnet"])
@pytest.mark.parametrize("head", HEADS)
def test_any_backbone_feeds_any_head_at_a_size_that_no_stride_divides(backbones, family, head):
    spec = described(backbones[family], head)
    assert from_json(to_json(spec)) == spec
    module, images = build(spec), torch.randn(2, 3, 45, 70)
    outputs = module(images)
    if head == "segmenter":
        assert outputs.shape == (2, 3, 45, 70)
        outputs = [outputs]
    else:
        assert outputs[0].shape[2] == 3 + (head == "detr")
        assert outputs[1].shape == (*outputs[0].shape[:2], 4)
    sum(output.sum() for output in outputs).backward()
    assert [name for name, weight in module.named_parameters() if weight.grad is None] == []
    assert module.embed(images).shape == (2, spec.backbone.features)


@pytest.mark.parametrize(
    ("family", "head", "size"),
    [
        ("vit", "segmenter", (45, 70)),
        ("swin", "detector", (45, 70)),
        ("resnet", "detector", None),
        ("vit", "detr", (45, 70)),
    ],
)
def test_the_cpu_engine_answers_as_the_module(backbones, family, head, size):
    spec = described(backbones[family], head, size)
    torch.manual_seed(0)
    module, pixels = build(spec).eval(), [noise_image(45, 70)]
    randomise(module.backbone)
    [got] = choose_engine(Checkpoint.from_module(spec, module), "forward", "cpu", "fp32").run(pixels)
    [wanted] = TorchEngine(module, spec.preprocess, "forward", "cpu", "fp32").run(pixels)
    for ours, theirs in zip(got, wanted, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_suppression_and_overlaps_equal_torchvision(seed):
    boxes, classes = random_corners(200, seed), torch.arange(200) % 3
    wanted = batched_nms(boxes, torch.linspace(1, 0, 200), classes, 0.4)
    assert suppress(boxes.numpy(), classes.numpy(), 0.4, 200).tolist() == wanted.tolist()
    iou, generalised = overlaps(boxes[:, None], boxes)
    torch.testing.assert_close(iou, box_iou(boxes, boxes))
    torch.testing.assert_close(generalised, generalized_box_iou(boxes, boxes))


def test_ignored_pixels_teach_nothing():
    logits, masks = torch.randn(2, 3, 8, 8, requires_grad=True), torch.randint(3, (2, 8, 8))
    masks[:, :3] = 255
    losses = mask_losses(logits, masks.float())
    torch.testing.assert_close(losses["pixels"], torch.nn.functional.cross_entropy(logits, masks, ignore_index=255))
    sum(losses.values()).backward()
    assert not logits.grad[:, :, :3].any()
    assert sum(mask_losses(logits, torch.full((2, 8, 8), 255.0)).values()) == 0


def test_a_crowd_is_neither_object_nor_background_and_a_speck_is_an_object():
    places = torch.cartesian_prod(torch.arange(4.0, 64, 8), torch.arange(4.0, 64, 8))
    logits, corners = torch.zeros(1, 64, 1, requires_grad=True), torch.cat([places - 8, places + 8], 1)[None]
    truth = torch.tensor([[[0, 0, 32, 32, 0, 1], [47, 47, 49, 49, 0, 0]]]).float()
    logits.data -= 5
    dense_losses(logits, corners, places, truth, 8)["classes"].backward()
    push, in_crowd = -logits.grad[0, :, 0], (places < 32).all(1)
    assert not push[in_crowd].any()
    assert (push[~in_crowd] != 0).all()
    assert (push > 0).tolist() == ((places - 48).abs() < 8).all(1).tolist()


def test_a_batch_with_no_box_has_finite_losses():
    none, boxes = torch.zeros(2, 0, 6), random_corners(12, 0).expand(2, -1, -1)
    dense = dense_losses(torch.randn(2, 12, 3), boxes, boxes[0, :, :2], none, 8)
    sets = set_losses(torch.randn(2, 12, 4), boxes / 100, none)
    assert dense["boxes"] == sets["distance"] == sets["overlap"] == 0
    assert 0 < dense["classes"] + sets["classes"] < float("inf")
