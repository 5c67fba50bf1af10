"""Several backbones, trained with the same budget on the same data."""

import logging
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

from vitrail.checkpoints import describe, open_checkpoint
from vitrail.data.channels import learn_pixels, with_learnt
from vitrail.data.copies import find_copies
from vitrail.data.dataset import Sample
from vitrail.errors import UsageError, VitrailError
from vitrail.inference.runner import Runner
from vitrail.outputs import claim, claim_model
from vitrail.ranks import Ranks
from vitrail.results.classification import Classification
from vitrail.results.figures import figure
from vitrail.results.intervals import wilson_interval
from vitrail.spec import Preprocess
from vitrail.training.folder import PICTURES, RunFolder
from vitrail.training.holdout import Holdout
from vitrail.training.options import Options
from vitrail.training.run import on_first, read_for_training, seen_by, train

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
    options = options if options.epochs else replace(options, minutes=options.minutes or _MINUTES)
    folders = [output / f"{number}-{_plain(Path(name).name)}" for number, name in enumerate(models, 1)]
    if replaced := {Path(name).resolve() for name in models} & {folder.resolve() for folder in folders}:
        raise UsageError(f"{min(replaced)} is a model to compare and would be replaced: choose another --output")
    ranks = Ranks.join()
    with ExitStack() as claims:
        on_first(ranks, lambda: _claim(claims, output, folders, options))
        holdout = _hold_out(data, models, options)
        for number, (name, folder) in enumerate(zip(models, folders, strict=True), 1):
            log.info("Training %s, %d of %d.", name, number, len(models))
            train(holdout, folder, replace(options, model=name), device=device, precision=precision)

        # A run may find more near copies than the split knew of, so the models' own records decide.
        trained = [open_checkpoint(folder.absolute()) for folder in folders]
        roles = seen_by(trained, holdout.given).roles_of_files(holdout.copies.groups)
        samples = [sample for sample in holdout.dataset.val if roles[sample.path].is_unseen]
        if not samples:
            raise VitrailError("no image is unseen by all the models, so they cannot be compared: add more pictures")
        rows = []
        rights = []
        for name, folder, checkpoint in zip(models, folders, trained, strict=True):
            row, right = _measure(Runner(checkpoint, device, precision), samples, holdout.copies.groups)
            rows.append({"model": name, **row, "folder": str(folder)})
            rights.append(right)
        on_first(ranks, lambda: _draw(rows, output / "comparison.png"))
    return {"models": rows, "verdict": verdict(rows, rights), **holdout.provenance(roles, samples)}


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", name)


def _claim(claims: ExitStack, output: Path, folders: Sequence[Path], options: Options) -> None:
    claims.enter_context(claim([output / "comparison.png"], [output]))
    for folder in folders:
        claims.enter_context(claim_model(folder, PICTURES))
        RunFolder(folder).begin(options, data="", resume=False)


def _hold_out(data: Path, models: Sequence[str], options: Options) -> Holdout:
    """One split for all the models, on whose validation images none of them has been trained."""
    dataset = read_for_training(data, options)
    if dataset.task != "classify":
        raise VitrailError("compare needs class labels: one folder a class, or a labels.csv")
    # Every model is opened first: a download must not count against a time limit, and a wrong name must fail early.
    starts = [open_checkpoint(options.teacher)] if options.teacher else []
    for name in models:
        if options.scratch:
            describe(name)
        else:
            starts.append(open_checkpoint(name))
    preprocess = with_learnt(Preprocess(), learn_pixels(sample.path for sample in dataset.train))
    copies = find_copies((*dataset.train, *dataset.val), preprocess)
    holdout = Holdout.of(dataset, copies, seen_by(starts, dataset), options.seed)
    if not holdout.dataset.val:
        raise VitrailError(f"there is nothing to compare the models on, because {holdout.why_none_is_held_out()}")
    return holdout


def verdict(rows: Sequence[dict[str, Any]], rights: Sequence[np.ndarray]) -> str:
    """Models are told apart by the images that only one of a pair gets right: McNemar's exact test, at 5%."""
    best = max(range(len(rows)), key=lambda index: rows[index]["top1"])

    def is_worse(right: np.ndarray) -> bool:
        lost = int((rights[best] & ~right).sum())
        won = int((right & ~rights[best]).sum())
        return lost > won and binomtest(won, lost + won).pvalue < 0.05

    tied = [row for row, right in zip(rows, rights, strict=True) if not is_worse(right)]
    if len(tied) == 1:
        return f"Take {tied[0]['model']}: it is more accurate than each of the others."
    fastest = max(tied, key=lambda row: row["images_per_second"])
    names = ", ".join(row["model"] for row in tied[:-1]) + f" and {tied[-1]['model']}"
    return f"These {len(rights[0])} images cannot tell {names} apart. Of them, {fastest['model']} is the fastest."


def _measure(
    runner: Runner, samples: Sequence[Sample], groups: Mapping[Path, int]
) -> tuple[dict[str, Any], np.ndarray]:
    """A model's row, and whether it is right on each picture. Of a group of copies, the first one counts for that."""
    answers = zip(samples, runner.predict([sample.path for sample in samples]), strict=True)
    readable = [(sample, result) for sample, result in answers if isinstance(result, Classification)]
    right = np.array([result.index in sample.classes for sample, result in readable])
    pictures = np.array([groups[sample.path] for sample, _ in readable])
    start = time.perf_counter()
    list(runner.predict([sample.path for sample in islice(cycle(samples), _IMAGES_TIMED)]))
    speed = _IMAGES_TIMED / (time.perf_counter() - start)
    parameters = sum(parameter.numel() for parameter in runner.checkpoint.module().parameters())
    row = {"images": len(right), "top1": float(right.mean()), "interval": wilson_interval(right.mean(), pictures)}
    row |= {"images_per_second": round(speed, 1), "parameters": parameters}
    return row, right[np.unique(pictures, return_index=True)[1]]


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
