"""Predictions written as COCO or as a data set are read back the same, by `train`'s readers and by others."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pillow_heif
import pytest
import tifffile
import yaml
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from pycocotools.coco import COCO
from support import cli, json_lines, noise_image, tiny_model

import vitrail
from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.data.decode import open_image
from vitrail.data.read import read_account, read_dataset
from vitrail.results.names import class_folders
from vitrail.spec import ClassifierSpec

MODELS = Path(__file__).parents[1] / "checkpoints/format_1"
DETECTOR = ["--model", MODELS / "detector", "--threshold", 0, "--top", 4]
# Each input, and its name in a data set.
NAMES = {
    "#1.png": "_1.png",
    "a.jpg": "a.jpg",
    "a.png": "a-2.png",
    "classes.JPG": "classes-2.jpg",
    "deep.tif": "deep.png",
    "phone.heic": "phone.jpg",
    "turned.jpg": "turned.jpg",
    "val/a.png": "val_a.png",
    "é & <b>.bmp": "é & _b_.png",
}


def picture(seed, size=(64, 48)):
    return Image.fromarray(noise_image(3, 4, seed)).resize(size)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    (folder / "val").mkdir()
    for seed, name in enumerate(NAMES):
        image = picture(seed, (64 + 2 * seed, 48))
        if name == "deep.tif":
            tifffile.imwrite(folder / name, np.asarray(image).astype(np.uint16) * 257)
        elif name == "phone.heic":
            pillow_heif.from_pillow(image).save(folder / name)
        else:
            exif = Image.Exif()
            exif[ExifTags.Base.Orientation] = 6 if name == "turned.jpg" else 1
            image.save(folder / name, exif=exif)
    return folder


def changed_model(name, folder, **changes):
    checkpoint = open_checkpoint(MODELS / name)
    Checkpoint.from_module(replace(checkpoint.spec, **changes), checkpoint.module()).save(folder)
    return folder


def samples_by_input(folder):
    """The data set, which must use every file, and its samples in the order of the inputs."""
    account = read_account(folder)
    assert account.left_out.keys() <= {"data.yaml", "dataset_meta.json", "labelmap.txt"}  # these are for other tools
    by_name = {sample.path.name: sample for sample in account.dataset.train}
    assert len(by_name) == len(NAMES)
    return account.dataset, [by_name[name] for name in NAMES.values()]


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("format", ["coco", "yolo", "voc"])
def test_boxes_are_read_back(photos, tmp_path, format):
    count = len(vitrail.load(MODELS / "detector").labels)
    model = changed_model("detector", tmp_path / "model", labels=("no", "a: <b> & c", "007")[:count])
    options = ["--model", model, *DETECTOR[2:], "--dataset", tmp_path / "set", "--format", format]
    rows = json_lines(cli("predict", photos, *options, "--json"))
    dataset, samples = samples_by_input(tmp_path / "set")
    for row, sample in zip(rows, samples, strict=True):
        assert [dataset.labels[index] for index in sample.boxes.classes] == [p["label"] for p in row["predictions"]]
        np.testing.assert_allclose(sample.boxes.xyxy, [p["box"] for p in row["predictions"]], atol=1e-3)
        with Image.open(sample.path) as plain:  # as a tool reads it that knows no EXIF, HEIC or deep pixels
            assert plain.getexif().get(ExifTags.Base.Orientation, 1) == 1
            assert np.abs(np.asarray(plain, float) - open_image(row["path"]).image).mean() < 2
    assert samples[1].path.read_bytes() == (photos / "a.jpg").read_bytes()


@pytest.mark.parametrize("format", ["folders", "coco", "yolo", "voc"])
def test_masks_are_read_back(photos, tmp_path, varied_segmenter, format):
    model = varied_segmenter
    done = cli("predict", photos, "--model", model, "--dataset", tmp_path / "set", "--format", format)
    assert done.returncode == 0
    dataset, samples = samples_by_input(tmp_path / "set")
    results = vitrail.load(model).predict(photos)
    assert any(len(result.records()) > 1 for result in results)
    for result, sample in zip(results, samples, strict=True):
        names = np.array(dataset.labels)[dataset.read_mask(sample)]
        np.testing.assert_array_equal(names, np.array(result.labels)[result.mask])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_reads_the_masks(photos, tmp_path, varied_segmenter):
    assert cli("predict", photos, "--model", varied_segmenter, "--output", tmp_path / "a.json").returncode == 0
    coco = COCO(tmp_path / "a.json")
    for image, result in zip(coco.imgs.values(), vitrail.load(varied_segmenter).predict(photos), strict=True):
        assert (image["height"], image["width"]) == result.mask.shape
        painted = sum(coco.annToMask(entry) * entry["category_id"] for entry in coco.imgToAnns[image["id"]])
        np.testing.assert_array_equal(painted, result.mask + 1)


def test_pycocotools_and_train_read_the_boxes(photos, tmp_path):
    photos = shutil.copytree(photos, tmp_path / "photos")
    (photos / "ö.jpg").write_text("broken")
    done = cli("predict", photos, *DETECTOR, "--output", tmp_path / "a.json", "--json")
    *rows, error = map(json.loads, done.stdout.splitlines())
    coco = COCO(tmp_path / "a.json")
    assert coco.dataset["errors"] == [error] and done.returncode == 1
    dataset = read_dataset(tmp_path / "a.json")
    samples = {sample.path: sample for sample in (*dataset.train, *dataset.val)}
    for image, row in zip(coco.imgs.values(), rows, strict=True):
        assert tmp_path / image["file_name"] == Path(row["path"])
        assert (image["height"], image["width"]) == open_image(row["path"]).size
        for entry, expected in zip(coco.imgToAnns[image["id"]], row["predictions"], strict=True):
            x, y, width, height = entry["bbox"]
            assert [x, y, x + width, y + height] == pytest.approx(expected["box"])
            assert (coco.cats[entry["category_id"]]["name"], entry["score"]) == (expected["label"], expected["score"])
        assert len(samples[Path(row["path"])].boxes) == len(row["predictions"])
    assert len(coco.loadRes(coco.dataset["annotations"]).anns) == len(coco.anns)


def test_an_image_with_no_object_is_in_every_format(photos, tmp_path):
    for format in ("coco", "yolo", "voc"):
        options = ["--threshold", 1, "--dataset", tmp_path / format, "--format", format]
        assert cli("predict", photos / "turned.jpg", *DETECTOR[:2], *options).returncode == 0
    coco = COCO(tmp_path / "coco/annotations/instances_default.json")
    assert len(coco.imgs) == 1 and not coco.anns
    settings = yaml.safe_load((tmp_path / "yolo/data.yaml").read_text())
    assert (tmp_path / "yolo" / settings["train"] / "turned.jpg").exists()
    assert (tmp_path / "yolo/labels/train/turned.txt").read_text() == ""
    voc = ElementTree.parse(tmp_path / "voc/Annotations/turned.xml")
    assert voc.findtext("size/width") == "48" and not voc.findall("object")


@pytest.mark.parametrize("format", ["folders", "coco"])
@pytest.mark.parametrize("labels", [("cat", "dog", "a, b"), ("../up", "a/b", "CON"), ("train", "val", "images")])
def test_classes_are_read_back(photos, tmp_path, labels, format):
    model = tiny_model(tmp_path / "model", labels=labels, seed=1)
    options = ["--dataset", tmp_path / "set", "--format", format, "--json"]
    expected = [
        row["predictions"][0]["label"] for row in json_lines(cli("predict", photos, "--model", model, *options))
    ]
    dataset, samples = samples_by_input(tmp_path / "set")
    assert [dataset.labels[index] for sample in samples for index in sample.classes] == expected
    assert len(set(expected)) > 1 and {path.name for path in tmp_path.iterdir()} == {"model", "set"}


@pytest.mark.parametrize("format", ["folders", "coco"])
def test_several_labels_are_read_back(photos, tmp_path, format):
    plain = tiny_model(tmp_path / "plain", labels=("a;b", "=1+1", "c, d", "d e", "f", "g"), seed=1)
    model = changed_model(plain, tmp_path / "model", head=ClassifierSpec(multi_label=True))
    rows = json_lines(
        cli("predict", photos, "--model", model, "--dataset", tmp_path / "s", "--format", format, "--json")
    )
    dataset, samples = samples_by_input(tmp_path / "s")
    assert dataset.multi_label
    for row, sample in zip(rows, samples, strict=True):
        assert {dataset.labels[index] for index in sample.classes} == {p["label"] for p in row["predictions"]}


def test_an_image_below_the_threshold_is_in_no_class(photos, tmp_path):
    options = ["--model", MODELS / "vit", "--threshold", 1, "--dataset", tmp_path]
    assert cli("predict", photos / "a.jpg", *options).returncode == 0
    assert (tmp_path / "a.jpg").exists()


def test_a_model_with_one_output_has_two_classes(photos, tmp_path):
    model = tiny_model(tmp_path / "model", labels=("rust",))
    middle = np.median([result.score for result in vitrail.load(model).predict(photos)])
    assert cli("predict", photos, "--model", model, "--threshold", middle, "--dataset", tmp_path / "s").returncode == 0
    assert read_dataset(tmp_path / "s").labels == ("not rust", "rust")


def test_deep_pixels_stay_deep_for_a_model_that_learnt_their_range(photos, tmp_path):
    preprocess = replace(vitrail.load(MODELS / "vit").spec.preprocess, pixel_range=(100.0, 50000.0))
    model = changed_model("vit", tmp_path / "model", preprocess=preprocess)
    assert cli("predict", photos / "deep.tif", "--model", model, "--dataset", tmp_path / "set").returncode == 0
    (copy,) = (tmp_path / "set").rglob("deep.*")
    assert copy.read_bytes() == (photos / "deep.tif").read_bytes()


@given(st.lists(st.text("aA. /\\\0\né\udc80#", max_size=3) | st.sampled_from(["x" * 300, "nul", "test"]), max_size=9))
def test_class_folders_are_distinct_plain_names(labels):
    folders = class_folders(labels)
    assert len({folder.lower() for folder in folders}) == len(labels)
    for folder in folders:
        assert 0 < len(folder.encode()) < 255 and folder.isprintable() and not set(folder) & set("/\\")
        assert folder[0] != "." and folder[-1] not in ". " and folder not in ("nul", "test")


CORRECTIONS = {
    "edited": lambda folder: (folder / "labels/train/a.txt").write_text(""),
    "moved": lambda folder: (folder / "images/train/a.jpg").rename(folder / "images/a.jpg"),
    "added": lambda folder: (folder / "notes.txt").write_text("mine"),
    "removed": lambda folder: (folder / "labels/train/a.txt").unlink(),
}


@pytest.mark.parametrize("correct", CORRECTIONS.values(), ids=CORRECTIONS)
def test_a_data_set_is_replaced_until_it_is_corrected(tmp_path, correct):
    picture(0).save(tmp_path / "a.jpg")
    command = ["predict", tmp_path, *DETECTOR, "--dataset", tmp_path / "set", "--json", "--format"]
    for format in ("voc", "yolo"):
        assert len(json_lines(cli(*command, format))) == 1
    assert {path.name for path in (tmp_path / "set").glob("[!.]*")} == {"data.yaml", "images", "labels"}
    correct(tmp_path / "set")
    before = snapshot(tmp_path)
    done = cli(*command, "yolo")
    assert "has changed" in done.stderr and not done.stdout and snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.jpg", "--dataset", "set", "--format", "folders"], "coco or yolo or voc"),
        (["a.jpg", "--dataset", "set", "--format", "tfrecord"], "--format is"),
        (["a.jpg", "--format", "coco"], "--dataset DIR"),
        (["a.jpg", "--dataset", "mine"], "did not write"),
        (["a.jpg", "--dataset", "a.jpg"], "not a folder"),
        (["a.jpg", "--dataset", "set", "--output", "set/a.csv"], "of its own"),
        (["set", "--dataset", "set"], "one of the inputs"),
        (["b.jpg", "--dataset", "set"], "of other images"),
        (["missing.jpg", "--dataset", "new"], "no input could be read"),
        (["a.jpg", "--dataset", "new/set", "--model", "typo"], "typo"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    picture(0).save("a.jpg")
    picture(1).save("b.jpg")
    assert cli("predict", "a.jpg", *DETECTOR, "--dataset", "set").returncode == 0
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("mine")
    before = snapshot(tmp_path)
    done = cli("predict", *DETECTOR, *arguments)
    assert done.returncode and cause in done.stderr and done.stderr.count("\n") == 1
    assert snapshot(tmp_path) == before
