"""The same pictures at any depth train the same model."""

import json

import numpy as np
import onnx
import pytest
from PIL import Image
from support import cli, json_lines, tiny_model

import vitrail

DEPTHS = {
    "8 bits": (".png", None, lambda grey: grey),
    "12 bits": (".png", (0, 4095), lambda grey: (grey / 255 * 4095).round().astype(np.uint16)),
    "16 bits": (".tif", (0, 65535), lambda grey: grey.astype(np.uint16) * 257),
    "floats": (".tif", (0, 1), lambda grey: grey.astype(np.float32) / 255),
}


def texture(seed):
    """Bright, with values from 64 to 255. Only brightness tells the classes apart."""
    random = np.random.default_rng(seed)
    squares = np.kron(random.integers(64, 224, (8, 8)), np.ones((4, 4), int))
    grain = random.integers(0, 33, squares.shape)  # without it the pictures would look like masks
    return (squares + grain).astype(np.uint8)


def save(values, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(values).save(path)


def train(root, *options):
    start = tiny_model(root / "start", size=(112, 112))
    done = cli("train", root / "data", "--model", start, "--output", root / "model", "--epochs", 1, "--json", *options)
    return json_lines(done)[0]


@pytest.fixture(scope="module")
def classifiers(tmp_path_factory):
    """For each depth, the folder with its data and its model, and the figures of training."""
    trained = {}
    for depth, (suffix, _, convert) in DEPTHS.items():
        root = tmp_path_factory.mktemp("depth")
        for seed in range(20):
            part = root / "data" / ("train" if seed < 12 else "val")
            save(convert(texture(seed)), part / "bright" / f"{seed}{suffix}")
            save(convert(texture(100 + seed) // 16), part / "dim" / f"{seed}{suffix}")
        trained[depth] = root, train(root)
    return trained


@pytest.mark.parametrize("depth", DEPTHS)
def test_brightness_is_learnt_at_every_depth(classifiers, depth):
    root, figures = classifiers[depth]
    assert (figures["top1"], figures["images"]) == (1, 16)
    _, pixel_range, convert = DEPTHS[depth]
    model = vitrail.load(root / "model")
    assert model.spec.preprocess.pixel_range == pixel_range
    for grey, label in ((texture(50), "bright"), (texture(50) // 16, "dim")):
        deep = model.predict(convert(grey))
        assert deep.label == label
        assert deep.score == pytest.approx(model.predict(grey).score, abs=1e-4)


def test_drawings_and_exports_use_the_range(classifiers, tmp_path):
    root, _ = classifiers["12 bits"]
    done = cli("predict", root / "data/val/bright/12.png", "--model", root / "model", "--draw", tmp_path / "drawn")
    assert done.returncode == 0, done.stderr
    drawn = np.asarray(Image.open(tmp_path / "drawn/12.png").convert("L"))
    assert np.array_equal(drawn[:32, :32], texture(12))

    vitrail.load(root / "model").export(tmp_path / "model.onnx")
    metadata = {entry.key: entry.value for entry in onnx.load(tmp_path / "model.onnx").metadata_props}
    assert json.loads(metadata["preprocess"])["pixel_range"] == [0, 4095]


def test_a_segmenter_learns_alike_at_8_and_12_bits(tmp_path):
    figures = {}
    for depth in ("8 bits", "12 bits"):
        convert = DEPTHS[depth][2]
        for seed in range(12):
            part = tmp_path / depth / "data" / ("train" if seed < 8 else "val")
            save(convert(texture(seed)), part / "images" / f"{seed}.png")
            save((texture(seed) > 160).astype(np.uint8), part / "masks" / f"{seed}.png")
        figures[depth] = train(tmp_path / depth, "--size", 64)
    assert vitrail.load(tmp_path / "12 bits/model").spec.preprocess.pixel_range == (0, 4095)
    assert figures["12 bits"]["miou"] == pytest.approx(figures["8 bits"]["miou"], abs=1e-3)
