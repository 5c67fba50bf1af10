import json
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import timm
import torch
from PIL import Image
from support import cli, noise_image, randomise, tiny_model

import vitrail
from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.engines.pytorch import TorchEngine
from vitrail.engines.runtime import core
from vitrail.errors import UsageError, VitrailError
from vitrail.export import export
from vitrail.inference.runner import Runner
from vitrail.nn import build
from vitrail.seals import sealed_name
from vitrail.spec import (
    ClassifierSpec,
    CLIPSpec,
    DetectorSpec,
    DETRSpec,
    MAESpec,
    Preprocess,
    ResNetSpec,
    SegmenterSpec,
    Spec,
    SwinSpec,
    ViTSpec,
)

LABELS = ("=cat", 'a "<dog>" & bone', "鳥\n")
METADATA = ("labels", "preprocess", "head", "precision")
VIT = ViTSpec(width=32, depth=2, heads=2, patch=8, grid=(4, 4))
SWIN = SwinSpec(width=16, depths=(2, 2), heads=(1, 2), windows=(4, 4))
RESNET = ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False)
RULE = Preprocess(size=(32, 64), fit="crop", crop_fraction=0.8, mean=(0.3, 0.4, 0.6), std=(0.2, 0.3, 0.25))


def made(backbone, head=ClassifierSpec(), **rule):  # noqa: B008
    spec = Spec(backbone=backbone, head=head, preprocess=replace(RULE, **rule), labels=LABELS if head else ())
    return Checkpoint.from_module(spec, randomise(build(spec)))


def batch(size=RULE.size):
    return np.stack([noise_image(*size, seed) for seed in range(4)])


@torch.no_grad()
def answers(module, pixels):
    normalised = (torch.from_numpy(pixels) / 255 - torch.tensor(RULE.mean)) / torch.tensor(RULE.std)
    return module(normalised.permute(0, 3, 1, 2))


def run_elsewhere(path, pixels):
    """The outputs by name and the metadata, as a program without vitrail gets them."""
    if path.suffix == ".onnx":
        session = onnxruntime.InferenceSession(path)
        names = [output.name for output in session.get_outputs()]
        outputs = dict(zip(names, session.run(None, {"images": pixels}), strict=True))
        metadata = session.get_modelmeta().custom_metadata_map
    else:
        model = core().read_model(path)
        results = core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})({"images": pixels})
        outputs = {port.any_name: array for port, array in results.items()}
        metadata = {name: model.get_rt_info(["vitrail", name]).astype(str) for name in METADATA}
    return outputs, {name: json.loads(value) for name, value in metadata.items()}


def assert_served_alike(checkpoint, path, predicts=True, embeds=False):
    """`vitrail.load` opens the export, and from a picture to its result it does what the model does."""
    picture = noise_image(50, 71)
    served = vitrail.load(path, precision="fp32")
    source = vitrail.Model(Runner(checkpoint, "cpu", "fp32", make_engine=on_pytorch))
    if embeds:
        np.testing.assert_allclose(served.embed(picture), source.embed(picture), atol=1e-4)
    if predicts:
        options = {"threshold": 0.0} if checkpoint.spec.task == "detect" else {}
        found = served.predict(picture, **options)
        wanted = source.predict(picture, **options)
        assert served.labels == source.labels
        for field in {"classify": ["scores"], "segment": ["mask"], "detect": ["boxes", "scores"]}[source.spec.task]:
            np.testing.assert_allclose(getattr(found, field), getattr(wanted, field), atol=1e-3)


def on_pytorch(checkpoint, *settings):
    return TorchEngine(checkpoint.module(), checkpoint.spec.preprocess, *settings)


FILES = pytest.mark.parametrize(("format", "name"), [("onnx", "model.onnx"), ("openvino", "model.xml")])


@FILES
@pytest.mark.parametrize(
    "backbone",
    [replace(VIT, distilled=True), replace(VIT, keep=(0.5, 0.5), stem="conv"), replace(SWIN, windows=(3, 3))],
    ids=["deit", "merging hybrid", "swin"],
)
def test_a_batch_of_four_runs_in_another_program(tmp_path, backbone, format, name):
    checkpoint = made(backbone)
    export(checkpoint, tmp_path / name, format)
    outputs, metadata = run_elsewhere(tmp_path / name, batch())
    np.testing.assert_allclose(outputs["logits"], answers(checkpoint.module(), batch()), atol=1e-4)
    assert tuple(metadata["labels"]) == LABELS
    assert metadata["preprocess"].items() >= {"size": [32, 64], "fit": "crop", "crop_fraction": 0.8}.items()
    assert all(sealed_name(path.name) for path in tmp_path.glob(".*"))  # no draft is left
    assert_served_alike(checkpoint, tmp_path / name, embeds=True)


@FILES
def test_a_resnet_segmenter_takes_any_size(tmp_path, format, name):
    checkpoint = made(RESNET, SegmenterSpec(widths=(8, 8), dilations=(1,)), size=None)
    export(checkpoint, tmp_path / name, format)
    for size in (45, 70), (64, 32), (9, 20):
        logits = run_elsewhere(tmp_path / name, batch(size))[0]["logits"]
        np.testing.assert_allclose(logits, answers(checkpoint.module(), batch(size)), atol=1e-4, rtol=1e-4)


def test_a_single_output_is_described_as_a_sigmoid(tmp_path):
    vitrail.load(tiny_model(tmp_path / "ours", labels=["cat"])).export(tmp_path / "model.xml", "openvino")
    metadata = run_elsewhere(tmp_path / "model.xml", batch((32, 32)))[1]
    assert metadata["head"]["multi_label"] is True
    assert metadata["precision"] == "fp32"


TASKS = {
    "segmenter": (VIT, SegmenterSpec(widths=(8, 8), taps=2), ["logits"]),
    "detector": (SWIN, DetectorSpec(widths=(8, 8), dilations=(1,)), ["logits", "boxes"]),
    "detr": (
        RESNET,
        DETRSpec(width=16, heads=2, hidden=16, encoder_depth=1, decoder_depth=1, queries=5),
        ["logits", "boxes"],
    ),
    "mae": (VIT, MAESpec(width=16, depth=1, heads=2), ["embeddings"]),
    "clip": (VIT, CLIPSpec(features=8, width=8, depth=1, heads=1, vocabulary=9, end_token=8), ["embeddings"]),
}


@FILES
@pytest.mark.parametrize(("backbone", "head", "names"), TASKS.values(), ids=TASKS)
def test_every_task(tmp_path, backbone, head, names, format, name):
    checkpoint = made(backbone, head, fit="sides" if backbone is RESNET else "pad")
    export(checkpoint, tmp_path / name, format)
    outputs, module = run_elsewhere(tmp_path / name, batch())[0], checkpoint.module()
    expected = answers(module.embed if names == ["embeddings"] else module, batch())
    assert list(outputs) == names
    for output, wanted in zip(outputs.values(), expected if len(names) > 1 else [expected], strict=True):
        np.testing.assert_allclose(output, wanted, atol=1e-4, rtol=1e-4)
    assert_served_alike(checkpoint, tmp_path / name, predicts=names != ["embeddings"], embeds=names == ["embeddings"])


def test_a_transformer_needs_a_size(tmp_path):
    with pytest.raises(UsageError, match="--size"):
        export(made(VIT, size=None), tmp_path / "model.onnx", "onnx")


TIMM = {
    "vit": (VIT, ClassifierSpec(multi_label=True)),
    "transformers' vit": (replace(VIT, eps=1e-12, position_resize="bicubic", patch=7), ClassifierSpec()),
    "deit": (replace(VIT, distilled=True), ClassifierSpec()),
    "dinov2": (replace(VIT, layer_scale=True, registers=2, mlp_ratio=2.0), None),
    "mean": (replace(VIT, pooling="mean", eps=1e-5, activation="gelu_tanh"), ClassifierSpec()),
    "mean_then_norm": (replace(VIT, pooling="mean_then_norm"), ClassifierSpec()),
    "clip": (replace(VIT, eps=1e-5, activation="quick_gelu", patch_bias=False, norm_before_blocks=True), None),
    "swin": (SWIN, ClassifierSpec()),
    "swin, many windows": (replace(SWIN, depths=(2, 2, 1), heads=(1, 2, 2), windows=(4, 4, 2)), None),
    "resnet": (RESNET, ClassifierSpec()),
}


@pytest.mark.parametrize(("backbone", "head"), TIMM.values(), ids=TIMM)
def test_timm_loads_the_folder_and_so_do_we(tmp_path, backbone, head):
    checkpoint = made(backbone, head)
    export(checkpoint, tmp_path, "timm")
    expected, back = answers(checkpoint.module(), batch()), open_checkpoint(tmp_path)
    for module in timm.create_model(f"local-dir:{tmp_path}", pretrained=True).eval(), back.module():
        torch.testing.assert_close(answers(module, batch()), expected, atol=1e-4, rtol=0)
    assert replace(back.spec, backbone=backbone) == checkpoint.spec


def test_timm_prepares_pictures_as_we_do_and_can_change_the_head(tmp_path):
    made(VIT, size=(32, 32)).save(tmp_path / "ours")
    done = cli("export", "--model", tmp_path / "ours", "--format", "timm", "--output", tmp_path / "timm")
    assert done.returncode == 0, done.stderr
    twin = timm.create_model(f"local-dir:{tmp_path / 'timm'}", pretrained=True).eval()
    picture = Image.fromarray(noise_image(60, 90))
    prepared = timm.data.create_transform(**timm.data.resolve_model_data_config(twin))(picture)
    ours = vitrail.load(tmp_path / "ours", precision="fp32").predict(picture).scores
    np.testing.assert_allclose(twin(prepared[None]).softmax(1)[0].detach(), ours, atol=1e-4)
    assert timm.create_model(f"local-dir:{tmp_path / 'timm'}", pretrained=True, num_classes=7).head.out_features == 7


@pytest.mark.parametrize(
    ("backbone", "cause"),
    [
        (replace(VIT, stem="conv"), "convolutional stem"),
        (replace(VIT, pooling="class_and_mean"), "class_and_mean"),
        (replace(VIT, keep=(0.5, 0.5)), "merges tokens"),
        (replace(SWIN, windows=(3, 3)), "windows of 3"),
    ],
)
def test_what_timm_cannot_hold_is_refused_by_name(tmp_path, backbone, cause):
    with pytest.raises(UsageError, match=cause):
        export(made(backbone), tmp_path / "out", "timm")
    assert not (tmp_path / "out").exists()


def test_an_export_that_answers_differently_leaves_the_old_one(tmp_path):
    export(made(VIT), tmp_path, "timm")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(VitrailError, match="differs from its source"):
        export(made(replace(VIT, eps=0.5)), tmp_path, "timm")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("format", "output", "theirs"),
    [
        ("onnx", "model.onnx", "model.onnx"),
        ("onnx", "out", "out/notes.txt"),
        ("openvino", "model.xml", "model.xml"),
        ("openvino", "model.xml", "model.bin"),
        ("openvino", "out", "out/notes.txt"),
        ("openvino", "out", "out"),
        ("timm", "out", "out/config.json"),
        ("timm", "out", "out"),
    ],
)
def test_other_files_are_never_overwritten(tmp_path, format, output, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(UsageError, match="choose another path"):
        export(made(VIT), tmp_path / output, format)
    assert (tmp_path / theirs).read_text() == "mine"


@pytest.mark.parametrize(("format", "output", "file"), [("onnx", "a.onnx", "a.onnx"), ("openvino", "a", "a/model.xml")])
def test_the_command_replaces_its_own_export(tmp_path, format, output, file):
    made(replace(VIT, depth=1)).save(tmp_path / "ours")
    for size in 32, 24:
        done = cli(
            "export", "--model", tmp_path / "ours", "--format", format, "--output", tmp_path / output, "--size", size
        )
        assert done.returncode == 0, done.stderr
    assert run_elsewhere(tmp_path / file, batch((24, 24)))[0]["logits"].shape == (4, 3)


def test_an_unknown_format_is_wrong_usage(tmp_path):
    made(VIT).save(tmp_path / "ours")
    done = cli("export", "--model", tmp_path / "ours", "--format", "tflite", "--output", tmp_path / "out")
    assert done.returncode == 2 and "onnx, openvino, timm" in done.stderr
