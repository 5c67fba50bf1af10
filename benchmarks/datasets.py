"""Data sets that are far from everyday photos, written as train/ and val/ class folders."""

import gzip
from pathlib import Path

import numpy as np
from PIL import Image

FASHION = ("t-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot")


def write_fashion(source: Path, folder: Path, train: int, val: int) -> Path:
    """The first `train` and `val` images of Fashion-MNIST (Zalando Research), from its four .gz files in `source`."""
    for part, prefix, count in (("train", "train", train), ("val", "t10k", val)):
        images = gzip.decompress((source / f"{prefix}-images-idx3-ubyte.gz").read_bytes())
        labels = gzip.decompress((source / f"{prefix}-labels-idx1-ubyte.gz").read_bytes())[8:]
        for index, pixels in enumerate(np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28)[:count]):
            _write(pixels, folder / part / FASHION[labels[index]] / f"{index:05}.png")
    return folder


def write_textures(folder: Path, train: int, val: int, side: int = 160) -> Path:
    """Grey clouds under a faint grain, whose direction and period are the class."""
    random = np.random.default_rng(0)
    rows, columns = np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side), indexing="ij")
    kinds = [(angle, period) for angle in (20, 45, 70, 125, 150) for period in (5.0, 6.5)]

    def noise(spectrum: np.ndarray) -> np.ndarray:
        field = np.fft.ifft2(np.fft.fft2(random.normal(size=(side, side))) * spectrum).real
        return (field - field.mean()) / field.std()

    for index in range(train + val):
        angle, period = kinds[index % len(kinds)]
        turn, frequency = np.radians(angle + random.normal(0, 4)), random.normal(1, 0.04) / period
        grain = noise(
            np.exp(-((rows - frequency * np.sin(turn)) ** 2 + (columns - frequency * np.cos(turn)) ** 2) / 2e-3)
        )
        clouds = noise(1 / (np.hypot(rows, columns) + 0.01))
        pixels = random.uniform(90, 160) + 28 * clouds + random.uniform(5, 12) * grain
        name = f"{angle} degrees, period {period}"
        _write(
            pixels.clip(0, 255).astype(np.uint8), folder / ("train" if index < train else "val") / name / f"{index}.png"
        )
    return folder


def _write(pixels: np.ndarray, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
