"""Model.explain and the command, on small models."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines, noise_image, randomise

import vitrail
from vitrail import UsageError, VitrailError
from vitrail.checkpoints import Checkpoint
from vitrail.engines.graph import Normalise
from vitrail.engines.pytorch import TorchEngine
from vitrail.explain import explain_each
from vitrail.explain.faithfulness import Deletion
from vitrail.inference.runner import Runner
from vitrail.nn import build
from vitrail.nn.quantise import quantise
from vitrail.planning.report import report
from vitrail.spec import ClassifierSpec, Preprocess, ResNetSpec, ShortcutSpec, Spec, SwinSpec, ViTSpec

VIT = ViTSpec(width=16, depth=2, heads=2, patch=4, grid=(8, 8))
SWIN = SwinSpec(width=8, depths=(2, 1), heads=(2, 4), windows=(4, 4), patch=2)
RESNET = ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False, small_stem=True)
LABELS = ("crane", "tabby, tabby cat", "$x$ [bold]\x1b[31m", "crane")
BACKBONES = {
    "vit": VIT,
    "distilled": replace(VIT, distilled=True, registers=2, layer_scale=True),
    "hybrid": replace(VIT, stem="conv", pooling="mean", norm_before_blocks=True),
    "merging": replace(VIT, keep=(0.5, 0.3)),
    "merging_mean": replace(VIT, keep=(0.5, 0.3), pooling="class_and_mean"),
    "swin": SWIN,
    "resnet": RESNET,
}


def torch_engine(checkpoint, method, device, precision):
    return TorchEngine(checkpoint.module(), checkpoint.spec.preprocess, method, device, "fp32")


def make(backbone=VIT, labels=LABELS, multi_label=False, **preprocess):
    preprocess = Preprocess(**{"size": (32, 32)} | preprocess)
    spec = Spec(backbone=backbone, head=ClassifierSpec(multi_label=multi_label), labels=labels, preprocess=preprocess)
    return vitrail.Model(Runner(Checkpoint.from_module(spec, randomise(build(spec))), make_engine=torch_engine))


@pytest.mark.parametrize("name", BACKBONES)
def test_every_method_explains_every_classifier_at_its_native_size(name):
    model, pixels = make(BACKBONES[name], size=None), noise_image(23, 37)
    predicted = model.predict(pixels)
    heatmaps = explain_each(model.runner, pixels)
    assert len(heatmaps) == (2 if name == "resnet" else 4)
    for heatmap in heatmaps:
        assert (heatmap.index, heatmap.score) == (predicted.index, pytest.approx(predicted.score, abs=1e-3))
        assert heatmap.values.shape == (23, 37)
        assert np.abs(heatmap.values).max() == 1 or heatmap.method == "gradcam"  # which may find nothing for a class
    assert np.isfinite([each.values for each in explain_each(model.runner, noise_image(1, 1))]).all()


@pytest.mark.parametrize("name", ["vit", "merging", "swin", "resnet"])
def test_each_target_lights_its_own_half(name):
    """The model learns to tell red noise from blue, and then sees both."""
    model = make(BACKBONES[name], labels=("red", "blue"), size=(16, 32), mean=(0.5,) * 3, std=(0.5,) * 3)
    torch.manual_seed(0)
    module, classes = build(model.spec).to(model.runner.device).eval(), torch.arange(8) % 2
    optimiser = torch.optim.AdamW(module.parameters(), 1e-3 if name == "resnet" else 1e-2)
    for _ in range(3 if name == "resnet" else 15):
        images = 0.3 * torch.randn(8, 3, 16, 16) + torch.tensor([[1, -1, -1], [-1, -1, 1]])[classes, :, None, None]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(module(images.to(model.runner.device)).cpu(), classes).backward()
        optimiser.step()
    model.module.load_state_dict(module.state_dict())
    picture = noise_image(50, 100) // 8
    picture[:, :50, 0] = picture[:, 50:, 2] = 255
    red, blue = (model.explain(picture, target=target).values for target in ("red", "blue"))
    assert red[:, :50].mean() > max(red[:, 50:].mean(), 0)
    assert blue[:, 50:].mean() > max(blue[:, :50].mean(), 0)


@pytest.mark.parametrize("backbone", [VIT, SWIN])
def test_the_default_map_changes_when_the_head_is_randomised(backbone):
    model = make(backbone)
    before = model.explain(noise_image(), target=1).values
    randomise(model.module.head, seed=5)
    assert np.corrcoef(before.ravel(), model.explain(noise_image(), target=1).values.ravel())[0, 1] < 0.7


def test_the_map_lies_on_the_upright_original_and_the_crop_is_blank(tmp_path):
    upright, exif = noise_image(40, 120), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(upright).rotate(90, expand=True).save(tmp_path / "turned.png", exif=exif)
    model = make(SWIN, fit="crop")
    values = model.explain(tmp_path / "turned.png").values
    np.testing.assert_array_equal(values, model.explain(upright).values)
    assert values[:, 40:80].all()
    assert not values[:, :40].any() and not values[:, 80:].any()
    with pytest.raises(UsageError, match="crop cuts off"):
        model.explain(upright, method="rollout", point=(5, 5))


def test_a_point_attends_within_its_own_window_once_padding_is_undone():
    values = make(SWIN, fit="pad").explain(noise_image(160, 320), method="attention", layer=0, point=(250, 100)).values
    rows, columns = values.nonzero()  # a window is 80 of these pixels; interpolation adds half a patch and half a pixel
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (65, 159, 225, 319)


def test_the_map_alone_starts_no_engine_and_the_module_is_prepared_once(monkeypatch):
    model, made, module = make(), [], Checkpoint.module
    monkeypatch.setattr(Checkpoint, "module", lambda self: made.append(1) or module(self))
    with torch.inference_mode():
        first = model.explain(noise_image()).values
    with torch.no_grad(), torch.autocast("cpu"):
        np.testing.assert_allclose(model.explain(noise_image()).values, first, atol=1e-5)
    assert len(made) == 1
    runner = weakref.ref(model.runner)
    del model
    gc.collect()
    assert runner() is None


@pytest.mark.parametrize("backbone", [replace(VIT, width=32), replace(SWIN, width=32)])
def test_an_optimised_model_gives_nearly_the_map_of_its_source(backbone):
    source, pixels = make(backbone), noise_image(32, 32, seed=99)
    spec = replace(source.spec, shortcut=ShortcutSpec(backbone=VIT, size=(16, 16)))
    module = randomise(build(spec))
    module.full.load_state_dict(source.module.state_dict())
    assert report(spec, (32, 32)).parameters == sum(tensor.numel() for tensor in module.parameters())
    images = Normalise(spec.preprocess)(torch.from_numpy(np.stack([noise_image(32, 32, seed) for seed in range(32)])))
    spec = replace(spec, int8=tuple(quantise(module, lambda: module.full(images))))
    model = vitrail.Model(Runner(Checkpoint.from_module(spec, module), make_engine=torch_engine))
    assert spec.int8
    predicted = model.predict(pixels)
    for heatmap in explain_each(model.runner, pixels, ["libra", "rollout"]):
        assert (heatmap.index, heatmap.score) == (predicted.index, pytest.approx(predicted.score, abs=1e-3))
        expected = source.explain(pixels, method=heatmap.method, target=heatmap.index).values
        assert np.corrcoef(heatmap.values.ravel(), expected.ravel())[0, 1] > 0.95


def test_a_multi_label_model_is_scored_by_its_sigmoid():
    model = make(multi_label=True)
    heatmap, score = model.explain(noise_image(), target=2), model.predict(noise_image()).scores[2]
    assert [heatmap.score, heatmap.faithfulness.most_first[0]] == pytest.approx([score, score], abs=1e-3)


def test_deletion_curves_of_a_model_that_counts_white_pixels():
    pixels, runs = np.zeros((28, 28, 3), np.uint8), []
    pixels[:14] = 255

    def scores(pictures):
        for picture in pictures:
            runs.append(1)
            yield 2 * (picture == 255).mean()

    deletion = Deletion(pixels, (0.5, 0.5, 0.5), scores, steps=4)
    right = deletion.measure(pixels[..., 0])
    assert right.most_first.tolist() == [1, 0.5, 0, 0, 0]
    assert right.least_first.tolist() == [1, 1, 1, 0.5, 0]
    assert (right.area, right.means[2], len(runs)) == (0.5, pytest.approx(0.5, abs=0.05), 2 + 3 * 3)
    assert deletion.measure(-1.0 * pixels[..., 0]).area == -0.5
    assert abs(deletion.measure(np.zeros((28, 28))).area) < 0.1


@pytest.mark.parametrize(("target", "index"), [("Tabby Cat", 1), ("3", 3), (0, 0), (np.int64(2), 2)])
def test_a_target_is_a_label_a_synonym_or_an_index(target, index):
    assert make().explain(noise_image(), target=target).index == index


@pytest.mark.parametrize(
    ("backbone", "options", "message"),
    [
        (VIT, {"method": "lime"}, "no method 'lime': choose from libra"),
        (RESNET, {"method": "rollout"}, "ResNet has no attention, so rollout"),
        (VIT, {"target": "crane"}, r"0 \(crane\), 3 \(crane\)"),
        (VIT, {"target": "tabbby, cat"}, r"such as 1 \(tabby"),
        (VIT, {"target": -1}, "no class -1"),
        (VIT, {"layer": 1}, "libra takes no --layer"),
        (VIT, {"method": "attention", "layer": 2}, "no layer 2"),
        (SWIN, {"method": "attention", "layer": 0, "head": 2}, "no head 2"),
        (VIT, {"method": "attention", "point": (64, 0)}, "outside the image"),
    ],
)
def test_mistakes_are_named(backbone, options, message):
    with pytest.raises(UsageError, match=message):
        make(backbone).explain(noise_image(), **options)


def test_what_cannot_be_explained_is_refused():
    with pytest.raises(UsageError, match="only a classifier"):
        vitrail.load("dinov2_small", pretrained=False).explain(noise_image())
    with pytest.raises(VitrailError, match="would fit"):
        make(size=(90_000, 90_000)).explain(noise_image())


def test_the_command_draws_all_methods_and_keeps_users_files(tmp_path):
    make().save(tmp_path / "model")
    photo, other, output = tmp_path / "photo.png", tmp_path / "other.png", tmp_path / "maps" / "all.png"
    for path in (photo, other):
        Image.fromarray(noise_image()).save(path)
    command = "explain", photo, "--model", tmp_path / "model", "--precision", "fp32", "--target", "2", "--output"

    records = json_lines(cli(*command, output, "--method", "all", "--point", "3, 4", "--json"))
    assert [record["method"] for record in records] == ["libra", "gradcam", "rollout", "attention"]
    for record in records:
        assert record["faithfulness"]["most_first"][0] == pytest.approx(record["score"], abs=1e-3)
    wide = Image.open(output).width
    done = cli(*command, output, "--method", "Grad-CAM")
    assert "$x$ [bold]\\x1b[31m" in done.stdout
    assert Image.open(output).width == pytest.approx(wide * 2 / 5, abs=2)

    for path, status in ((photo, 2), (other, 1), (tmp_path / "map.jpg", 2)):
        assert cli(*command, path).returncode == status
    assert photo.read_bytes() == other.read_bytes()
    assert cli(*command, output, "--method", "rollout", "--point", "3").returncode == 2
