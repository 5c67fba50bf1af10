"""Segmentation and detection: DETR against transformers, the training targets, and Swin's growth with the pixels.

python benchmarks/dense.py detr DATA [--optimised FOLDER]
python benchmarks/dense.py train DATA OUTPUT [--sets camvid bccd objects] [--model swin_tiny]
python benchmarks/dense.py scale SET MODEL
python benchmarks/dense.py swin
python benchmarks/dense.py generate FOLDER

DATA holds camvid, bccd and coco-val50. SET is a data set whose validation images have one size, and MODEL a
segmenter or a detector that was trained on it. Each result is one line of JSON.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import resource
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

DETR = "facebook/detr-resnet-50"
MINUTES = {"camvid": 20, "bccd": 20, "objects": 10}
SHAPES = ("ellipse", "box", "triangle", "star")


def report(**figures):
    print(json.dumps(figures), flush=True)


def generate(folder, train=150, val=50):
    """One to three large, textured shapes on a cluttered ground, in YOLO's layout. Colour says nothing of the class."""
    random, (width, height) = np.random.default_rng(0), (640, 480)

    def texture(cells):
        noise = random.integers(40, 216, 3) + random.normal(0, 28, (cells, cells, 3))
        return Image.fromarray(noise.clip(0, 255).astype(np.uint8)).resize((width, height), Image.Resampling.BICUBIC)

    def outline(shape):
        corners = {"ellipse": 64, "box": 4, "triangle": 3, "star": 10}[shape]
        angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + random.uniform(0, 2 * np.pi)
        radii = np.resize([1, 0.5 if shape == "star" else 1], corners) * random.uniform(80, 190)
        points = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] * random.uniform(0.8, 1.2, 2)
        return points + random.uniform(-points.min(0), [width, height] - points.max(0))

    for part, count in {"train": train, "val": val}.items():
        for kind in ("images", "labels"):
            (folder / part / kind).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            image, boxes, rows = texture(12), [], []
            for ends in random.uniform(0, [width, height] * 2, (12, 4)):
                ImageDraw.Draw(image).line(tuple(ends), tuple(random.integers(0, 256, 3)), int(random.integers(1, 5)))
            for index in random.integers(len(SHAPES), size=random.integers(1, 5)):
                points = outline(SHAPES[index])
                start, end = points.min(0), points.max(0)
                hidden = (
                    (np.minimum(end, far) - np.maximum(start, near)).clip(0).prod() / (far - near).prod()
                    for near, far in boxes
                )
                if len(boxes) < 3 and max(hidden, default=0) < 0.3:
                    mask = Image.new("L", image.size)
                    ImageDraw.Draw(mask).polygon(points.ravel().tolist(), 255)
                    image.paste(texture(40), mask=mask.filter(ImageFilter.GaussianBlur(1)))
                    boxes.append((start, end))
                    fractions = np.concatenate([(start + end) / 2, end - start]) / ([width, height] * 2)
                    rows.append(f"{index} " + " ".join(f"{value:.5f}" for value in fractions) + "\n")
            image.save(folder / part / "images" / f"{number:03}.jpg", quality=85)
            (folder / part / "labels" / f"{number:03}.txt").write_text("".join(rows))
    (folder / "classes.txt").write_text("\n".join(SHAPES) + "\n")


def train(data, output, sets, model):
    """The real command with default settings, timed from outside, then a separate evaluation of what it saved."""
    vitrail = [sys.executable, "-m", "vitrail"]
    for name in sets:
        folder, run = data / name, output / f"{name}-{Path(model or 'default').name}"
        if name == "objects":
            generate(folder := output / name)
        start = time.perf_counter()
        options = ["--output", run, "--minutes", str(MINUTES[name]), *(["--model", model] if model else [])]
        subprocess.run([*vitrail, "train", folder, *options], check=True, stdout=sys.stderr)
        minutes = (time.perf_counter() - start) / 60
        printed = subprocess.check_output([*vitrail, "evaluate", folder, "--model", run, "--json"])
        report(set=name, model=model or "default", minutes=round(minutes, 2), **json.loads(printed))


def detr(data, count, optimised):
    """Files to boxes, warm, for both. The peer runs one image at a time, which spares it padding and is its fastest."""
    import torch
    from transformers import AutoImageProcessor, DetrForObjectDetection

    import vitrail
    from vitrail.data.decode import open_image
    from vitrail.engines.cpu import has_bf16

    folder = data / "coco-val50"
    images = json.loads((folder / "annotations.json").read_text())["images"][:count]
    paths = [folder / image["file_name"] for image in images]
    processor, peer = AutoImageProcessor.from_pretrained(DETR), DetrForObjectDetection.from_pretrained(DETR).eval()
    model = vitrail.load(DETR, device="cpu")

    with torch.no_grad():
        pixels = processor(Image.open(paths[0]).convert("RGB"), return_tensors="pt")["pixel_values"]
        wanted, (logits, boxes) = peer(pixels), vitrail.load(DETR, device="cpu").module(pixels)
    report(logits=(logits - wanted.logits).abs().max().item(), boxes=(boxes - wanted.pred_boxes).abs().max().item())

    @torch.inference_mode()
    def theirs(files, bf16=False, srgb=False):
        for path in files:
            image = open_image(path).image if srgb else Image.open(path).convert("RGB")
            pixels = processor(image, return_tensors="pt")["pixel_values"].contiguous(memory_format=torch.channels_last)
            with torch.autocast("cpu", enabled=bf16):
                outputs = peer(pixels)
            [found] = processor.post_process_object_detection(outputs, 0.0, [image.size[::-1]])
            corners = found["boxes"].float().numpy().clip(0, image.size * 2)
            yield corners, found["scores"].float().numpy(), found["labels"].numpy()

    def ours(files, model=model):
        return ((found.boxes, found.scores, found.indices) for found in model.stream(files, threshold=0.0))

    peer.to(memory_format=torch.channels_last)
    runs = {"vitrail": ours, "transformers fp32": theirs}
    # vitrail applies a picture's colour profile and transformers does not, so this row is the one whose mAP must agree.
    runs["transformers fp32, pictures in sRGB"] = lambda files: theirs(files, srgb=True)
    if optimised:
        runs["vitrail, optimised"] = partial(ours, model=vitrail.load(optimised, device="cpu"))
    if has_bf16():
        runs["transformers bf16"] = lambda files: theirs(files, bf16=True)
    for name, run in runs.items():
        list(run(paths[:2]))
        start = time.perf_counter()
        answers = list(run(paths))
        speed = len(paths) / (time.perf_counter() - start)
        report(library=name, images_a_second=round(speed, 3), map=coco_map(folder, images, answers))


def coco_map(folder, images, answers):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    found = [
        {"image_id": image["id"], "category_id": int(index), "bbox": [x0, y0, x1 - x0, y1 - y0], "score": float(score)}
        for image, (boxes, scores, indices) in zip(images, answers, strict=True)
        for (x0, y0, x1, y1), score, index in zip(boxes.tolist(), scores, indices, strict=True)
    ]
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO(folder / "annotations.json")
        evaluation = COCOeval(truth, truth.loadRes(found), "bbox")
        evaluation.params.imgIds = [image["id"] for image in images]
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return round(float(evaluation.stats[0]), 4)


def swin_pass(side):
    """Seconds and added peak megabytes of Swin-T's four maps, in a process of its own."""
    import torch

    from vitrail.nn import Swin

    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

    swin, seconds = Swin().eval(), []
    with torch.inference_mode():
        swin.maps(torch.randn(1, 3, 32, 32))
        before, images = peak(), torch.randn(1, 3, side, side)
        for _ in range(3):
            start = time.perf_counter()
            swin.maps(images)
            seconds.append(time.perf_counter() - start)
    return min(seconds), peak() - before


def swin_predict(side):
    """Seconds of a warm prediction at that size, on the engine."""
    import vitrail

    model, seconds = vitrail.load("swin_tiny", size=side, device="cpu"), []
    for _ in range(3):
        start = time.perf_counter()
        model.predict(np.zeros((side, side, 3), np.uint8))
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def swin(sides):
    for side in sides:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, megabytes = pool.submit(swin_pass, side).result()
            predicting = pool.submit(swin_predict, side).result()
        figures = {"predict_seconds": predicting, "seconds": seconds, "megabytes": megabytes}
        figures |= {f"{name}_a_megapixel": value / (side**2 / 1e6) for name, value in figures.items()}
        report(side=side, **{name: round(value, 2) for name, value in figures.items()})


def pasted(group, side, factor):
    """Pairs of an image and its mask or boxes, pasted into a square grid and resized by `factor`."""
    from vitrail.data.dataset import Boxes

    def grid(arrays, resample):
        rows = [np.hstack(arrays[start : start + side]) for start in range(0, len(arrays), side)]
        board = Image.fromarray(np.vstack(rows))
        return board.resize((round(board.width * factor), round(board.height * factor)), resample)

    images, truths = zip(*group, strict=True)
    board = grid(images, Image.Resampling.BICUBIC)
    if not isinstance(truths[0], Boxes):
        return board, np.asarray(grid(truths, Image.Resampling.NEAREST))
    height, width, _ = images[0].shape
    shifts = [np.tile([column * width, row * height], 2) for row, column in np.ndindex(side, side)]
    xyxy = factor * np.vstack([boxes.xyxy + shift for boxes, shift in zip(truths, shifts, strict=True)])
    others = [np.concatenate([getattr(boxes, name) for boxes in truths]) for name in ("classes", "crowd", "area")]
    return board, Boxes(xyxy, *others)


def scale(data, model):
    """The validation images singly, at other resolutions, and pasted 16 to a board."""
    import vitrail
    from vitrail.data.decode import open_image
    from vitrail.data.read import read_dataset
    from vitrail.results.overlap import mask_figures
    from vitrail.results.precision import box_figures

    model = vitrail.load(model)
    dataset = read_dataset(data).relabelled(model.labels)
    has_masks = dataset.task == "segment"
    pairs = [
        (np.asarray(open_image(sample.path).image), dataset.read_mask(sample) if has_masks else sample.boxes)
        for sample in dataset.val[: len(dataset.val) // 16 * 16]
    ]

    def answers(side, factor, readings):
        for start in range(0, len(pairs), side * side):
            board, truth = pasted(pairs[start : start + side * side], side, factor)
            result = model.predict(board, threshold=None if has_masks else 0.01)
            readings[result.read_as] += 1
            yield truth, result.mask if has_masks else result

    for side, factor in [(1, 1), (1, 0.5), (1, 4), (1, 8), (4, 1)]:
        readings = Counter()
        figures = (mask_figures if has_masks else box_figures)(answers(side, factor, readings), model.labels)
        scores = {name: round(figures[name], 3) for name in ("miou", "map", "map50") if name in figures}
        report(pasted=side * side, resolution=factor, read_as=readings, **scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)

    def command(function, *folders):
        sub = commands.add_parser(function.__name__)
        sub.set_defaults(function=function)
        for name in folders:
            sub.add_argument(name, type=Path)
        return sub

    command(generate, "folder")
    command(scale, "data", "model")
    detecting = command(detr, "data")
    detecting.add_argument("--count", type=int, default=50)
    detecting.add_argument("--optimised", type=Path, help="the folder that `vitrail optimize` made of this DETR")
    command(swin).add_argument("--sides", type=int, nargs="+", default=[512, 1024, 2048])
    training = command(train, "data", "output")
    training.add_argument("--sets", nargs="+", choices=MINUTES, default=list(MINUTES))
    training.add_argument("--model")
    arguments = vars(parser.parse_args())
    arguments.pop("function")(**arguments)


if __name__ == "__main__":
    main()
