"""Accuracy on generated pictures of six channels, whose class shows only in channels 4 to 6.

python benchmarks/channels.py FOLDER [--decoys] [--model M]

The class is a shape. Channels 1 to 3 hold a smooth background and noise, and with --decoys a random shape too.
"""

import argparse
import logging
import time
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage

import vitrail

SHAPES = ("disc", "cross", "ring")
SIDE = 64
COUNTS = {"train": 50, "val": 30}  # of each class


def shape(name, random):
    radius = random.uniform(10, 18)
    rows, columns = np.indices((SIDE, SIDE)) - random.uniform(radius, SIDE - radius, (2, 1, 1))
    distance = np.hypot(rows, columns) / radius
    if name == "cross":
        return (distance < 1) & (np.minimum(abs(rows), abs(columns)) < radius / 4)
    return (distance < 1) & (distance > (0.6 if name == "ring" else -1))


def picture(name, decoys, random):
    levels = ndimage.zoom(random.uniform(0, 0.4, (4, 4, 6)), (SIDE / 4, SIDE / 4, 1), order=1)
    levels += random.uniform(0, 0.15, levels.shape)
    levels[shape(name, random), 3:] += random.uniform(0.2, 0.45, 3)
    if decoys:
        levels[shape(random.choice(SHAPES), random), :3] += random.uniform(0.2, 0.45, 3)
    return (levels * [4000, 4000, 4000, 60000, 9000, 900]).astype(np.uint16)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--decoys", action="store_true")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("vitrail").setLevel(logging.INFO)

    data = arguments.folder / "data"
    random = np.random.default_rng(0)
    for part, count in COUNTS.items():
        for name in SHAPES:
            (data / part / name).mkdir(parents=True, exist_ok=True)
            for number in range(count):
                values = picture(name, arguments.decoys, random)
                path = data / part / name / f"{number}.tif"
                tifffile.imwrite(path, values, photometric="minisblack", planarconfig="contig")
    model = vitrail.train(data, arguments.folder / "model", model=arguments.model)
    seconds = time.process_time()
    figures = model.evaluate(data)
    print(f"top-1 {figures['top1']:.1%} on {figures['images']} images, after {seconds:.0f} CPU seconds")


if __name__ == "__main__":
    main()
