"""Pictures of another size than the training pictures, and training on large ones."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support import cli, json_lines

import vitrail
from vitrail.data.dataset import Boxes, Dataset, Sample
from vitrail.data.read import read_dataset
from vitrail.errors import UnreadableImage
from vitrail.inference.seams import iou
from vitrail.results.detection import Detection
from vitrail.results.precision import box_figures
from vitrail.spec import DetectorSpec, Preprocess, Spec, ViTSpec
from vitrail.training.dense.views import Scene
from vitrail.training.options import Options
from vitrail.training.plan import Facts
from vitrail.training.tasks import detect, segment

VIT = ViTSpec(width=384, depth=12, heads=6, patch=14, grid=(16, 16))


def resized(pixels, factor):
    size = (round(pixels.shape[1] * factor), round(pixels.shape[0] * factor))
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST))


def recall_and_precision(found, boxes):
    classes = [("red", "blue").index(record["label"]) for record in found.records()]
    matches = (iou(boxes[:, 1:], found.boxes) > 0.5) & (boxes[:, :1] == classes)
    return matches.any(1).mean(), matches.any(1).sum() / len(found.boxes)


def as_boxes(xyxy):
    xyxy = np.array(xyxy, np.float32).reshape(-1, 4)
    return Boxes(xyxy, np.zeros(len(xyxy), int), np.zeros(len(xyxy), bool), (xyxy[:, 2:] - xyxy[:, :2]).prod(1))


def test_a_detector_finds_the_objects_of_16_pasted_pictures(detector, board):
    pixels, _, boxes = board(100)
    found = vitrail.load(detector[0]).predict(pixels)
    assert found.read_as == "area"
    assert min(recall_and_precision(found, boxes)) > 0.8


@pytest.mark.parametrize("factor", [0.5, 4, 8])
def test_a_segmenter_reads_its_scenes_at_another_resolution(segmenter, board, factor):
    pixels, mask, _ = board(100, side=1)
    result = vitrail.load(segmenter[0]).predict(resized(pixels, factor))
    assert result.read_as == "view"
    assert (result.mask == resized(mask, factor)).mean() > 0.93


def test_an_answer_does_not_depend_on_the_other_pictures(segmenter, board, tmp_path):
    single = board(100, side=1)[0]
    Image.fromarray(board(200)[0]).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:20_000])
    images = [board(100)[0], single, tmp_path / "cut.png", resized(single, 4), b"", board(200)[0], single]
    model = vitrail.load(segmenter[0])
    results = model.predict(images)
    readings = ["error" if isinstance(result, UnreadableImage) else result.read_as for result in results]
    assert readings == ["area", None, "error", "view", "error", "area", None]
    for place in (0, 1, 3, 5):
        assert (results[place].mask == model.predict(images[place]).mask).mean() > 0.999


def test_pictures_of_the_training_size_take_one_pass(detector, board):
    model = vitrail.load(detector[0])
    asked = []
    engine = model.runner.engine
    model.runner.engine = lambda method="forward": asked.append(method) or engine(method)
    model.predict([board(seed, side=1)[0] for seed in range(3)])
    assert asked == ["forward"]


def test_a_model_with_no_record_of_its_pictures_fits_each_into_one_input(detector, board, tmp_path):
    checkpoint = vitrail.load(detector[0]).runner.checkpoint
    replace(checkpoint, spec=replace(checkpoint.spec, head=DetectorSpec())).save(tmp_path)
    pixels = board(100)[0]
    old = vitrail.load(tmp_path).predict(pixels, threshold=0.01)
    view = vitrail.load(detector[0], read_as="view").predict(pixels, threshold=0.01)
    assert (old.read_as, view.read_as) == (None, "view")
    assert len(old.boxes)
    np.testing.assert_allclose(old.boxes, view.boxes, atol=1e-3)


def test_the_option_decides_and_the_output_says_which_reading_was_taken(segmenter, encoders, board, tmp_path):
    Image.fromarray(board(100)[0]).save(tmp_path / "board.png")
    command = ["predict", tmp_path / "board.png", "--model", segmenter[0]]
    assert "read as an area" in cli(*command).stdout
    [row] = json_lines(cli(*command, "--read-as", "view", "--json"))
    assert row["read_as"] == "view"
    for refused in (cli(*command, "--read-as", "tiles"), cli(*command[:3], encoders / "vit", "--read-as", "area")):
        assert (refused.returncode, "--read-as" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("name", "format"), [("model.onnx", "onnx"), ("model.xml", "openvino")])
def test_an_export_chooses_and_tiles_as_its_model_does_without_torch(segmenter, board, tmp_path, name, format):
    Image.fromarray(board(100)[0]).save(tmp_path / "board.png")
    model = vitrail.load(segmenter[0], device="cpu", precision="fp32")
    model.export(tmp_path / name, format)
    np.save(tmp_path / "mask.npy", model.predict(tmp_path / "board.png").mask)
    script = f"""
import sys, numpy, vitrail
for source in {[name, str(segmenter[0])]}:
    result = vitrail.load(source, device="cpu", precision="fp32").predict("board.png")
    assert result.read_as == "area" and (result.mask == numpy.load("mask.npy")).mean() > 0.995
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)


def test_a_detector_learns_from_crops_of_large_pictures(encoders, board, tmp_path, monkeypatch):
    limits = {"LARGE_PICTURE": 100, "_MIN_TO_TILE": 100, "_MIN_SIDE": 32, "_SIDES": {DetectorSpec: (32, 64)}}
    for name, value in limits.items():
        monkeypatch.setattr(detect, name, value)
    monkeypatch.setattr("vitrail.training.dense.plan._TILE", 64)
    monkeypatch.setattr("vitrail.training.dense.plan._MAX_VIEWS", 3)
    for part, seed in [("train", 0), ("train", 16), ("val", 32)]:
        pixels, _, boxes = board(seed)
        for folder in ("images", "labels"):
            (tmp_path / "data" / part / folder).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / "data" / part / "images" / f"{seed}.png")
        shares = np.hstack([(boxes[:, 1:3] + boxes[:, 3:]) / 2, boxes[:, 3:] - boxes[:, 1:3]]) / [256, 192, 256, 192]
        np.savetxt(tmp_path / "data" / part / "labels" / f"{seed}.txt", np.hstack([boxes[:, :1], shares]), "%g")
    (tmp_path / "data/classes.txt").write_text("red\nblue\n")
    options = ["--model", encoders / "swin", "--output", tmp_path / "model", "--epochs", 16, "--json"]
    [figures] = json_lines(cli("train", tmp_path / "data", *options))
    model = vitrail.load(tmp_path / "model")
    assert model.spec.preprocess.size == (64, 64)
    assert figures["map50"] > 0.85
    assert model.evaluate(tmp_path / "data")["map"] == pytest.approx(figures["map"], abs=0.02)
    pixels, _, boxes = board(100, side=6)
    assert min(recall_and_precision(model.predict(pixels), boxes)) > 0.8
    assert model.predict(resized(board(100)[0], 4)).read_as == "view"


def facts_of(sizes, count=12, **options):
    samples = tuple(Sample(f"{number}.png") for number in range(count))
    dataset = Dataset("detect", ("a",), samples, samples[: count // 4])
    return Facts(options=Options(**options), dataset=dataset, image_sizes=np.array(sizes), gmacs=45_000)


def test_boards_are_learnt_at_about_the_scale_of_their_single_pictures():
    single, pasted = (
        detect.plan_detector(facts_of([(side, side)], count, minutes=5), VIT, DetectorSpec(), [[27 / side]], False)
        for side, count in [(640, 192), (2560, 12)]
    )
    assert (single.tiles, pasted.tiles > 16, pasted.tiled) == (1, True, True)
    assert pasted.scale == pytest.approx(single.scale, rel=0.15)


def test_large_pictures_of_large_things_are_not_tiled():
    facts = facts_of([(3000, 4000)])
    assert detect.plan_detector(facts, VIT, DetectorSpec(), [np.array([0.2])], False).tiles == 1
    assert segment.plan_segmenter(facts, VIT, thinnest=200).tiles == 1
    assert segment.plan_segmenter(facts, VIT, thinnest=10).scale >= 0.5


def test_the_thinnest_class_is_measured(tmp_path):
    mask = np.zeros((300, 400), np.uint8)
    mask[20:27, 50:57] = mask[100:107, 200:207] = 1
    mask[200:260, 100:160] = 2
    mask[:1, :1] = 255
    Image.fromarray(mask).save(tmp_path / "mask.png")
    assert (
        segment._thinnest(Dataset("segment", train=(Sample(tmp_path / "mask.png", mask=tmp_path / "mask.png"),))) == 7
    )


@pytest.mark.parametrize(("box_sides", "share_a_scale"), [((20, 20, 20), True), ((10, 20, 80), False)])
def test_the_boxes_tell_whether_pictures_of_varied_sizes_share_a_scale(tmp_path, box_sides, share_a_scale):
    samples = []
    for side, box in zip((100, 200, 800), box_sides, strict=True):
        Image.new("RGB", (side, side)).save(tmp_path / f"{side}.png")
        samples.append(Sample(tmp_path / f"{side}.png", boxes=as_boxes([0, 0, box, box])))
    [sides], found = detect._box_sides(Dataset("detect", train=tuple(samples)), (200, 200))
    assert (found, sides.tolist()) == (share_a_scale, pytest.approx([0.1] * 3))


def test_the_first_views_of_a_large_picture_hold_its_objects(tmp_path):
    Image.new("RGB", (640, 640)).save(tmp_path / "survey.png")
    sample = Sample(tmp_path / "survey.png", boxes=as_boxes([[590, 20, 600, 30], [100, 300, 400, 620]]))
    spec = Spec(backbone=VIT, head=DetectorSpec(tile=(64, 64)), preprocess=Preprocess(size=(64, 64), fit="pad"))
    scene = Scene(sample, Dataset("detect"), spec, (64, 64))
    frames = scene.plain_frames(np.random.default_rng(0))
    whole, *first = map(scene.plain_view, frames[:3])
    assert len(frames) == 101
    np.testing.assert_allclose(whole.boxes.xyxy[~whole.boxes.crowd], [[10, 30, 40, 62]])
    assert [[14, 20, 24, 30]] in [view.boxes.xyxy.tolist() for view in first]


def test_the_best_f1_and_each_images_mistakes():
    right, other, wrong = [0, 0, 10, 10], [20, 0, 30, 10], [50, 50, 60, 60]
    images = [
        ([right], [right, wrong], [0.9, 0.2]),
        ([right, other], [wrong, right], [0.7, 0.6]),
        ([], [wrong], [0.4]),
    ]
    pairs = [
        (as_boxes(truth), Detection(np.array(found, float), np.array(scores), np.zeros(len(found), int), ("a",)))
        for truth, found, scores in images
    ]
    # Down to each score in turn, F1 is 2/4, 2/5, 4/6, 4/7 and 4/8.
    assert box_figures(pairs, ["a"])["_best_f1"] == {"threshold": pytest.approx(0.5), "mistakes": [0, 2, 0]}


def test_the_stored_threshold_is_the_best_on_the_validation_images(detector, sets):
    model = vitrail.load(detector[0])
    pairs = [(each.boxes, model.predict(each.path, threshold=0.01)) for each in read_dataset(sets / "boxed").val]
    best = box_figures(pairs, model.labels)["_best_f1"]["threshold"]
    assert model.spec.head.threshold == pytest.approx(best, abs=0.02)
    found = pairs[0][1]
    assert len(model.predict(found.path).scores) == (found.scores >= model.spec.head.threshold).sum()
    assert Image.open(detector[0] / "examples.png").size == (2 * 484, 4 * 382)


def test_a_picture_with_more_than_100_objects_can_score_1():
    truth = as_boxes([[left, 0, left + 5, 5] for left in range(0, 1500, 10)])
    found = Detection(truth.xyxy, np.linspace(1, 0.5, 150), truth.classes, ("a",))
    assert box_figures([(truth, found)], ["a"])["map"] == pytest.approx(1)
