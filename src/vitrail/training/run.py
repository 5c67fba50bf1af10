"""`train` from start to end: read the data, hold some out, choose the task, fit it, write the folder."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.data.dataset import Dataset
from vitrail.data.pixel_range import learn_pixel_range
from vitrail.data.read import read_dataset
from vitrail.data.seen import Seen
from vitrail.engines.devices import check_precision, choose_device
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.outputs import claim_model
from vitrail.planning import check_fits
from vitrail.ranks import Ranks
from vitrail.training import migration
from vitrail.training.card import draw_curves, model_card
from vitrail.training.folder import PICTURES, RunFolder
from vitrail.training.holdout import Holdout, images_examined_in, limited_to
from vitrail.training.job import Job
from vitrail.training.loop import Loop, State
from vitrail.training.options import Options
from vitrail.training.task import Task

log = logging.getLogger(__name__)

_TASK_OF_LAYOUT = {"match": "contrast", "unlabelled": "reconstruct"}
_COPIES_SHARE = 0.2  # of a timed run, at most, for finding copies


def train(
    data: Path | Holdout,
    output: Path,
    options: Options,
    resume: bool = False,
    device: str = "auto",
    precision: str = "auto",
    started: float | None = None,
) -> dict[str, Any]:
    """Returns the validation figures. `started` is when the clock of `options.minutes` began, by `time.time`."""
    ranks = Ranks.join()
    job = Job(options, choose_device(device), check_precision(precision), ranks, started or time.time())
    folder = RunFolder(output)
    with ExitStack() as claims:
        on_first(ranks, lambda: claims.enter_context(claim_model(output, PICTURES)))
        if resume:
            job.options = folder.recall(options)
        dataset = data.given if isinstance(data, Holdout) else read_for_training(data, job.options)
        folder.begin(job.options, _digest(dataset), resume)
        if resume and (figures := folder.figures()):
            log.info("The run in %s has already finished.", output)
            return figures
        saved = folder.read_state() if resume else None
        _prepare(job, dataset, data if isinstance(data, Holdout) else None, saved)
        return _fit(job, folder, saved)


def read_for_training(data: Path, options: Options) -> Dataset:
    dataset = read_dataset(data, options.task, options.classes)
    if dataset.task == "unlabelled" and not options.task:
        raise VitrailError(f"{data} has no labels: sort it into one folder a class, or pre-train with --task mae")
    return dataset


def seen_by(models: Iterable[Checkpoint], dataset: Dataset) -> Seen:
    """All that `models` have seen, as it counts for a model that goes on from them to learn `dataset`."""
    seen = Seen()
    for model in models:
        record = Seen.from_bytes(model.seen)
        learns_first_labels = model.spec.task == "reconstruct" and dataset.task != "unlabelled"
        seen |= record.without_labels() if learns_first_labels else record
    return seen


def on_first(ranks: Ranks, write: Callable[[], object]) -> None:
    """Let the first rank write while the others wait. If it fails, all stop."""
    failure = None
    try:
        if ranks.first:
            write()
    except (VitrailError, OSError) as error:
        failure = error
    if failure := ranks.gather(failure)[0]:
        raise failure


def _prepare(job: Job, dataset: Dataset, holdout: Holdout | None, saved: dict[str, Any] | None) -> None:
    """Give the job the model to start from, the range of the pixels, and its split."""
    options = job.options
    is_format_1 = saved is not None and migration.is_format_1(saved)
    if saved:
        if is_format_1:
            migration.complete_decisions(saved, len(dataset.train) + len(dataset.val))
        job.decisions = saved["decisions"]
    if options.model and not options.scratch:
        job.start = open_checkpoint(options.model, options.arch)
    pixel_range = job.decide("pixel range", lambda: learn_pixel_range(sample.path for sample in dataset.train))
    if pixel_range:
        log.info("Pixel values from %g to %g are shown to the model as black to white.", *pixel_range)
    seconds = _COPIES_SHARE * job.seconds_left()
    count = job.decide("examined", lambda: images_examined_in(float("inf") if holdout else seconds, dataset))
    if holdout is None:
        teacher = open_checkpoint(options.teacher) if options.teacher else None
        earlier = seen_by(filter(None, (job.start, teacher)), dataset)
        holdout = Holdout.of(limited_to(dataset, count), earlier, pixel_range, options.seed)
    if saved and is_format_1:
        holdout = migration.recover_holdout(saved, holdout)
        saved["state"]["must_validate_best"] = True
    elif saved:
        holdout = holdout.validating_on(job.decisions["validation images"])
    job.hold_out(holdout)


def _fit(job: Job, folder: RunFolder, saved: dict[str, Any] | None) -> dict[str, Any]:
    torch.manual_seed(job.options.seed)
    name = _TASK_OF_LAYOUT.get(job.dataset.task, job.dataset.task)
    try:
        task = import_module(f"vitrail.training.tasks.{name}").create(job)
        _check_memory(task)
        state = Loop(task, folder, saved).fit()
    except torch.OutOfMemoryError as error:
        raise VitrailError(f"{job.device} ran out of memory: choose a smaller --size or --model") from error

    unreadable = sorted({message for messages in job.ranks.gather(list(job.unreadable)) for message in messages})
    for message in unreadable:
        log.warning("Left out: %s", message)
    validated = task.dataset.val
    roles = job.holdout.roles(chose_epoch=validated if len(state.history) > 1 else ())
    figures = {name: value for name, value in state.best_figures.items() if not name.startswith("_")}
    figures["unreadable"] = unreadable + figures.get("unreadable", [])
    figures |= job.holdout.provenance(roles, validated)
    on_first(job.ranks, lambda: _write(task, job.holdout.record(roles), state, figures, folder))
    return figures


def _check_memory(task: Task) -> None:
    job = task.job
    backbones = (part for part in task.modules() if isinstance(part, Backbone))
    backbone_learns = any(parameter.requires_grad for part in backbones for parameter in part.blocks.parameters())
    if backbone_learns and not task.finished and (size := task.spec.preprocess.fixed_size):
        in_pieces = job.device.startswith("cuda") and job.ranks.count == 1  # the loop cuts up a batch that does not fit
        batch = 1 if in_pieces else task.recipe.batch // job.ranks.count
        check_fits(task.spec, size, training=True, batch=batch, device=job.device)


def _write(task: Task, seen: Seen, state: State, figures: dict[str, Any], folder: RunFolder) -> None:
    replace(task.checkpoint(), seen=seen.to_bytes()).save(folder.path)
    folder.remove_pictures()
    draw_curves(state.history, task.metric, folder.path / "curves.png")
    if task.dataset.val:
        with torch.no_grad():
            task.illustrate(folder.path, state.best_figures)
    folder.write_card(model_card(task, figures, state.history[-1], folder.pictures()))
    folder.finish(figures, state.history)


def _digest(dataset: Dataset) -> str:
    """Tells whether a resumed run has the same images and classes, wherever their folder has moved."""
    samples = [(sample.path.name, sample.classes, sample.caption) for sample in (*dataset.train, *dataset.val)]
    return hashlib.sha256(ascii((dataset.labels, samples)).encode()).hexdigest()
