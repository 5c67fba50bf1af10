"""The training loop. It owns the optimiser, schedule, precision, resuming and ranks, and never asks for the task."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from vitrail.errors import VitrailError
from vitrail.progress import meter
from vitrail.training.batches import Batches, pieces
from vitrail.training.folder import RunFolder
from vitrail.training.optimiser import adamw, set_rate
from vitrail.training.task import Task

log = logging.getLogger(__name__)

Weights = dict[str, Tensor]

_SECONDS_BETWEEN_SAVES = 60
_VALIDATION_SHARE = 0.1  # of a timed run, at most, before its last validation
_AVERAGE_SPAN = 0.1  # the moving average reaches back about this share of the steps so far


@dataclass
class State:
    """With the weights and the optimiser's moments, all that a resumed run needs."""

    step: int = 0
    progress: float = 0.0  # through the schedule, 0 to 1
    seconds_left: float | None = None  # of a timed run
    losses: dict[str, list[float]] = field(default_factory=dict)  # each step's, since the last validation
    history: list[dict[str, Any]] = field(default_factory=list)  # one row a validation
    average: Weights | None = None
    best: Weights | None = None
    best_figures: dict[str, Any] = field(default_factory=dict)
    stale: int = 0  # validations since the best
    must_validate_best: bool = False  # the best figures are from other images than the run validates on


class Loop:
    def __init__(self, task: Task, folder: RunFolder, saved: dict[str, Any] | None) -> None:
        self.task, self.job, self.recipe, self.folder = task, task.job, task.recipe, folder
        self.batches = Batches(task)
        self.piece = self.batches.size  # the most examples that go through the model at once
        self.optimiser = adamw(task.model, task.recipe)
        self.state = State(**saved["state"]) if saved else State()
        if saved:
            task.model.load_state_dict(saved["weights"])
            self.optimiser.load_state_dict(saved["optimiser"])
        options = self.job.options
        self.timed = options.minutes is not None
        self.steps = (options.epochs or self.recipe.epochs) * self.batches.per_epoch
        self.patience = None if self.timed or options.epochs else self.recipe.patience
        self.checks = (
            self.recipe.checks if self.timed else min(self.recipe.checks, self.steps // self.batches.per_epoch)
        )
        seconds_left = self.job.seconds_left() if self.state.seconds_left is None else self.state.seconds_left
        self.deadline = time.time() + seconds_left
        self.validation_seconds: float | None = None

    def fit(self) -> State:
        """Train, and leave the model with the weights that validated best."""
        state = self.state
        if state.must_validate_best and state.best:
            with self._using(state.best):
                state.best_figures = self._figures()
        state.must_validate_best = False
        if self.task.warm and not state.history:
            self._validate()
        is_out_of_time = self.job.ranks.gather(self.deadline < time.time())[0]
        if state.progress < 1 and not self.task.finished and not (is_out_of_time and state.best):
            self._train()
        assert state.best is not None
        self.task.model.load_state_dict(state.best)
        self.task.eval()
        return state

    def _train(self) -> None:
        state, ranks = self.state, self.job.ranks
        learner = DistributedDataParallel(self.task) if ranks.count > 1 else self.task
        batches = self.batches.starting_at(state.step)
        saved = checked = time.time()
        step_seconds = 0.0
        with meter("Training") as report:
            while state.progress < 1:
                began, before = time.time(), state.progress
                # Only the first rank's clock counts, so that all take the same path.
                state.progress, waited = ranks.gather((self._next_progress(step_seconds), began - checked))[0]
                self._step(learner, next(batches), (before + state.progress) / 2)
                step_seconds = time.time() - began
                due = int(state.progress * self.checks + 1e-9) > int(before * self.checks + 1e-9)
                affordable = not self.timed or (self.validation_seconds or 0) < _VALIDATION_SHARE * waited
                if state.progress >= 1 or (due and affordable):
                    self._validate()
                    saved = checked = time.time()
                elif time.time() - saved > _SECONDS_BETWEEN_SAVES:
                    self._save()
                    saved = time.time()
                report(state.progress)

    def _next_progress(self, step_seconds: float) -> float:
        """Where the schedule stands after the coming step. A timed run spreads what is left over the time left."""
        if not self.timed:
            return (self.state.step + 1) / self.steps
        images = len(self.task.dataset.val)
        validation = self.validation_seconds or step_seconds * images / self.batches.size / 2
        seconds = self.deadline - time.time() - validation
        if self.state.step < 2:  # the first step is far slower than the rest, so it tells nothing
            return self.state.progress + 1e-4 if self.deadline > time.time() else 1.0
        if seconds < 1.5 * step_seconds:
            return 1.0
        return self.state.progress + (1 - self.state.progress) * step_seconds / seconds

    def _step(self, learner: nn.Module, batch: Any, progress: float) -> None:
        state, job = self.state, self.job
        self.task.train()
        for part in self.task.modules():  # a frozen layer keeps its statistics too
            if isinstance(part, nn.BatchNorm2d) and not part.weight.requires_grad:
                part.eval()
        losses = self._backpropagate(learner, batch, progress)
        norm = nn.utils.clip_grad_norm_(self.task.model.parameters(), self.recipe.clip)
        *values, norm_value = torch.stack([*losses.values(), norm]).detach().tolist()
        if not all(job.ranks.gather(math.isfinite(sum(values) + norm_value))):
            raise VitrailError(f"the loss stopped being finite at step {state.step + 1}; the last good state is kept")
        set_rate(self.optimiser, progress, self.recipe.warmup)
        self.optimiser.step()
        self.optimiser.zero_grad()
        state.step += 1
        for name, value in zip(losses, values, strict=True):
            state.losses.setdefault(name, []).append(value)
        if self.recipe.average:
            self._average()

    def _backpropagate(self, learner: nn.Module, batch: Any, progress: float) -> dict[str, Tensor]:
        """Leave the batch's gradients in the model. Whenever memory runs out, it goes through in smaller pieces."""

        def learn_from(piece: Any) -> dict[str, Tensor]:
            with self.job.autocast():
                losses = learner(piece, progress)
            share = len(piece[0]) / len(batch[0])
            (torch.stack(list(losses.values())).sum() * (share * self.batches.weight)).backward()
            return {name: share * loss.detach() for name, loss in losses.items()}

        while True:
            torch.manual_seed(hash((self.job.options.seed, self.state.step, self.job.ranks.rank)))
            try:
                shares = [learn_from(piece) for piece in pieces(batch, self.piece)]
                return {name: torch.stack([losses[name] for losses in shares]).sum() for name in shares[0]}
            except torch.OutOfMemoryError:
                if self.piece == 1 or self.job.ranks.count > 1:  # the others wait for this rank's gradients
                    raise
                self.optimiser.zero_grad()
                self.piece = math.ceil(self.piece / 2)
                log.info("The GPU's memory is short, so each batch goes through in pieces of %d.", self.piece)

    def _average(self) -> None:
        weights = self.task.model.state_dict()
        kept = {name: tensor.to(self.job.device) for name, tensor in (self.state.average or _copy(weights)).items()}
        names = [name for name, tensor in weights.items() if tensor.is_floating_point()]
        share = min(1 / (_AVERAGE_SPAN * self.state.step), 1.0)
        torch._foreach_lerp_([kept[name] for name in names], [weights[name] for name in names], share)
        self.state.average = kept

    def _validate(self) -> None:
        state, metric, began = self.state, self.task.metric, time.time()
        with self._using(state.average):
            figures = self._figures()
            has_figure = metric in figures  # without one, the last weights are kept
            better = not has_figure or not state.best or _merit(figures, metric) >= _merit(state.best_figures, metric)
            if better:
                state.best, state.best_figures = _copy(self.task.model.state_dict()), figures
        state.stale = 0 if better else state.stale + 1
        if self.patience and state.stale >= self.patience:
            state.progress = 1.0
        epoch = state.step / self.batches.per_epoch
        row = {"epoch": round(epoch, 2), "step": state.step, "seconds": round(time.time() - self.job.started, 1)}
        row |= {f"train_{name}": sum(values) / len(values) for name, values in state.losses.items()}
        row |= {name: value for name, value in figures.items() if isinstance(value, int | float)}
        state.history.append(row)
        state.losses = {}
        if has_figure:
            log.info("Epoch %.3g: %s %.4f%s", epoch, metric, figures[metric], " (best so far)" * better)
        self._save()
        self.validation_seconds = self.job.ranks.gather(time.time() - began)[0]

    @torch.no_grad()
    def _figures(self) -> dict[str, Any]:
        return self.task.eval().validate() if self.task.dataset.val else {"images": 0}

    @contextmanager
    def _using(self, weights: Weights | None) -> Iterator[None]:
        """Give the model other weights for the time of the block."""
        model = self.task.model
        own = _copy(model.state_dict()) if weights else None
        if weights:
            model.load_state_dict(weights)
        yield
        if own:
            model.load_state_dict(own)

    def _save(self) -> None:
        if not self.job.ranks.first:
            return
        self.state.seconds_left = self.deadline - time.time() if self.timed else None
        if not self.task.finished:  # or there is no step to resume at
            tensors = {"weights": self.task.model.state_dict(), "optimiser": self.optimiser.state_dict()}
            self.folder.write_state({"state": vars(self.state), "decisions": self.job.decisions, **tensors})
            self.folder.write_metrics(self.state.history)


def _merit(figures: dict[str, Any], metric: str) -> tuple[float, float]:
    """Higher is better. The loss breaks ties."""
    return (0.0 if metric == "loss" else figures[metric]), -figures.get("loss", 0.0)


def _copy(weights: Weights) -> Weights:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in weights.items()}
