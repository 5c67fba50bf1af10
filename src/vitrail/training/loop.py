"""The training loop. It owns the optimiser, schedule, precision, resuming and ranks, and never asks for the task."""

import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from vitrail.errors import VitrailError
from vitrail.progress import meter
from vitrail.training.batches import Batches, pieces
from vitrail.training.folder import RunFolder
from vitrail.training.learner import Learner
from vitrail.training.optimiser import adamw, set_rate

log = logging.getLogger(__name__)

Weights = dict[str, Tensor]

_SECONDS_BETWEEN_SAVES = 60
_VALIDATION_SHARE = 0.1  # of a timed run, at most, before its last validation
_MIN_TO_VALIDATE = 8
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
    validation_images: int | None = None  # how many `best_figures` were measured on


class _OutOfTime(Exception):
    pass


class Loop:
    def __init__(self, learner: Learner, folder: RunFolder, saved: dict[str, Any] | None) -> None:
        self.learner = learner
        self.job = learner.job
        self.clock = learner.job.clock
        self.plan = learner.plan
        self.folder = folder
        self.batches = Batches(learner)
        self.piece = self.batches.size  # the most examples that go through the model at once
        self.optimiser = adamw(learner.model, learner.plan)
        self.state = State(**saved["state"]) if saved else State()
        if saved:
            learner.model.load_state_dict(saved["weights"])
            self.optimiser.load_state_dict(saved["optimiser"])
        # These two are in seconds of an idle machine, so that they stay true when the load changes.
        self.fastest_step = math.inf
        self.last_validation = 0.0
        self.has_timed_validation = False  # one before the first step can be much quicker than the others

    def fit(self) -> State:
        """Train, and leave the model with the weights that validated best."""
        state = self.state
        if state.best and state.validation_images != len(self.learner.dataset.val):  # resumed with other images
            with self._using(state.best):
                state.best_figures = self._figures()
        if state.seconds_left is not None:
            self.clock.set_left(state.seconds_left)
        if self.plan.validate_first and not state.history:
            self._validate()
        is_out_of_time = self.job.ranks.gather(self.clock.left() < self._validation_seconds())[0]
        if state.progress < 1 and self.plan.trains:
            if is_out_of_time and state.best:
                log.info("There is no time for further training, so the best weights so far are kept.")
            else:
                with suppress(_OutOfTime):
                    self._train()
        assert state.best is not None
        self.learner.model.load_state_dict(state.best)
        self.learner.eval()
        return state

    def _train(self) -> None:
        state = self.state
        ranks = self.job.ranks
        module = DistributedDataParallel(self.learner) if ranks.count > 1 else self.learner
        batches = self.batches.starting_at(state.step)
        validations = min(self.plan.validations, self.plan.epochs or self.plan.validations)
        saved_at = validated_at = self.clock.elapsed()
        step_seconds = 0.0
        with meter("Training") as report:
            while state.progress < 1:
                began = self.clock.elapsed()
                before = state.progress
                is_affordable = self._validation_seconds() < _VALIDATION_SHARE * (began - validated_at)
                # Only the first rank's clock counts, so that all ranks take the same path.
                state.progress, is_affordable = ranks.gather((self._next_progress(step_seconds), is_affordable))[0]
                self._step(module, next(batches), (before + state.progress) / 2)
                step_seconds = self.clock.elapsed() - began
                self.fastest_step = min(self.fastest_step, step_seconds / self.clock.slowdown())
                is_due = int(state.progress * validations + 1e-9) > int(before * validations + 1e-9)
                if state.progress >= 1 or (is_due and (is_affordable or not state.best or not self.clock.is_timed)):
                    self._validate()
                    saved_at = validated_at = self.clock.elapsed()
                elif self.clock.elapsed() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._save()
                    saved_at = self.clock.elapsed()
                report(state.progress)

    def _next_progress(self, step_seconds: float) -> float:
        """Where the schedule stands after the coming step. A timed run spreads what is left over the time left."""
        if self.plan.epochs:
            return (self.state.step + 1) / (self.plan.epochs * self.batches.per_epoch)
        if self.state.step < 2:  # the first step is far slower than the rest, so it is not used as an estimate
            return self.state.progress + 1e-4 if self.clock.left() > step_seconds else 1.0
        seconds = self.clock.left() - self._validation_seconds()
        if seconds <= 1.5 * step_seconds:
            return 1.0
        return self.state.progress + (1 - self.state.progress) * step_seconds / seconds

    def _validation_seconds(self) -> float:
        """How long a validation will take at the present load."""
        seconds = self.last_validation
        if not self.has_timed_validation and self.fastest_step < math.inf:
            steps = len(self.learner.dataset.val) * self.learner.validation_cost / self.batches.size
            seconds = max(seconds, steps * self.fastest_step)
        return seconds * self.clock.slowdown()

    def _step(self, module: nn.Module, batch: Any, progress: float) -> None:
        state = self.state
        self.learner.train()
        for part in self.learner.modules():  # a frozen layer keeps its statistics too
            if isinstance(part, nn.BatchNorm2d) and not part.weight.requires_grad:
                part.eval()
        losses = self._backpropagate(module, batch, progress)
        norm = nn.utils.clip_grad_norm_(self.learner.model.parameters(), self.plan.clip)
        *values, norm_value = torch.stack([*losses.values(), norm]).detach().tolist()
        if not all(self.job.ranks.gather(math.isfinite(sum(values) + norm_value))):
            raise VitrailError(f"the loss stopped being finite at step {state.step + 1}; the last good state is kept")
        set_rate(self.optimiser, progress, self.plan.warmup)
        self.optimiser.step()
        self.optimiser.zero_grad()
        state.step += 1
        for name, value in zip(losses, values, strict=True):
            state.losses.setdefault(name, []).append(value)
        if self.plan.average:
            self._average()

    def _backpropagate(self, module: nn.Module, batch: Any, progress: float) -> dict[str, Tensor]:
        """Leave the batch's gradients in the model. Whenever memory runs out, it goes through in smaller pieces."""

        def learn_from(piece: Any) -> dict[str, Tensor]:
            with self.job.autocast():
                losses = module(piece, progress)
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
        weights = self.learner.model.state_dict()
        kept = {name: tensor.to(self.job.device) for name, tensor in (self.state.average or _copy(weights)).items()}
        names = [name for name, tensor in weights.items() if tensor.is_floating_point()]
        share = min(1 / (_AVERAGE_SPAN * self.state.step), 1.0)
        torch._foreach_lerp_([kept[name] for name in names], [weights[name] for name in names], share)
        self.state.average = kept

    def _validate(self) -> None:
        state = self.state
        metric = self.learner.metric
        began = self.clock.elapsed()
        with self._using(state.average), self._within_time_limit():
            figures = self._figures()
            has_figure = metric in figures  # without one, the last weights are kept
            better = not has_figure or not state.best or _merit(figures, metric) >= _merit(state.best_figures, metric)
        if better:
            state.best = _copy(state.average or self.learner.model.state_dict())
            state.best_figures = figures
        self.last_validation = (self.clock.elapsed() - began) / self.clock.slowdown()
        self.has_timed_validation = state.step > 0
        state.stale = 0 if better else state.stale + 1
        if self.plan.patience and state.stale >= self.plan.patience:
            state.progress = 1.0
        epoch = state.step / self.batches.per_epoch
        row = {"epoch": round(epoch, 2), "step": state.step, "seconds": round(self.clock.elapsed(), 1)}
        row |= {f"train_{name}": sum(values) / len(values) for name, values in state.losses.items()}
        row |= {name: value for name, value in figures.items() if isinstance(value, int | float)}
        state.history.append(row)
        state.losses = {}
        if has_figure:
            log.info("Epoch %.3g: %s %.4f%s", epoch, metric, figures[metric], " (best so far)" * better)
        if not (self.clock.is_timed and state.progress >= 1):  # the model itself is about to be written
            self._save()

    @torch.no_grad()
    def _figures(self) -> dict[str, Any]:
        self.state.validation_images = len(self.learner.dataset.val)
        return self.learner.eval().validate() if self.learner.dataset.val else {"images": 0}

    @contextmanager
    def _within_time_limit(self) -> Iterator[None]:
        """Keep a validation from overrunning a timed run.

        The first one takes fewer images if it must. A later one must use the same images as the first, so it is
        abandoned when the time is up, and the best weights so far are kept.
        """

        def check_time(*_: object) -> None:
            if self.clock.left_at_most() < 0:
                log.info("The time is up, so the last weights are not validated and the best so far are kept.")
                raise _OutOfTime

        with ExitStack() as hooks:
            if self.clock.is_timed and not self.state.best:
                seconds = self._validation_seconds()
                share = self.clock.left_at_most() / seconds if seconds else 1.0
                count = max(int(share * len(self.learner.dataset.val)), _MIN_TO_VALIDATE)
                self.learner.limit_validation(self.job.ranks.gather(count)[0])
            elif self.clock.is_timed and self.job.ranks.count == 1:  # several ranks could not all stop at one place
                for part in self.learner.model.modules():
                    hooks.enter_context(part.register_forward_pre_hook(check_time))
            yield

    @contextmanager
    def _using(self, weights: Weights | None) -> Iterator[None]:
        """Give the model other weights for the time of the block."""
        model = self.learner.model
        own = _copy(model.state_dict()) if weights else None
        if weights:
            model.load_state_dict(weights)
        yield
        if own:
            model.load_state_dict(own)

    def _save(self) -> None:
        if not self.job.ranks.first:
            return
        self.state.seconds_left = self.clock.left() if self.clock.is_timed else None
        if self.plan.trains:  # otherwise there is no step to resume at
            tensors = {"weights": self.learner.model.state_dict(), "optimiser": self.optimiser.state_dict()}
            decisions = self.job.decisions | {"split": self.job.holdout.places()}
            self.folder.write_state({"state": vars(self.state), "decisions": decisions, **tensors})
            self.folder.write_metrics(self.state.history)


def _merit(figures: dict[str, Any], metric: str) -> tuple[float, float]:
    """Higher is better. The loss breaks ties."""
    return (0.0 if metric == "loss" else figures[metric]), -figures.get("loss", 0.0)


def _copy(weights: Weights) -> Weights:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in weights.items()}
