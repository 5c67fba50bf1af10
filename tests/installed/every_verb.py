"""Runs each verb and each task once on tiny inputs, with nothing but what a plain install brings.

`make test-install` runs it with the Python of a fresh environment. It uses a temporary folder and no network.
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

import vitrail
from vitrail import cli

COLOURS = {"red": (220, 40, 40), "blue": (40, 60, 220)}
SIDE = 32
used_verbs = set()


def write_data():
    """The same pictures of one coloured box, as classes, masks, boxes and captions."""
    random = np.random.default_rng(0)
    for folder in "classes/red classes/blue masked/images masked/masks boxed/images boxed/labels captioned".split():  # noqa: SIM905
        Path(folder).mkdir(parents=True)
    captions = ["file,caption"]
    for number in range(80):
        index = number % 2
        name = list(COLOURS)[index]
        left, top = random.integers(SIDE // 2, size=2)
        mask = np.zeros((SIDE, SIDE), np.uint8)
        mask[top : top + SIDE // 2, left : left + SIDE // 2] = index + 1
        pixels = random.integers(0, 256, (SIDE, SIDE, 3), np.uint8)
        pixels[mask > 0] = COLOURS[name]
        for folder in (f"classes/{name}", "masked/images", "boxed/images", "captioned"):
            Image.fromarray(pixels).save(f"{folder}/{number}.png")
        Image.fromarray(mask).save(f"masked/masks/{number}.png")
        Path(f"boxed/labels/{number}.txt").write_text(f"{index} {left / SIDE + 0.25} {top / SIDE + 0.25} 0.5 0.5\n")
        captions.append(f"{number}.png,a {name} box")
    Path("masked/classes.txt").write_text("ground\nred\nblue\n")
    Path("boxed/classes.txt").write_text("red\nblue\n")
    Path("captioned/captions.csv").write_text("\n".join(captions))
    tifffile.imwrite("deep.tif", pixels.astype(np.uint16) * 257, compression="lzw")
    Image.fromarray(pixels).save("photo.jpg")


def refuse_fallback(record):
    """PyTorch takes over whenever OpenVINO fails, which would hide a missing dependency."""
    assert "PyTorch runs this model" not in record.getMessage(), record.getMessage()
    return True


def run(command):
    """Run a command in this process, which saves importing torch each time."""
    print(f"$ vitrail {command}", flush=True)
    used_verbs.add(command.split()[0])
    assert cli.run(command.split()) == 0, command


def main():
    assert Path(vitrail.__file__).is_relative_to(sys.prefix), "vitrail is not installed in this environment"
    logging.getLogger("vitrail.engines.base").addFilter(refuse_fallback)
    write_data()
    run("models")
    run("inspect --model hybrid_micro")
    run("check classes --quick")
    run("train classes --output classifier --model hybrid_micro --scratch --epochs 1")
    run("train classes --output tuned --model classifier --tune head")
    run("evaluate classes --model classifier")
    run("embed classes --model classifier --output vectors.npz")
    run("explain photo.jpg --model classifier --output heatmap.png")
    run("compare classes --models classifier,tuned --epochs 1")
    run("optimize classes --model classifier --output fast --max-drop 50 --minutes 0.5")
    for format, output in [("onnx", "model.onnx"), ("openvino", "model.xml")]:
        run(f"export --model classifier --format {format} --output {output}")
    for data, options in [("masked", ""), ("boxed", ""), ("boxed", "--detector detr")]:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            run(f"train {data} --output {folder}/model --model classifier --size {SIDE} --epochs 1 {options}")
            run(f"predict photo.jpg --model {folder}/model --draw {folder}/drawn")
    run("train classes --task mae --output mae --model vit_micro --scratch --epochs 1")
    run("predict photo.jpg --model mae")
    run("train captioned --output clip --model hybrid_micro --scratch --epochs 1")
    run("predict photo.jpg --model clip --labels red,blue")
    assert used_verbs == set(cli.VERBS), "a verb has no command here"

    command = [Path(sys.executable).with_name("vitrail"), "predict", "deep.tif", "--model", "classifier", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["predictions"][0]["label"] in COLOURS
    assert "PyTorch runs this model" not in done.stderr, done.stderr


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VITRAIL_CACHE"] = str(Path(folder, "cache"))
        os.environ["HF_HUB_OFFLINE"] = "1"
        os.chdir(folder)
        main()
