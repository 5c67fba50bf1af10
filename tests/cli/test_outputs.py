"""Outputs replace only unchanged outputs, appear whole or not at all, and are never read back as data."""

import csv
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin
from support import cli, json_lines, noise_image, randomise, tiny_model, write_colours

import vitrail
from vitrail import outputs
from vitrail.checkpoints import Checkpoint
from vitrail.data.read import read_dataset
from vitrail.data.scan import find_images
from vitrail.nn import build
from vitrail.results.classification import Classification
from vitrail.results.detection import Detection
from vitrail.results.files import mirrored
from vitrail.results.segmentation import Segmentation
from vitrail.spec import Preprocess, SegmenterSpec, Spec, ViTSpec

VITRAIL = Path(sys.executable).with_name("vitrail")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    backbone = ViTSpec(width=32, depth=1, heads=2, patch=8, grid=(4, 4))
    spec = Spec(backbone=backbone, head=SegmenterSpec(), labels=("a", "b"), preprocess=Preprocess(size=(32, 32)))
    folder = tmp_path_factory.mktemp("segmenter")
    Checkpoint.from_module(spec, randomise(build(spec))).save(folder)
    return folder


@pytest.fixture
def photos(tmp_path):
    return write_photos(tmp_path / "photos", "a.jpg", "b.jpg")


def write_photos(folder, *names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(noise_image(32, 32, seed)).save(folder / name)
    return folder


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(root, *arguments, cause):
    before = snapshot(root)
    done = cli(*arguments)
    assert done.returncode in (1, 2)
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labels.jsonl", '{"path": "a.jpg", "label": "cat"}\n'),
        ("labels.csv", "path,index,label,score,x0,y0,x1,y1,error\r\na.jpg,0,cat,1,,,,,\r\n"),
    ],
)
def test_a_users_table_that_looks_like_predictions_stays(model, photos, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    more = ["--draw", tmp_path / "new" / "drawn"]
    assert_refused(tmp_path, "predict", photos, "--model", model, "--output", tmp_path / name, *more, cause=name)


def test_a_users_vectors_stay(model, photos, tmp_path):
    np.savez(tmp_path / "mine.npz", paths=["a.jpg"], embeddings=np.ones((1, 4), np.float32))
    assert_refused(tmp_path, "embed", photos, "--model", model, "--output", tmp_path / "mine.npz", cause="stays")


@pytest.mark.parametrize("name", ["answers.csv", "answers.jsonl"])
def test_corrected_predictions_stay(model, photos, tmp_path, name):
    command = ["predict", photos, "--model", model, "--output", tmp_path / name]
    assert cli(*command).returncode == 0
    assert cli(*command, "--top", 1).returncode == 0
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"a.jpg", b"c.jpg"))
    assert_refused(tmp_path, *command, cause="stays")


def test_a_corrected_mask_stays_even_if_the_editor_keeps_the_metadata(segmenter, photos, tmp_path):
    command = ["predict", photos, "--model", segmenter, "--masks", tmp_path / "masks"]
    assert [cli(*command).returncode for _ in range(2)] == [0, 0]
    assert sorted(path.name for path in (tmp_path / "masks").iterdir()) == ["a.png", "b.png"]
    with Image.open(tmp_path / "masks/b.png") as mask:
        mask.verify()
    with Image.open(tmp_path / "masks/b.png") as mask:
        mask.putpixel((0, 0), 1 - mask.getpixel((0, 0)))
        mask.save(tmp_path / "masks/b.png", pnginfo=software(mask.info["Software"]), compress_level=1)
    assert_refused(tmp_path, *command, cause="b.png")


def test_a_file_that_is_edited_during_the_run_stays(tmp_path):
    with pytest.raises(vitrail.VitrailError, match="stays"), outputs.writing(tmp_path / "a.csv") as draft:
        draft.write_text("new")
        (tmp_path / "a.csv").write_text("mine")
    assert snapshot(tmp_path) == {tmp_path / "a.csv": b"mine"}


def software(name):
    text = PngImagePlugin.PngInfo()
    text.add_text("Software", name)
    return text


def test_pictures_of_the_first_release_are_replaced_unless_saved_again(segmenter, photos, tmp_path):
    from matplotlib.figure import Figure

    for folder, mode in [("drawn", "RGB"), ("masks", "P")]:
        (tmp_path / folder).mkdir()
        Image.new(mode, (8, 8)).save(tmp_path / folder / "a.png", pnginfo=software("vitrail"), compress_level=1)
    Figure((1, 1)).savefig(tmp_path / "drawn/b.png", metadata={"Software": "vitrail"})
    assert find_images([tmp_path]) == [tmp_path / "masks/a.png", photos / "a.jpg", photos / "b.jpg"]
    command = ["predict", photos, "--model", segmenter, "--masks", tmp_path / "masks", "--draw", tmp_path / "drawn"]
    assert cli(*command).returncode == 0
    Image.new("P", (8, 8)).save(tmp_path / "masks/a.png", pnginfo=software("vitrail"))
    assert_refused(tmp_path, *command, cause="a.png")


def sign_as_first_release(path):
    """It appended the producer's fields after the graph."""
    graph = onnx.load(path)
    graph.ClearField("producer_name")
    graph.ClearField("producer_version")
    producer = onnx.ModelProto(producer_name="vitrail", producer_version="0.1.0")
    path.write_bytes(graph.SerializeToString() + producer.SerializeToString())


@pytest.mark.parametrize("is_sealed", [True, False], ids=["sealed", "first release"])
def test_an_export_is_replaced_until_it_is_edited(model, tmp_path, is_sealed):
    command = ["export", "--model", model, "--format", "onnx", "--output", tmp_path / "a.onnx"]
    for _ in range(2):
        assert cli(*command).returncode == 0
        if not is_sealed:
            (tmp_path / ".a.onnx.vitrail").unlink()
            sign_as_first_release(tmp_path / "a.onnx")
    edited = onnx.load(tmp_path / "a.onnx")
    edited.graph.name = "mine"
    onnx.save(edited, tmp_path / "a.onnx")
    assert_refused(tmp_path, *command, cause="stays")


def test_an_export_never_replaces_its_source(model, tmp_path):
    assert cli("export", "--model", model, "--format", "timm", "--output", tmp_path / "timm").returncode == 0
    (tmp_path / "link").symlink_to(tmp_path / "timm")
    command = ["export", "--model", tmp_path / "timm", "--format", "timm", "--output", tmp_path / "link"]
    assert_refused(tmp_path, *command, cause="one of the inputs")


def test_a_drawing_that_is_named_is_read_and_is_not_replaced(model, photos, tmp_path):
    assert cli("predict", photos, "--model", model, "--draw", tmp_path / "drawn").returncode == 0
    command = ["predict", tmp_path / "drawn/a.png", "--model", model]
    assert json_lines(cli(*command, "--json"))[0]["predictions"]
    assert_refused(tmp_path, *command, "--draw", tmp_path / "drawn", cause="one of the inputs")
    assert_refused(tmp_path, "predict", tmp_path / "drawn", "--model", model, cause="own drawings")


@pytest.mark.parametrize(
    "options",
    [
        ["predict", "photos", "--output", "new/a/out.csv", "--draw", "new/b"],
        ["embed", "photos", "--output", "new/out.npz"],
        ["explain", "photos/a.jpg", "--output", "new/why.png"],
        ["inspect", "--output", "new/cost.png"],
        ["export", "--format", "openvino", "--output", "new/model"],
    ],
    ids=lambda options: options[0],
)
def test_a_failed_command_leaves_nothing(photos, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    assert_refused(tmp_path, *options, "--model", "typo", cause="typo")


def test_a_file_in_the_place_of_a_folder_is_refused_before_anything_is_drawn(model, photos, tmp_path):
    write_photos(photos, "z/c.jpg")
    (tmp_path / "drawn").mkdir()
    (tmp_path / "drawn/z").write_text("mine")
    assert_refused(tmp_path, "predict", photos, "--model", model, "--draw", tmp_path / "drawn", cause="not a folder")


def test_an_output_is_written_through_a_link(model, photos, tmp_path):
    (tmp_path / "latest.csv").symlink_to(tmp_path / "runs/1.csv")
    for top in (2, 1):
        done = cli("predict", photos, "--model", model, "--output", tmp_path / "latest.csv", "--top", top)
        assert done.returncode == 0
    assert (tmp_path / "latest.csv").is_symlink()
    assert len((tmp_path / "runs/1.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_the_earlier_table_outlives_a_stopped_run_and_no_lock_does(model, photos, tmp_path, signal_name):
    options = ["--model", model, "--output", tmp_path / "out.jsonl"]
    assert cli("predict", photos, *options).returncode == 0
    before = snapshot(tmp_path)

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    command = [VITRAIL, "predict", *["a.jpg"] * 1000, *options, "--json"]  # it waits once its pipe is full
    with subprocess.Popen(command, cwd=photos, preexec_fn=as_in_a_terminal, stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["predictions"]
        second = cli("predict", photos, *options)
        beside = cli("embed", photos, "--model", model, "--output", photos / "vectors.npz")
        process.send_signal(getattr(signal, signal_name))
        process.stdout.read()
    assert second.returncode == 1 and "another run" in second.stderr
    assert beside.returncode == 0
    assert (tmp_path / "out.jsonl").read_bytes() == before[tmp_path / "out.jsonl"]
    assert cli("predict", photos, *options).returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"photos", "out.jsonl", ".out.jsonl.vitrail"}


def test_only_the_holder_of_a_folder_claims_it_again(tmp_path):
    def claim_again():
        with outputs.claim_model(tmp_path / "model"):
            pass

    with outputs.claim_model(tmp_path / "model"), ThreadPoolExecutor(1) as other_thread:
        claim_again()
        with pytest.raises(vitrail.VitrailError, match="another run"):
            other_thread.submit(claim_again).result()
    assert not snapshot(tmp_path)


def test_every_image_gets_a_drawing_and_a_link_to_itself_an_error_row(model, tmp_path):
    photos = write_photos(tmp_path / "photos", "a.jpg", "a.png", "a.jpg.png")
    (photos / "self.jpg").symlink_to(photos / "self.jpg")
    for _ in range(2):
        done = cli("predict", photos, "--model", model, "--draw", tmp_path / "drawn", "--json")
        assert ["error" in json.loads(line) for line in done.stdout.splitlines()] == [False, False, False, True]
        assert done.returncode == 1
    for name in ["a.jpg", "a.png", "a.jpg.png"]:
        drawing = np.asarray(Image.open(tmp_path / "drawn" / f"{name}.png"))
        np.testing.assert_array_equal(drawing[:32, :32], Image.open(photos / name))


PARTS = st.lists(st.sampled_from([".png", ".jpg", ".PNG", ".png/a", "-2"]), max_size=3)


@given(st.lists(PARTS.map(lambda parts: "a" + "".join(parts)), min_size=1, max_size=30, unique=True))
def test_no_two_drawings_or_folders_share_a_name(names):
    images = [Path("in", name) for name in names]
    drawings = mirrored([Path("in/a")], images, Path("out"))
    files = {str(path).lower() for path in drawings}
    assert len(files) == len(names)
    assert not files & {str(folder).lower() for path in drawings for folder in path.parents}


@pytest.mark.parametrize("size", [(1, 60_000), (60_000, 1), (1, 3_000_000)])
def test_the_drawing_of_a_thin_picture_is_bounded(size):
    labels = ("a long label " * 1000, "b")
    results = [
        Classification(np.array([0.6, 0.4]), labels),
        Segmentation(np.zeros(size[::-1], np.uint8), labels),
        Detection(np.array([[0, 0, 1, 1.0]]), np.array([0.9]), np.array([0]), labels),
    ]
    for result in results:
        drawing = result.draw(Image.new("RGB", size))
        assert drawing.width * drawing.height < 20_000_000


def test_a_thin_picture_is_drawn_from_the_command_line(model, tmp_path):
    Image.new("RGB", (60_000, 1)).save(tmp_path / "thin.png")
    assert cli("predict", tmp_path / "thin.png", "--model", model, "--draw", tmp_path / "drawn").returncode == 0
    assert Image.open(tmp_path / "drawn/thin.png").height < 100


def test_a_deep_picture_is_not_drawn_white():
    ramp = Image.fromarray(np.tile(np.linspace(1000, 4000, 64), (64, 1)).astype(np.uint16))
    drawing = np.asarray(Classification(np.array([1.0]), ("a",)).draw(ramp))
    assert drawing[0, 0, 0] < drawing[0, 32, 0] < drawing[0, 63, 0]


def test_outputs_inside_the_data_are_not_data_and_hide_no_photo(model, tmp_path):
    data = write_colours(tmp_path / "data", {"a": 3, "b": 3})
    write_photos(data, "a/photo.jpg")
    images = find_images([data])
    dataset = read_dataset(data)
    shutil.copytree(model, data / "model")
    write_photos(data, "model/for-the-card.jpg")
    commands = [
        ["predict", data, "--draw", data / "drawn", "--output", data / "labels.csv"],
        ["predict", data / "a/photo.jpg", "--draw", data / "a"],
        ["inspect", "--output", data / "b/cost.png"],
        ["export", "--format", "openvino", "--output", data / "exported"],
    ]
    for command in commands * 2:
        assert cli(*command, "--model", model).returncode == 0
    assert find_images([data]) == images
    assert read_dataset(data) == dataset
    assert len({row["path"] for row in csv.DictReader((data / "labels.csv").read_text().splitlines())}) == 7

    write_photos(data, "a/photo.png", "drawn/a/mine.png")  # one of them in the place of a drawing
    assert set(find_images([data])) == {*images, data / "a/photo.png", data / "drawn/a/mine.png"}
    assert find_images([data / "model"]) == [data / "model/for-the-card.jpg"]


def test_masks_are_data_and_can_be_made_again_in_place(segmenter, tmp_path):
    write_photos(tmp_path, "images/a.jpg", "images/b.jpg")
    assert cli("predict", tmp_path / "images", "--model", segmenter, "--masks", tmp_path / "masks").returncode == 0
    assert read_dataset(tmp_path).task == "segment"
    command = ["predict", tmp_path / "images", "--model", segmenter, "--masks", tmp_path / "images/masks", "--json"]
    assert [len(json_lines(cli(*command))) for _ in range(2)] == [2, 2]
