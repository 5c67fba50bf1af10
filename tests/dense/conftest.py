import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines

from vitrail.checkpoints import Checkpoint
from vitrail.nn import build
from vitrail.spec import ResNetSpec, Spec, SwinSpec, ViTSpec

BACKBONES = {
    "vit": ViTSpec(width=32, depth=2, heads=2, patch=14, grid=(4, 4)),
    "swin": SwinSpec(width=16, depths=(1, 1, 1), heads=(1, 2, 2), windows=(4, 4, 4)),
    "resnet": ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False),
}
COLOURS = {"red": (220, 40, 40), "blue": (40, 60, 220)}


@pytest.fixture(scope="session")
def backbones():
    return BACKBONES


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Folders with tiny random encoders, to train from."""
    root = tmp_path_factory.mktemp("encoders")
    for name in ("vit", "swin"):
        torch.manual_seed(0)
        spec = Spec(backbone=BACKBONES[name])
        Checkpoint.from_module(spec, build(spec)).save(root / name)
    return root


def scene(seed, height=48, width=64):
    """A red and a blue rectangle on grey grain: the pixels, the mask and the boxes."""
    random = np.random.default_rng(seed)
    pixels, mask, boxes = (
        random.integers(110, 146, (height, width, 3), np.uint8),
        np.zeros((height, width), np.uint8),
        [],
    )
    for half, index in enumerate(random.permutation(2)):
        across, down = random.integers(16, 28, 2)
        left, top = half * width // 2 + random.integers(width // 2 - across), random.integers(height - down)
        pixels[top : top + down, left : left + across] = list(COLOURS.values())[index]
        mask[top : top + down, left : left + across] = index + 1
        boxes.append((int(index), int(left), int(top), int(left + across), int(top + down)))
    return pixels, mask, boxes


def write_sets(root, parts):
    for part, seeds in parts.items():
        for folder in ("masked/{}/images", "masked/{}/masks", "boxed/{}/images", "boxed/{}/labels"):
            (root / folder.format(part)).mkdir(parents=True)
        for seed in seeds:
            pixels, mask, boxes = scene(seed)
            for kind in ("masked", "boxed"):
                Image.fromarray(pixels).save(root / kind / part / "images" / f"{seed}.png")
            mask[:2] = 255
            Image.fromarray(mask).save(root / "masked" / part / "masks" / f"{seed}.png")
            rows = [f"{i} {(a + c) / 128} {(b + d) / 96} {(c - a) / 64} {(d - b) / 48}\n" for i, a, b, c, d in boxes]
            (root / "boxed" / part / "labels" / f"{seed}.txt").write_text("".join(rows))
    (root / "masked" / "classes.txt").write_text("ground\nred\nblue\n")
    (root / "boxed" / "classes.txt").write_text("red\nblue\n")
    return root


@pytest.fixture(scope="session")
def sets(tmp_path_factory):
    """The folders `masked` and `boxed`, with validation images that training does not see."""
    return write_sets(tmp_path_factory.mktemp("sets"), {"train": range(12), "val": range(12, 16)})


@pytest.fixture(scope="session")
def handful(tmp_path_factory):
    """Four images with boxes, validated on themselves."""
    return write_sets(tmp_path_factory.mktemp("handful"), {"train": range(4), "val": range(4)}) / "boxed"


def figures_of(data, model, output, size):
    options = ["--epochs", 30, "--size", size, "--json"]
    [figures] = json_lines(cli("train", data, "--model", model, "--output", output, *options))
    return figures


@pytest.fixture(scope="session")
def segmenter(sets, encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmenter")
    return folder, figures_of(sets / "masked", encoders / "vit", folder, "native")


@pytest.fixture(scope="session")
def detector(sets, encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    return folder, figures_of(sets / "boxed", encoders / "swin", folder, "64x96")


@pytest.fixture(scope="session")
def board():
    """A function that pastes scenes into a square grid, and returns the pixels, the mask and the boxes."""

    def paste(first_seed, side=4):
        scenes = [scene(first_seed + place) for place in range(side * side)]
        rows = [scenes[row * side : (row + 1) * side] for row in range(side)]
        pixels, mask = (np.vstack([np.hstack([each[part] for each in row]) for row in rows]) for part in (0, 1))
        shifts = [(0, 64 * column, 48 * row, 64 * column, 48 * row) for row, column in np.ndindex(side, side)]
        return pixels, mask, np.vstack([np.add(each[2], shift) for each, shift in zip(scenes, shifts, strict=True)])

    return paste
