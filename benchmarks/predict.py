"""Prediction on a CPU beside the peers: throughput, agreement, a new process, memory, and odd inputs.

python benchmarks/predict.py DATA [throughput agreement start memory inputs]
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import peers
import torch
from PIL import Image

import vitrail
from vitrail.data.scan import find_images
from vitrail.engines.cpu import has_bf16

MODELS = {
    "microsoft/swin-tiny-patch4-window7-224": (peers.TIMM_SWIN, {}, 96),
    "google/vit-base-patch16-224": ("vit_base_patch16_224", {"pretrained": False}, 48),  # timed only
}
TIMM_SCRIPT = f"""
import sys, timm, torch
from PIL import Image
model = timm.create_model({peers.TIMM_SWIN!r}, pretrained=True).eval()
transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
with torch.inference_mode():
    print(model(transform(Image.open(sys.argv[1]).convert("RGB"))[None]).softmax(1).topk(5))
"""


def throughput(data):
    photos = find_images([data / "photos"])
    for repository, (timm_name, settings, count) in MODELS.items():
        publisher, transform = peers.publishers(repository)
        timm, timm_transform = peers.timms(timm_name, **settings)
        runners = {
            "vitrail": peers.vitrail_loop(vitrail.load(repository, device="cpu")),
            "transformers, fp32": peers.torch_loop(publisher, transform),
            "timm": peers.torch_loop(timm, timm_transform, has_bf16()),
            "timm, compiled": peers.torch_loop(torch.compile(timm), timm_transform, has_bf16()),
            "OpenVINO export": peers.openvino_loop(peers.to_openvino(publisher, transform(photos[0])), transform),
        }
        results = peers.race(runners, (photos * 2)[:count])
        for name, (speed, _) in results.items():
            print(
                f"{repository} {name}: {speed:.1f} images/s; vitrail is {results['vitrail'][0] / speed:.2f}x",
                flush=True,
            )


def agreement(data):
    paths = find_images([data / "imagenet-val"])
    repository = next(iter(MODELS))
    ours = peers.vitrail_loop(vitrail.load(repository, device="cpu"))(paths)
    theirs = peers.torch_loop(*peers.publishers(repository))(paths)
    print(f"{repository}: default settings agree with the publisher's fp32 on {(ours == theirs).sum()} of {len(paths)}")


def start(data):
    photo = find_images([data / "photos"])[0]
    os.environ["HF_HUB_OFFLINE"] = "1"  # or timm would wait for the hub
    commands = {
        "vitrail predict": ["-m", "vitrail", "predict", photo],
        "a timm script": ["-c", TIMM_SCRIPT, photo],
        "vitrail --help": ["-m", "vitrail", "--help"],
    }
    with tempfile.TemporaryDirectory() as cache:
        os.environ["VITRAIL_CACHE"] = cache
        print("vitrail predict, first call: {:.1f} s, {:.0f} MB".format(*peers.measured(*commands["vitrail predict"])))
        for name, command in commands.items():
            runs = [peers.measured(*command) for _ in range(5)]
            print("{}: {:.2f} s, {:.0f} MB".format(name, *map(statistics.median, zip(*runs, strict=True))), flush=True)
        del os.environ["VITRAIL_CACHE"]


def memory(data):
    """At a small size, so that 10,000 images are soon done. What is kept for each image does not depend on it."""
    photos = find_images([data / "imagenet-val"])
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "vitrail", "predict", folder, "--model", "resnet18", "--size", "32", "--json"]
        for count in (2, 1000, 10_000):  # the first fills the cache
            for made in range(len(os.listdir(folder)), count):  # noqa: PTH208
                Path(folder, f"{made}.jpg").symlink_to(photos[made % len(photos)].resolve())
            print("{} images: {:.1f} s, {:.0f} MB".format(count, *peers.measured(*command)), flush=True)


def inputs(data):
    """Large photos, and one image a call, with Swin-T."""
    photos, model = find_images([data / "photos"]), vitrail.load(device="cpu")
    timm, transform = peers.timms(peers.TIMM_SWIN)
    ours, theirs = peers.vitrail_loop(model), peers.torch_loop(timm, transform, has_bf16())

    def singly(run):
        return lambda paths: [run([path])[0] for path in paths]

    with tempfile.TemporaryDirectory() as folder:
        large = [Path(folder, f"{index}.jpg") for index in range(18)]
        for photo, path in zip(photos, large, strict=False):
            Image.open(photo).convert("RGB").resize((4032, 3024)).save(path, quality=90)
        for name, runners, paths in [
            ("12-megapixel photos", {"vitrail": ours, "timm": theirs}, large),
            ("one image a call", {"vitrail": singly(ours), "timm": singly(theirs)}, photos),
        ]:
            print(name, {who: round(speed, 1) for who, (speed, _) in peers.race(runners, paths).items()}, flush=True)
        for index in range(100_000):
            (parent := Path(folder, "many", str(index // 1000))).mkdir(parents=True, exist_ok=True)
            (parent / f"{index}.jpg").touch()
        for name, scan in {
            "vitrail": lambda root: find_images([root]),
            "sorted rglob": lambda root: sorted(root.rglob("*.jpg")),
        }.items():
            began = time.perf_counter()
            print(f"{name} finds {len(scan(Path(folder, 'many')))} files in {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    rows = {row.__name__: row for row in (throughput, agreement, start, memory, inputs)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder that holds photos/ and imagenet-val/")
    parser.add_argument("rows", nargs="*", default=list(rows))
    options = parser.parse_args()
    print(peers.machine(), flush=True)
    for row in options.rows:
        rows[row](options.data)
