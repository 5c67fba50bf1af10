"""A model with two quick passes, in the module, the engines and the exports."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import torch
from PIL import Image
from support import randomise

import vitrail
from vitrail.checkpoints import Checkpoint
from vitrail.data.frame import Frame
from vitrail.data.preprocess import prepare
from vitrail.engines.base import Engine, Mismatch
from vitrail.engines.cascade import DecodingCascadeEngine
from vitrail.engines.graph import Graph, check_answers, probe
from vitrail.engines.runtime import core
from vitrail.errors import UnreadableImage
from vitrail.nn import build
from vitrail.nn.cascade import Shortcut
from vitrail.spec import ClassifierSpec, KernelHeadSpec, Preprocess, ShortcutSpec, Spec, ViTSpec

VIT = ViTSpec(width=16, depth=1, heads=2, patch=4, grid=(8, 8))
PIXELS = probe((32, 32), 12)


def margin_in_a_gap(margins):
    """One that sends on some of the images, and that no image is near."""
    ordered = margins.sort().values[1:-1]
    gap = ordered.diff().argmax()
    return float(ordered[gap : gap + 2].mean())


@pytest.fixture(scope="module")
@torch.no_grad()
def cascade(tmp_path_factory):
    """The model, the logits that it should give for `PIXELS`, and the index of the pass that gives each."""
    medium = ShortcutSpec(backbone=VIT.at_size((24, 24)), size=(24, 24), crop=0.875, resize="antialiased")
    head = KernelHeadSpec(depth=1, examples=5)
    quick = ShortcutSpec(backbone=VIT.at_size((16, 16)), size=(16, 16), resize="decoded", head=head, medium=medium)
    spec = Spec(
        backbone=VIT,
        head=ClassifierSpec(),
        labels=("a", "b", "c"),
        preprocess=Preprocess(size=(32, 32)),
        shortcut=quick,
    )
    module = randomise(build(spec)).eval()
    module.quick.head.centre.zero_()
    module.quick.head.scale.fill_(0.2)
    module.quick.head.examples.normal_(std=0.1, generator=torch.Generator().manual_seed(0))
    module.quick.head.head.weight *= 10
    first, second, last = (
        Graph(module, spec.preprocess, method)(torch.from_numpy(PIXELS)) for method in ("quick", "medium", "full")
    )
    quick = replace(quick, margin=margin_in_a_gap(first[1]))
    goes_on = first[1] < quick.margin
    medium = replace(medium, margin=float(second[1][goes_on].sort().values[:2].mean()))
    answered_by = goes_on.long() + (goes_on & (second[1] < medium.margin))
    assert set(answered_by.tolist()) == {0, 1, 2}
    folder = tmp_path_factory.mktemp("cascade")
    Checkpoint.from_module(replace(spec, shortcut=replace(quick, medium=medium)), module).save(folder)
    expected = torch.stack([first[0], second[0], last[0]])[answered_by, torch.arange(len(PIXELS))]
    return vitrail.load(folder, device="cpu", precision="fp32"), expected.numpy(), answered_by.numpy()


def test_each_image_gets_the_pass_that_its_own_margins_ask_for(cascade):
    model, expected, _ = cascade
    with torch.no_grad():
        (logits,) = Graph(model.module, model.spec.preprocess)(torch.from_numpy(PIXELS))
    np.testing.assert_allclose(logits, expected, atol=1e-4)
    together = np.stack([answer.outputs[0] for answer in model.runner.answer(list(PIXELS))])
    alone = np.stack([next(model.runner.engine().run([image]))[0] for image in PIXELS])
    np.testing.assert_allclose(together, alone, atol=1e-4)
    np.testing.assert_allclose(together, expected, atol=0.02)  # Pillow rounds the small picture to whole levels


def test_an_export_holds_every_pass_at_any_batch_size(cascade, tmp_path):
    model, expected, answered_by = cascade
    model.export(tmp_path / "fast.xml", format="openvino")
    model.export(tmp_path / "fast.onnx", format="onnx")
    session = onnxruntime.InferenceSession(tmp_path / "fast.onnx")
    compiled = core().compile_model(tmp_path / "fast.xml", "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    for part in (slice(None), answered_by == 0, answered_by == 1, answered_by == 2):
        for logits in (session.run(None, {"images": PIXELS[part]})[0], compiled(PIXELS[part])[0]):
            np.testing.assert_allclose(logits, expected[part], atol=1e-3)
    with pytest.raises(vitrail.VitrailError):
        model.export(tmp_path / "timm", format="timm")


def test_explain_explains_the_answer_that_predict_gives(cascade, tmp_path):
    model, _, answered_by = cascade
    for number, pixels in enumerate(PIXELS[answered_by == 0][:3]):
        path = tmp_path / f"{number}.jpg"
        Image.fromarray(pixels).resize((256, 256)).save(path)
        predicted, heatmap = model.predict(path), model.explain(path)
        assert (heatmap.index, heatmap.score) == (predicted.index, pytest.approx(predicted.score, abs=1e-6))


def test_rounding_of_an_unsure_quick_pass_is_not_a_mismatch(cascade):
    spec = cascade[0].spec
    expected = [np.array([[0.3, -0.2, 0.1]]), np.array([0.05])]
    check_answers([expected[0] + 0.2, expected[1] + 0.16], expected, spec, "quick", "it")
    with pytest.raises(Mismatch):
        check_answers([expected[0] + 0.5, expected[1]], expected, spec, "quick", "it")


@pytest.mark.parametrize("crop", [1.0, 0.75])
def test_the_module_resizes_as_pillow_does(crop):
    spec = ShortcutSpec(backbone=VIT, size=(12, 18), crop=crop, resize="decoded")
    pixels = probe((40, 48))[0]
    resized = Shortcut(spec, 2, False).view(torch.from_numpy(pixels).permute(2, 0, 1)[None].float())
    decoded = prepare(pixels, spec.preprocess(Preprocess(size=(40, 48)))).pixels
    np.testing.assert_allclose(resized[0].permute(1, 2, 0), decoded, atol=1.5)


class Brightness(Engine):
    """Answers with the input's height, and is as sure as the picture is bright."""

    def run(self, pixels):
        return ((np.array(len(array)), array.mean() / 255) for array in pixels)


def test_only_unsure_files_are_decoded_in_full_and_errors_keep_their_place(tmp_path):
    paths = [tmp_path / f"{name}.jpg" for name in ("dark", "missing", "bright", "black", "white")]
    for path, level in zip(paths, (40, None, 200, 0, 255), strict=True):
        if level is not None:
            Image.new("L", (90, 70), level).save(path)
    preprocess = Preprocess(size=(32, 32))
    spec = ShortcutSpec(backbone=VIT, size=(8, 8), resize="decoded", margin=0.5)
    answers = list(DecodingCascadeEngine(Brightness(), Brightness, spec, chunk=2).answer(paths, preprocess))
    assert isinstance(answers.pop(1), UnreadableImage)
    assert [answer.outputs[0] for answer in answers] == [32, 8, 32, 8]
    assert {answer.frame for answer in answers} == {Frame.of((70, 90), preprocess)}
