"""Time `vitrail check --quick` on generated data sets of 10,000 and 100,000 files, in several layouts.

python benchmarks/check.py SCRATCH_FOLDER [LAYOUT...]
"""

import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

SIZES = (10_000, 100_000)
REPEATS = 3
BOX = "<bndbox><xmin>4</xmin><ymin>4</ymin><xmax>20</xmax><ymax>20</ymax></bndbox>"


def encoded(pixels, kind):
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind)
    return stream.getvalue()


NOISE = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
JPEG = encoded(NOISE, "JPEG")
PNG = encoded(NOISE, "PNG")
MASK = encoded(np.pad(np.ones((16, 16), np.uint8), 8), "PNG")


def folders(count):
    for n in range(count):
        yield f"{'train' if n // 100 % 10 else 'val'}/class_{n % 100}/{n // 100}.png", PNG


def table(count):
    for n in range(count):
        yield f"train_images/photo_{n}.jpg", JPEG
    yield "train.csv", "id,label\n" + "".join(f"photo_{n},class_{n % 100}\n" for n in range(count))


def masks(count):
    for n in range(count // 2):
        yield f"images/{n}.jpg", JPEG
        yield f"masks/{n}.png", MASK


def yolo(count):
    for n in range(count // 2):
        yield f"images/train/{n}.jpg", JPEG
        yield f"labels/train/{n}.txt", "0 0.5 0.5 0.2 0.2\n"
    yield "data.yaml", "train: images/train\nnames: [bolt]\n"


def voc(count):
    for n in range(count // 2):
        yield f"JPEGImages/{n}.jpg", JPEG
        yield f"Annotations/{n}.xml", f"<annotation><object><name>bolt</name>{BOX}</object></annotation>"


def coco(count):
    for n in range(count):
        yield f"images/{n}.jpg", JPEG
    document = {
        "images": [{"id": n, "file_name": f"{n}.jpg"} for n in range(count)],
        "annotations": [{"image_id": n, "category_id": 1, "bbox": [4, 4, 16, 16]} for n in range(count)],
        "categories": [{"id": 1, "name": "bolt"}],
    }
    yield "annotations.json", json.dumps(document)


LAYOUTS = {layout.__name__: layout for layout in (folders, table, masks, yolo, voc, coco)}


def write(root, files):
    """Equal files are hard links, which saves the disk."""
    originals = {}
    for number, (name, content) in enumerate(files):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        key = content, number // 50_000  # file systems limit the links to one file
        if key in originals:
            path.hardlink_to(originals[key])
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            originals[key] = path


def seconds(root):
    """The wall time and the CPU time of the whole command."""
    before = os.times()
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "vitrail", "check", root, "--quick"], check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu


def main(scratch, *names):
    print("layout     files  wall s   CPU s")
    for name in names or LAYOUTS:
        for count in SIZES:
            root = Path(scratch, f"{name}-{count}")
            if not root.exists():
                write(root, LAYOUTS[name](count))
            wall, cpu = np.median([seconds(root) for _ in range(REPEATS)], axis=0)
            print(f"{name:8} {count:7,} {wall:7.2f} {cpu:7.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
