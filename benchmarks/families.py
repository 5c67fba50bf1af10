"""Time one model of each newer family from files to answers, beside its publisher's code.

python benchmarks/families.py PHOTOS [FAMILY...] [--images N] [--cpu-time]

The weights are random, which cost the same as any. The publisher's code is timm's or transformers' own preprocessing
and model, in fp32, in batches of 8. vitrail runs with its defaults, so in bf16 where the processor has it. Neither
time includes loading the model.
"""

import argparse
import logging
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import timm
import torch
import transformers
from PIL import Image
from timm.models._hub import save_for_hf

import vitrail
from vitrail.data.scan import find_images

BATCH = 8

Answer = Callable[[list[Image.Image]], object]


def from_timm(name: str, folder: str) -> Answer:
    model = timm.create_model(name).eval()
    save_for_hf(model, folder, safe_serialization=True)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return lambda images: model(torch.stack([transform(image) for image in images]))


def from_transformers(model_name: str, processor_name: str, folder: str) -> Answer:
    kind = getattr(transformers, model_name)
    model = kind(kind.config_class()).eval()
    processor = getattr(transformers, processor_name)()
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return lambda images: model(**processor(images, return_tensors="pt"))


FAMILIES = {
    "siglip": partial(from_transformers, "SiglipVisionModel", "SiglipImageProcessor"),
    "dinov3": partial(from_transformers, "DINOv3ViTModel", "DINOv3ViTImageProcessor"),
    "eva02": partial(from_timm, "eva02_small_patch14_224"),
    "beit": partial(from_timm, "beit_base_patch16_224"),
    "perception": partial(from_timm, "vit_pe_core_tiny_patch16_384"),
    "swinv2": partial(from_timm, "swinv2_tiny_window8_256"),
}


@torch.inference_mode()
def publisher(answer: Answer, paths: list[Path]) -> None:
    for first in range(0, len(paths), BATCH):
        answer([Image.open(path).convert("RGB") for path in paths[first : first + BATCH]])


def rate(run: Callable[[list[Path]], object], paths: list[Path], clock: Callable[[], float]) -> float:
    """Images a second, after a run that warms everything up."""
    run(paths[:2])
    start = clock()
    run(paths)
    return len(paths) / (clock() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("families", nargs="*", help=", ".join(FAMILIES))
    parser.add_argument("--images", type=int, default=128)
    parser.add_argument("--cpu-time", action="store_true", help="count CPU seconds, for a busy machine")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    transformers.logging.disable_progress_bar()
    paths = find_images([options.photos])[: options.images]
    clock = time.process_time if options.cpu_time else time.perf_counter
    print(f"{'images a second':16}{'publisher':>10}{'vitrail':>10}{'speed-up':>10}")
    for family in options.families or FAMILIES:
        with tempfile.TemporaryDirectory() as folder:
            theirs = rate(partial(publisher, FAMILIES[family](folder)), paths, clock)
            model = vitrail.load(folder, device="cpu")
            ours = rate(model.predict if model.spec.head else model.embed, paths, clock)
        print(f"{family:16}{theirs:10.2f}{ours:10.2f}{ours / theirs:9.2f}x", flush=True)


if __name__ == "__main__":
    main()
