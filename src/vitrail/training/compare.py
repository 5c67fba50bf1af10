"""Several backbones, trained with the same budget on the same data."""

import logging
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

from vitrail.checkpoints import describe, open_checkpoint
from vitrail.data.dataset import Sample
from vitrail.errors import UsageError, VitrailError
from vitrail.inference.runner import Runner
from vitrail.results.classification import Classification
from vitrail.results.figures import check_replaceable, figure
from vitrail.training.options import Options
from vitrail.training.run import read_for_training, train, with_validation

log = logging.getLogger(__name__)

PRETRAINED = ("dinov2_small", "swin_tiny", "resnet50")
UNTRAINED = ("vit_micro", "swin_micro", "resnet_micro")
_MINUTES = 3.0
_IMAGES_TIMED = 64


def compare(
    data: Path, output: Path, models: Sequence[str] | None, options: Options, device: str, precision: str
) -> dict[str, Any]:
    """Train each model into a folder under `output`. Returns a row for each as `models`, and a `verdict`."""
    models = list(dict.fromkeys(models or (UNTRAINED if options.scratch else PRETRAINED)))
    if len(models) < 2:
        raise UsageError("a comparison needs at least two models")
    dataset = with_validation(read_for_training(data, options), options.seed)
    if dataset.task != "classify":
        raise VitrailError("compare needs class labels: one folder a class, or a labels.csv")
    check_replaceable(output / "comparison.png")
    for name in models:  # a download must not eat into a budget, nor a wrong name come to light late
        (describe if options.scratch else open_checkpoint)(name)
    options = options if options.epochs else replace(options, minutes=options.minutes or _MINUTES)

    rows, rights = [], []
    for number, name in enumerate(models, 1):
        log.info("Training %s, %d of %d.", name, number, len(models))
        folder = output / f"{number}-{re.sub(r'[^A-Za-z0-9_.-]+', '-', Path(name).name)}"
        train(data, folder, replace(options, model=name), device=device, precision=precision)
        row, right = _measure(Runner(open_checkpoint(str(folder.absolute())), device, precision), dataset.val)
        rows.append({"model": name, **row, "folder": str(folder)})
        rights.append(right)
    _draw(rows, output / "comparison.png")
    return {"models": rows, "verdict": verdict(rows, rights)}


def verdict(rows: Sequence[dict[str, Any]], rights: Sequence[np.ndarray]) -> str:
    """Models are told apart by the images that only one of a pair gets right: McNemar's exact test, at 5%."""
    best = max(range(len(rows)), key=lambda index: rows[index]["top1"])

    def is_worse(right: np.ndarray) -> bool:
        lost, won = int((rights[best] & ~right).sum()), int((right & ~rights[best]).sum())
        return lost > won and binomtest(won, lost + won).pvalue < 0.05

    level = [row for row, right in zip(rows, rights, strict=True) if not is_worse(right)]
    if len(level) == 1:
        return f"Take {level[0]['model']}: it is more accurate than each of the others."
    fastest = max(level, key=lambda row: row["images_per_second"])
    names = ", ".join(row["model"] for row in level[:-1]) + f" and {level[-1]['model']}"
    return f"These {len(rights[0])} images cannot tell {names} apart. Of them, {fastest['model']} is the fastest."


def _measure(runner: Runner, samples: Sequence[Sample]) -> tuple[dict[str, Any], np.ndarray]:
    answers = zip(samples, runner.predict([sample.path for sample in samples]), strict=True)
    right = np.array([result.index in s.classes for s, result in answers if isinstance(result, Classification)])
    start = time.perf_counter()
    list(runner.predict([sample.path for sample in islice(cycle(samples), _IMAGES_TIMED)]))
    speed = _IMAGES_TIMED / (time.perf_counter() - start)
    parameters = sum(parameter.numel() for parameter in runner.checkpoint.module().parameters())
    interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    row = {"images": len(right), "top1": float(right.mean()), "interval": tuple(map(float, interval))}
    return row | {"images_per_second": round(speed, 1), "parameters": parameters}, right


def _draw(rows: Sequence[dict[str, Any]], path: Path) -> None:
    with figure(path, 6, 4) as drawing:
        axes = drawing.subplots()
        for row in rows:
            reach = 100 * np.abs(np.subtract(row["interval"], row["top1"]))[:, None]
            label = f"{row['model']} ({row['parameters'] / 1e6:.1f} M parameters)"
            axes.errorbar(row["images_per_second"], 100 * row["top1"], reach, fmt="o", capsize=4, label=label)
        axes.set(xlabel="images a second", ylabel="top-1 accuracy, % (with its 95% interval)")
        axes.set_xlim(0, 1.1 * max(row["images_per_second"] for row in rows))
        axes.legend(frameon=False)
