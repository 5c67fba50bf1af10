import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines

import vitrail
from vitrail.data.read import read_dataset
from vitrail.ranks import Ranks
from vitrail.training.clock import Clock
from vitrail.training.job import Job
from vitrail.training.options import Options
from vitrail.training.run import prepare
from vitrail.training.tasks import detect, segment


def train(data, model, output, *options):
    [figures] = json_lines(cli("train", data, "--model", model, "--output", output, "--json", *options))
    return figures


def job_on(data, model, saved=None, **options):
    options = Options(model=str(model), **options)
    job = Job(options, "cpu", "fp32", Ranks(), Clock(time.time(), options.minutes))
    prepare(job, read_dataset(data), saved)
    return job


def prepared(module, job):
    learner = module.create(job)
    learner.prepare()
    return learner


def test_a_segmenter_learns_and_evaluate_agrees_with_its_validation(segmenter, sets):
    folder, figures = segmenter
    [again] = json_lines(cli("evaluate", sets / "masked", "--model", folder, "--json"))
    assert figures["miou"] > 0.85
    assert again["miou"] == pytest.approx(figures["miou"], abs=0.01)
    assert [row["label"] for row in again["classes"]] == ["ground", "red", "blue"]
    assert (folder / "examples.png").exists()


def test_masks_have_the_size_of_the_upright_original_and_mirror_its_folders(segmenter, sets, tmp_path):
    image = np.tile(np.asarray(Image.open(sets / "masked/val/images/12.png")), (3, 4, 1))
    truth = np.tile(np.asarray(Image.open(sets / "masked/val/masks/12.png")), (3, 4))
    exif = Image.Exif()
    exif[0x0112] = 6
    for name, pixels, metadata in [("a", image, {}), ("b", np.rot90(image), {"exif": exif})]:
        (tmp_path / "in" / name).mkdir(parents=True)
        Image.fromarray(pixels).save(tmp_path / "in" / name / "same.png", **metadata)
    outputs = ["--masks", tmp_path / "masks", "--draw", tmp_path / "drawn", "--json"]
    answers = json_lines(cli("predict", tmp_path / "in", "--model", segmenter[0], *outputs))
    for name, answer in zip("ab", answers, strict=True):
        mask = np.asarray(Image.open(tmp_path / "masks" / name / "same.png"))
        assert (mask == truth)[truth != 255].mean() > 0.93
        shares = {each["index"]: each["score"] for each in answer["predictions"]}
        assert shares == pytest.approx(dict(enumerate(np.bincount(mask.ravel()) / mask.size)), abs=1e-5)
        assert Image.open(tmp_path / "drawn" / name / "same.png").width > mask.shape[1]


def test_a_detector_learns_and_gives_boxes_in_original_pixels(detector, sets, tmp_path):
    folder, figures = detector
    [again] = json_lines(cli("evaluate", sets / "boxed", "--model", folder, "--json"))
    assert figures["map50"] > 0.9
    assert again["map"] == pytest.approx(figures["map"], abs=0.03)

    sample = read_dataset(sets / "boxed").val[0]
    Image.open(sample.path).resize((640, 480)).save(tmp_path / "large.png")
    model = vitrail.load(folder)
    found = model.predict(tmp_path / "large.png")
    for index, box in zip(sample.boxes.classes, sample.boxes.xyxy, strict=True):
        np.testing.assert_allclose(found.boxes[found.indices == index][0], 10 * box, atol=40)
    assert len(model.predict(sample.path, threshold=1.0).boxes) == 0
    assert cli("predict", tmp_path / "large.png", "--model", folder, "--draw", tmp_path / "drawn").returncode == 0
    assert Image.open(tmp_path / "drawn/large.png").size == (640, 480)


def test_warm_predictions_import_no_torch(segmenter, detector, sets):
    image, folders = str(sets / "boxed/val/images/12.png"), [str(segmenter[0]), str(detector[0])]
    for folder in folders:
        vitrail.load(folder, device="cpu").predict(image)
    script = f"import sys, vitrail\nfor f in {folders}: vitrail.load(f, device='cpu').predict({image!r})\n"
    subprocess.run([sys.executable, "-c", script + "assert 'torch' not in sys.modules"], check=True)


def test_a_request_that_does_not_suit_the_model_is_named(segmenter, detector, sets):
    refused = cli("predict", sets / "boxed/val/images", "--model", segmenter[0], "--threshold", 0.5)
    assert (refused.returncode, "--threshold" in refused.stderr) == (2, True)
    assert "boxes" in cli("evaluate", sets / "masked", "--model", detector[0]).stderr


def test_a_trained_head_is_the_start_for_the_next(segmenter, sets):
    task = prepared(segment, job_on(sets / "masked", segmenter[0], epochs=1, size="native"))
    assert task.eval().validate()["miou"] == pytest.approx(segmenter[1]["miou"], abs=0.01)


@pytest.mark.parametrize(("options", "learns"), [(["--device", "cpu"], False), (["--tune", "full"], True)])
def test_the_backbone_learns_only_when_asked_to(sets, encoders, tmp_path, options, learns):
    train(sets / "masked", encoders / "swin", tmp_path, "--epochs", 1, "--size", 32, *options)
    before, after = vitrail.load(encoders / "swin").module, vitrail.load(tmp_path).module.backbone
    same = {torch.equal(*pair) for pair in zip(before.parameters(), after.parameters(), strict=True)}
    assert same == {not learns}


@pytest.mark.parametrize(("name", "module"), [("masked", segment), ("boxed", detect)])
def test_pictures_and_targets_are_mirrored_together_and_never_late(sets, encoders, name, module):
    task = prepared(module, job_on(sets / name, encoders / "vit", size="56x70", epochs=1))
    batch, seen = task.collate([task.example(0, np.random.default_rng(0))]), []
    task.losses = lambda *given: seen.append(given)
    torch.manual_seed(0)
    for progress in [0.1] * 12 + [0.7] * 12:
        task(batch, progress)
    plain = seen[-1]
    mirrored = [not torch.equal(images, plain[0]) for images, *_ in seen]
    assert 0 < sum(mirrored[:12]) < 12 and not any(mirrored[12:])
    images, maps, targets = seen[mirrored.index(True)]
    torch.testing.assert_close((images, maps[0]), (plain[0].flip(3), plain[1][0].flip(3)))
    if name == "masked":
        torch.testing.assert_close(targets, plain[2].flip(2))
    else:
        for left, top, right, bottom, index, _ in targets[0].int().tolist():
            red, _, blue = images[0, :, top + 1 : bottom, left + 1 : right].mean((1, 2))
            assert (red - blue > 1.5) if task.spec.labels[index] == "red" else (blue - red > 1.5)


def test_features_beyond_the_memory_limit_are_computed_once_an_epoch(sets, encoders, monkeypatch):
    monkeypatch.setattr(segment, "_CROP", (28, 28))
    monkeypatch.setattr("vitrail.training.job._MAX_CACHE_BYTES", 50_000)
    task = prepared(segment, job_on(sets / "masked", encoders / "vit", size="56x56"))
    assert 0 < len(task.cache.entries) < len(task.dataset.train) == 12
    random = np.random.default_rng(0)
    examples = [task.example(index, random) for index in task.epoch(random)]
    assert len(examples) == 4 * 12
    assert task.uncached_view.cache_info().misses == 12 - len(task.cache.entries)


def test_a_resumed_run_keeps_the_views_of_the_first(sets, encoders):
    late = job_on(sets / "boxed", encoders / "vit", minutes=1e-6)
    first = prepared(detect, late)
    saved = {"decisions": late.decisions | {"split": late.holdout.places()}}
    again = prepared(detect, job_on(sets / "boxed", encoders / "vit", saved, minutes=60))
    assert len(first.dataset.train) < 12
    assert (again.spec, again.dataset.train[0].path) == (first.spec, first.dataset.train[0].path)
    for path, views in first.cache.entries.items():
        np.testing.assert_array_equal(
            [each.pixels for each in views], [each.pixels for each in again.cache.entries[path]]
        )


def test_small_boxes_get_a_larger_input(sets, encoders, tmp_path):
    sizes = []
    for side in (0.5, 0.04):
        data = shutil.copytree(sets / "boxed", tmp_path / str(side))
        for image in data.glob("*/images/*.png"):
            Image.new("RGB", (640, 480)).save(image)
            (image.parents[1] / "labels" / f"{image.stem}.txt").write_text(f"0 0.5 0.5 {side} {side}\n")
        sizes.append(detect.create(job_on(data, encoders / "vit", tune="full")).spec.preprocess.size)
    assert sizes[0][1] < 320
    assert sizes[1][1] > 640


@pytest.mark.parametrize("tune", ["head", "full"])
@pytest.mark.parametrize("encoder", ["vit", "swin"])
@pytest.mark.parametrize(("name", "detector"), [("masked", None), ("boxed", "dense"), ("boxed", "detr")])
def test_losses_and_answers_in_bf16_are_near_those_in_fp32(sets, encoders, name, detector, encoder, tune):
    job = job_on(sets / name, encoders / encoder, size=56, epochs=1, tune=tune, detector=detector)
    torch.manual_seed(0)
    job.precision = "bf16"
    task = prepared(detect if detector else segment, job).eval()
    batch = task.collate([task.example(index, np.random.default_rng(0)) for index in range(2)])
    with job.autocast():
        rounded = sum(task(batch, 1.0).values())
    rounded.backward()
    assert rounded.item() == pytest.approx(sum(task(batch, 1.0).values()).item(), rel=0.05)
    assert all(each.grad.isfinite().all() for each in task.parameters() if each.grad is not None)
    assert 0 <= task.validate()[task.metric] <= 1


def test_classes_that_are_each_others_mirror_image_are_told_apart(encoders, tmp_path):
    random, (rows, columns) = np.random.default_rng(0), np.mgrid[:56, :56]
    for folder in ("images", "masks"):
        (tmp_path / "data" / folder).mkdir(parents=True)
    for index in range(20):
        mask = np.kron(random.integers(0, 2, (2, 2)), np.ones((28, 28))).astype(np.uint8)
        stripes = np.sin(0.6 * (rows + np.where(mask, columns, -columns)) + random.uniform(0, 7))
        Image.fromarray(mask).save(tmp_path / f"data/masks/{index}.png")
        Image.fromarray((128 + 80 * stripes).astype(np.uint8)).save(tmp_path / f"data/images/{index}.png")
    assert (
        train(tmp_path / "data", encoders / "vit", tmp_path / "out", "--epochs", 40, "--size", "native")["miou"] > 0.8
    )
