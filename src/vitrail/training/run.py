"""`train` from start to end: read the data, choose the task, fit it, write the folder."""

import hashlib
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from vitrail.data.dataset import Dataset
from vitrail.data.read import read_dataset
from vitrail.data.split import split
from vitrail.engines.devices import check_precision, choose_device
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.planning import check_fits
from vitrail.ranks import Ranks
from vitrail.training.card import draw_curves, model_card
from vitrail.training.folder import RunFolder
from vitrail.training.job import Job
from vitrail.training.loop import Loop, State
from vitrail.training.options import Options
from vitrail.training.task import Task

log = logging.getLogger(__name__)

_TASK_OF_LAYOUT = {"match": "contrast", "unlabelled": "reconstruct"}
_LAYOUT_OF_OPTION = {"clip": "match", "mae": "unlabelled"}


def train(
    data: Path,
    output: Path,
    options: Options,
    resume: bool = False,
    device: str = "auto",
    precision: str = "auto",
    started: float | None = None,
) -> dict[str, Any]:
    """Returns the validation figures. `started` is when the clock of `options.minutes` began, by `time.time`."""
    started, device, precision = started or time.time(), choose_device(device), check_precision(precision)
    ranks, folder = Ranks.join(), RunFolder(output)
    options = folder.recall(options) if resume else options
    dataset = read_for_training(data, options)
    _on_first(ranks, lambda: folder.begin(options, _digest(dataset), resume))
    if figures := folder.figures():
        log.info("The run in %s has already finished.", output)
        return figures

    saved = folder.read_state() if resume else None
    job = Job(with_validation(dataset, options.seed), options, device, precision, ranks, started)
    job.decisions = saved["decisions"] if saved else {}
    torch.manual_seed(options.seed)
    try:
        task = import_module(f"vitrail.training.tasks.{_TASK_OF_LAYOUT.get(dataset.task, dataset.task)}").create(job)
        _check_memory(task)
        state = Loop(task, folder, saved).fit()
    except torch.OutOfMemoryError as error:
        raise VitrailError(f"{device} ran out of memory: choose a smaller --size or --model") from error
    unreadable = sorted({message for messages in ranks.gather(list(job.unreadable)) for message in messages})
    for message in unreadable:
        log.warning("Left out: %s", message)
    figures = {name: value for name, value in state.best_figures.items() if not name.startswith("_")}
    figures["unreadable"] = unreadable + figures.get("unreadable", [])
    _on_first(ranks, lambda: _write(task, state, figures, folder))
    return figures


def _check_memory(task: Task) -> None:
    job, backbones = task.job, (part for part in task.modules() if isinstance(part, Backbone))
    backbone_learns = any(parameter.requires_grad for part in backbones for parameter in part.blocks.parameters())
    if backbone_learns and not task.finished and (size := task.spec.preprocess.fixed_size):
        in_pieces = job.device.startswith("cuda") and job.ranks.count == 1  # the loop cuts up a batch that does not fit
        batch = 1 if in_pieces else task.recipe.batch // job.ranks.count
        check_fits(task.spec, size, training=True, batch=batch, device=job.device)


def _write(task: Task, state: State, figures: dict[str, Any], folder: RunFolder) -> None:
    task.checkpoint().save(folder.path)
    folder.remove_pictures()
    draw_curves(state.history, task.metric, folder.path / "curves.png")
    with torch.no_grad():
        task.illustrate(folder.path, state.best_figures)
    folder.write_text("README.md", model_card(task, figures, state.history[-1], folder.pictures()))
    folder.finish(figures)


def read_for_training(data: Path, options: Options) -> Dataset:
    dataset = read_dataset(data, _LAYOUT_OF_OPTION.get(options.task or ""))
    if dataset.task == "unlabelled" and not options.task:
        raise VitrailError(f"{data} has no labels: sort it into one folder a class, or pre-train with --task mae")
    return dataset


def with_validation(dataset: Dataset, seed: int) -> Dataset:
    dataset = split(dataset, seed)
    if not dataset.val:
        log.warning("There are too few images to hold any out, so the figures are measured on the training images.")
        return replace(dataset, val=dataset.train)
    return dataset


def _digest(dataset: Dataset) -> str:
    """Tells whether a resumed run has the same images and classes, wherever their folder has moved."""
    samples = [(sample.path.name, sample.classes, sample.caption) for sample in (*dataset.train, *dataset.val)]
    return hashlib.sha256(ascii((dataset.labels, samples)).encode()).hexdigest()


def _on_first(ranks: Ranks, write: Callable[[], object]) -> None:
    """Let the first rank write while the others wait. If it fails, all stop."""
    failure = None
    try:
        if ranks.first:
            write()
    except (VitrailError, OSError) as error:
        failure = error
    if failure := ranks.gather(failure)[0]:
        raise failure
