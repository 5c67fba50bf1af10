"""MAE and CLIP: what pre-training is worth on Fashion-MNIST, and their speed beside transformers.

python benchmarks/pretraining.py mae FASHION      pre-train without labels, then 1,000 labels, against scratch
python benchmarks/pretraining.py clip FASHION     train on generated captions, then classify unseen images by text
python benchmarks/pretraining.py step             one MAE training step
python benchmarks/pretraining.py embed PHOTOS     files to vectors, for both

FASHION holds Fashion-MNIST's four .gz files. The first two need no network, and on a GPU no OpenVINO.
"""

import argparse
import csv
import logging
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from datasets import write_fashion
from PIL import Image

import vitrail
from vitrail.data.scan import find_images

MAE = "facebook/vit-mae-base"
CAPTIONS = (  # none of them is a prompt of `predict --labels`
    "a {} on a black background",
    "grey product shot of one {}",
    "this {} is for sale",
    "small catalogue image showing a {}",
    "{} from an online shop",
)


def mae(arguments: argparse.Namespace, work: Path) -> None:
    """Both classifiers have the same architecture, labels and epochs. The test images choose nothing."""
    unlabelled = write_fashion(arguments.fashion, work / "unlabelled", arguments.images, 500)
    labelled = write_fashion(arguments.fashion, work / "labelled", 1000, arguments.test)
    common = {"device": arguments.device, "seed": arguments.seed}
    # Only train/ is given, here and below, so the validation images are set aside from it.
    vitrail.train(unlabelled / "train", work / "mae", task="mae", scratch=True, epochs=arguments.epochs, **common)
    for name, start in (("from scratch", {"scratch": True}), ("after MAE", {"tune": "full"})):
        options = {"model": work / "mae", "epochs": arguments.tuning_epochs, **start, **common}
        report(f"1,000 labels {name}", vitrail.train(labelled / "train", work / name, **options), labelled / "val")


def clip(arguments: argparse.Namespace, work: Path) -> None:
    data = write_fashion(arguments.fashion, work / "data", arguments.images, arguments.test)
    choose = random.Random(0).choice
    with (data / "train" / "captions.csv").open("w", newline="") as file:
        rows = [
            (image.relative_to(data / "train"), choose(CAPTIONS).format(image.parent.name))
            for image in sorted((data / "train").rglob("*.png"))
        ]
        csv.writer(file).writerows([("file", "caption"), *rows])
    options = {"model": arguments.model, "epochs": arguments.epochs, "device": arguments.device, "seed": arguments.seed}
    model = vitrail.train(data / "train", work / "clip", task="clip", scratch=True, **options)
    report("classified by the classes' names", model, data / "val")


def report(name: str, model: vitrail.Model, test: Path) -> None:
    figures = model.evaluate(test)
    print(f"{name}: top-1 {figures['top1']:.2%} on {figures['images']:,} test images", flush=True)


def step(arguments: argparse.Namespace, work: Path) -> None:
    """Forward, backward and a fused AdamW step on the published weights, with the same precision for both."""
    from transformers import ViTMAEForPreTraining

    from vitrail.engines.devices import autocast

    device = arguments.device
    ours, theirs = vitrail.load(MAE, device=device).module, ViTMAEForPreTraining.from_pretrained(MAE).to(device)
    images = torch.randn(arguments.batch, 3, 224, 224, device=device)

    def stepper(module: torch.nn.Module, loss_of: Callable[[], torch.Tensor]) -> Callable[[], object]:
        optimiser = torch.optim.AdamW(module.train().parameters(), 1e-5, fused=True)

        def run() -> float:
            with autocast(device, "auto"):
                loss = loss_of()
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            return loss.item()

        return run

    runs = stepper(ours, lambda: ours.loss(images)), stepper(theirs, lambda: theirs(images).loss)
    race("MAE training step", *runs, images=arguments.batch, rounds=arguments.rounds)


def embed(arguments: argparse.Namespace, work: Path) -> None:
    """CLIP ViT-B/16 has random weights here, which cost the same as any."""
    import transformers

    files = find_images([arguments.photos])[: arguments.images]
    transformers.CLIPModel(transformers.CLIPConfig(vision_config={"patch_size": 16})).save_pretrained(work)
    transformers.CLIPImageProcessor().save_pretrained(work)

    def compare(name: str, source: str | Path, vectors: Callable, **settings: float) -> None:
        ours = vitrail.load(source, device=arguments.device)
        theirs = transformers.AutoModel.from_pretrained(source, **settings).to(arguments.device).eval()
        processor = transformers.AutoImageProcessor.from_pretrained(source)

        @torch.inference_mode()
        def peer() -> None:
            for start in range(0, len(files), arguments.batch):
                images = [Image.open(file).convert("RGB") for file in files[start : start + arguments.batch]]
                vectors(theirs, processor(images, return_tensors="pt").pixel_values.to(arguments.device)).cpu()

        race(f"{name} embed", lambda: ours.embed(files), peer, images=len(files), rounds=arguments.rounds)
        fast = ours.optimize(arguments.photos)
        print(f"{name} optimised: {fast.report['levers']}, points of cosine lost: {fast.report['drop']}")
        race(f"{name} embed, optimised", lambda: fast.embed(files), peer, images=len(files), rounds=arguments.rounds)

    compare("MAE", MAE, lambda model, pixels: model(pixels).last_hidden_state[:, 0], mask_ratio=0.0)
    compare("CLIP", work, lambda model, pixels: model.get_image_features(pixels).pooler_output)


def race(name: str, ours: Callable[[], object], theirs: Callable[[], object], images: int, rounds: int) -> None:
    """The two take turns. The first round only warms them up."""

    def seconds(run: Callable[[], object]) -> float:
        started = time.perf_counter()
        run()
        return time.perf_counter() - started

    times = [(seconds(ours), seconds(theirs)) for _ in range(1 + rounds)][1:]
    our_rate, their_rate = (images / statistics.median(column) for column in zip(*times, strict=True))
    print(
        f"{name}: vitrail {our_rate:.2f}, transformers {their_rate:.2f} images a second: {our_rate / their_rate:.2f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    rows = parser.add_subparsers(required=True)
    for row, folder, defaults in (
        (mae, "fashion", {"images": 20_000, "epochs": 30, "tuning_epochs": 20, "test": 10_000, "seed": 0}),
        (clip, "fashion", {"images": 20_000, "epochs": 3, "test": 10_000, "seed": 0}),
        (step, None, {"batch": 2, "rounds": 3}),
        (embed, "photos", {"images": 8, "batch": 8, "rounds": 2}),
    ):
        command = rows.add_parser(row.__name__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        command.set_defaults(row=row)
        command.add_argument("--device", default="cpu", help="cpu or cuda")
        if folder:
            command.add_argument(folder, type=Path)
        if row is clip:
            command.add_argument("--model", help="another image tower than the default")
        for name, value in defaults.items():
            command.add_argument(f"--{name.replace('_', '-')}", type=int, default=value, help="a number")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("vitrail").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as work:
        os.environ["VITRAIL_CACHE"] = work  # graphs of throwaway models stay out of the user's cache
        arguments.row(arguments, Path(work))


if __name__ == "__main__":
    main()
