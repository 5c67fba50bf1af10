"""`train` from start to end: read the data, hold some out, choose the task, fit it, write the folder."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.data.channels import learn_pixels
from vitrail.data.copies import group_copies, read_thumbnails
from vitrail.data.dataset import Dataset
from vitrail.data.read import read_dataset
from vitrail.data.seen import Seen
from vitrail.engines.devices import check_precision, choose_device
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.outputs import claim_model
from vitrail.planning import check_fits
from vitrail.ranks import Ranks
from vitrail.registry import task_for_data, task_for_option
from vitrail.spec import Preprocess
from vitrail.threads import sharing_cores, within_quota
from vitrail.training import migration
from vitrail.training.card import draw_curves, model_card
from vitrail.training.clock import Clock
from vitrail.training.folder import PICTURES, RunFolder
from vitrail.training.holdout import Holdout, reading_order
from vitrail.training.job import Job
from vitrail.training.learner import Learner
from vitrail.training.loop import Loop, State
from vitrail.training.options import Options

log = logging.getLogger(__name__)

_COPIES_SHARE = 0.2  # of a timed run, at most, for finding copies
_CPU_SECONDS_TO_GROUP = 0.001  # for each image, once its thumbnail is read
_MIN_IMAGES = 200  # a timed run looks at no fewer


@sharing_cores()
@within_quota()
def train(
    data: Path | Dataset | Holdout,
    output: Path,
    options: Options,
    resume: bool = False,
    device: str = "auto",
    precision: str = "auto",
    started: float | None = None,
) -> dict[str, Any]:
    """Returns the validation figures. `started` is when the clock of `options.minutes` began, by `time.time`."""
    ranks = Ranks.join()
    started = started or time.time()
    device = choose_device(device)
    precision = check_precision(precision)
    folder = RunFolder(output)
    with ExitStack() as claims:
        on_first(ranks, lambda: claims.enter_context(claim_model(output, PICTURES)))
        if resume:
            options = folder.recall(options)
        dataset = data.given if isinstance(data, Holdout) else read_for_training(data, options)
        folder.begin(options, _digest(dataset), resume)
        if resume and (figures := folder.figures()):
            log.info("The run in %s has already finished.", output)
            return figures
        saved = folder.read_state() if resume else None
        job = Job(options, device, precision, ranks, Clock(started, options.minutes))
        prepare(job, data if isinstance(data, Holdout) else dataset, saved)
        return _fit(job, folder, saved)


def read_for_training(data: Path | Dataset, options: Options) -> Dataset:
    if isinstance(data, Dataset):
        return data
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


def prepare(job: Job, data: Dataset | Holdout, saved: dict[str, Any] | None = None) -> None:
    """Give the job the model to start from, the range of the pixels, and its split."""
    options = job.options
    dataset = data.given if isinstance(data, Holdout) else data
    if saved:
        is_format_1 = "split" not in saved["decisions"]
        job.decisions = migration.upgraded(saved["decisions"], dataset, options) if is_format_1 else saved["decisions"]
        job.is_resumed = True
    if job.clock.is_timed:
        import_module("matplotlib.figure")  # now, so that the time for writing is short and predictable
    if options.model and not options.scratch:
        job.start = open_checkpoint(options.model, options.arch)
    earlier = job.start.spec.preprocess if job.start else Preprocess()
    job.decide("pixels", lambda: learn_pixels((sample.path for sample in dataset.train), earlier))
    if isinstance(data, Holdout):
        job.holdout = data
        job.decisions["counts"] = {"copies": None}  # a resumed run reads all the images too
    else:
        job.holdout = _hold_out(job, dataset, job.for_this_data(earlier))
    if saved:
        job.holdout = job.holdout.at_places(job.decisions["split"])


def _hold_out(job: Job, dataset: Dataset, preprocess: Preprocess) -> Holdout:
    """Find the copies, and split the data. Images that there is no time to compare are not used at all."""
    paths = reading_order(dataset)
    seconds = max(job.clock.left(), 1e-3)

    def share(count: int) -> float:
        return _COPIES_SHARE - count * _CPU_SECONDS_TO_GROUP * job.clock.slowdown() / seconds

    read = read_thumbnails(paths, preprocess)
    least = max(_MIN_IMAGES, 4 * len(dataset.labels))
    thumbnails = dict(job.while_time_allows("copies", read, len(paths), share, least))
    if len(thumbnails) < len(paths):
        log.info("There is time to use %d of the %d images.", len(thumbnails), len(paths))
    train = tuple(sample for sample in dataset.train if sample.path in thumbnails)
    val = tuple(sample for sample in dataset.val if sample.path in thumbnails)
    teacher = open_checkpoint(job.options.teacher) if job.options.teacher else None
    earlier = seen_by(filter(None, (job.start, teacher)), dataset)
    copies = group_copies((*train, *val), thumbnails)
    return Holdout.of(replace(dataset, train=train, val=val), copies, earlier, job.options.seed)


def _fit(job: Job, folder: RunFolder, saved: dict[str, Any] | None) -> dict[str, Any]:
    torch.manual_seed(job.options.seed)
    task = task_for_option(job.options.task) if job.options.task else task_for_data(job.dataset.task)
    try:
        learner = task.training(job)
        learner.plan = job.adopt(learner.plan).with_length(job.options).with_batch_and_rate(job.options)
        job.decisions["plan"] |= asdict(learner.plan)
        log.info("Plan: %s.", learner.plan.describe())
        learner.prepare()
        _check_memory(learner)
        state = Loop(learner, folder, saved).fit()
    except torch.OutOfMemoryError as error:
        raise VitrailError(f"{job.device} ran out of memory: choose a smaller --size or --model") from error

    unreadable = sorted(
        {message for messages in job.ranks.gather(list(job.unreadable.values())) for message in messages}
    )
    for message in unreadable:
        log.warning("Left out: %s", message)
    validated = learner.dataset.val
    roles = job.holdout.roles(chose_epoch=validated if len(state.history) > 1 else ())
    figures = {name: value for name, value in state.best_figures.items() if not name.startswith("_")}
    figures["unreadable"] = unreadable + figures.get("unreadable", [])
    figures |= job.holdout.provenance(roles, validated)
    on_first(job.ranks, lambda: _write(learner, job.holdout.record(roles), state, figures, folder))
    return figures


def _check_memory(learner: Learner) -> None:
    job = learner.job
    backbones = (part for part in learner.modules() if isinstance(part, Backbone))
    backbone_learns = any(parameter.requires_grad for part in backbones for parameter in part.blocks.parameters())
    if backbone_learns and learner.plan.trains and (size := learner.spec.preprocess.fixed_size):
        in_pieces = job.device.startswith("cuda") and job.ranks.count == 1  # the loop cuts up a batch that does not fit
        batch = 1 if in_pieces else learner.plan.batch // job.ranks.count
        check_fits(learner.spec, size, training=True, batch=batch, device=job.device)


def _write(learner: Learner, seen: Seen, state: State, figures: dict[str, Any], folder: RunFolder) -> None:
    learner.finish(state.best_figures)
    replace(learner.checkpoint(), seen=seen.to_bytes()).save(folder.path)
    folder.remove_pictures()
    draw_curves(state.history, learner.metric, folder.path / "curves.png")
    if learner.dataset.val:
        with torch.no_grad():
            learner.illustrate(folder.path, state.best_figures)
    folder.write_card(model_card(learner, figures, state.history[-1], folder.pictures()))
    folder.finish(learner.job.decisions["plan"], figures, state.history)


def _digest(dataset: Dataset) -> str:
    """Tells whether a resumed run has the same images and classes, wherever their folder has moved."""
    both = (*dataset.train, *dataset.val)
    samples = [(sample.path.name, sample.classes, sample.caption, *sample.values) for sample in both]
    return hashlib.sha256(ascii((dataset.labels, samples)).encode()).hexdigest()
