"""A class that shows only in channels 4 to 6 is learnt, and every verb follows the model's channels."""

import json

import numpy as np
import onnxruntime
import pytest
import tifffile
from PIL import Image
from support import cli, json_lines, noise_image, tiny_model

import vitrail
from vitrail.data.preprocess import prepare

CLASSES = ("fourth", "fifth", "sixth")


def scene(label, seed, side=32):
    """Six 16-bit channels of random squares. The channel that `label` names has a bright block too."""
    random = np.random.default_rng([CLASSES.index(label), seed])
    levels = np.kron(random.uniform(0, 0.4, (side // 4, side // 4, 6)), np.ones((4, 4, 1)))
    levels += random.uniform(0, 0.1, levels.shape)
    top, left = random.integers(0, side // 4, 2)
    levels[top : top + 3 * side // 4, left : left + 3 * side // 4, 3 + CLASSES.index(label)] += 0.5
    return (levels * [4000, 4000, 4000, 60000, 200, 900] + [0, 0, 0, 0, 30000, 100]).astype(np.uint16)


def save(values, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        np.save(path, values)
    elif path.suffix == ".tif":
        tifffile.imwrite(path, values, photometric="minisblack", planarconfig="contig")
    else:
        Image.fromarray(values).save(path)


def train(data, output, start, *options):
    return json_lines(cli("train", data, "--model", start, "--output", output, "--json", *options))[0]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A folder with `data`, the RGB model `start`, and the `model` that was trained from it."""
    root = tmp_path_factory.mktemp("channels")
    for label in CLASSES:
        for seed in range(30):
            suffix = ".tif" if seed % 2 else ".npy"
            save(scene(label, seed), root / "data" / ("train" if seed < 20 else "val") / label / f"{seed}{suffix}")
    np.save(root / "data" / "one_hot.npy", np.zeros((90, 10)))
    figures = train(root / "data", root / "model", tiny_model(root / "start", size=(112, 112)), "--epochs", 2)
    (root / "figures.json").write_text(json.dumps(figures))
    return root


def test_a_class_in_channels_4_to_6_is_learnt(root):
    figures = json.loads((root / "figures.json").read_text())
    assert figures["images"] == 30
    assert figures["top1"] > 0.95
    model = vitrail.load(root / "model")
    assert model.spec.backbone.channels == len(model.spec.preprocess.channel_ranges) == 6
    assert model.evaluate(root / "data")["top1"] == figures["top1"]
    assert [model.predict(scene(label, 99)).label for label in CLASSES] == list(CLASSES)


def test_the_training_images_are_recognised_in_another_format(root, tmp_path):
    for label in CLASSES:
        save(scene(label, 0), tmp_path / label / "learnt.tif")
        save(scene(label, 50), tmp_path / label / "new.tif")
    assert vitrail.load(root / "model").evaluate(tmp_path)["images"] == 3


def test_other_numbers_of_channels_are_refused(root, tmp_path):
    save(noise_image(), tmp_path / "photo.png")
    done = cli("predict", tmp_path / "photo.png", "--model", root / "model")
    assert done.returncode == 1
    assert "it has 3 channels, and the model reads 6" in done.stdout + done.stderr
    with pytest.raises(vitrail.UnreadableImage, match="it has 6 channels, and the model reads 3"):
        vitrail.load(root / "start").predict(root / "data/val/fifth/21.tif")


def test_drawings_and_explanations_follow_the_model(root, tmp_path):
    image = root / "data/val/fifth/21.tif"
    done = cli("predict", image, "--model", root / "model", "--draw", tmp_path / "drawn")
    assert done.returncode == 0, done.stderr
    drawn = np.asarray(Image.open(tmp_path / "drawn/21.png"))
    assert np.abs(drawn[:32, :32] - scene("fifth", 21)[..., :3] / 4095 * 255).max() < 1
    done = cli("explain", image, "--model", root / "model", "--output", tmp_path / "why.png")
    assert done.returncode == 0, done.stderr
    assert "fifth" in done.stdout


def test_an_export_reads_all_the_channels(root, tmp_path):
    model = vitrail.load(root / "model", precision="fp32")
    model.export(tmp_path / "model.onnx")
    image = scene("sixth", 99)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    logits = session.run(None, {"images": prepare(image, model.spec.preprocess).pixels[None]})[0][0]
    assert np.exp(logits) / np.exp(logits).sum() == pytest.approx(model.predict(image).scores, abs=1e-3)
    assert len(json.loads(session.get_modelmeta().custom_metadata_map["preprocess"])["channel_ranges"]) == 6


def test_a_segmenter_finds_what_only_a_later_channel_shows(root, tmp_path):
    for seed in range(16):
        part = tmp_path / "data" / ("train" if seed < 12 else "val")
        values = scene("fourth", seed)
        save(values, part / "images" / f"{seed}.npy")
        save((values[..., 3] > 30000).astype(np.uint8), part / "masks" / f"{seed}.png")
    figures = train(tmp_path / "data", tmp_path / "model", root / "start", "--size", 32, "--epochs", 20)
    assert figures["miou"] > 0.8


def test_an_autoencoder_reconstructs_every_channel(root, tmp_path):
    train(root / "data", tmp_path / "model", root / "start", "--task", "mae", "--size", 32, "--epochs", 1)
    assert vitrail.load(tmp_path / "model").predict(scene("fifth", 99)).pixels.shape == (32, 32, 6)
