"""One run of `train`: its data, its hardware and its clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch

from vitrail.checkpoints import Checkpoint, describe, open_checkpoint
from vitrail.data.dataset import Dataset
from vitrail.engines.devices import autocast
from vitrail.errors import UsageError
from vitrail.nn import Backbone, build
from vitrail.nn.backbone import build_backbone
from vitrail.nn.block import MLP
from vitrail.planning.limits import memory_of
from vitrail.ranks import Ranks
from vitrail.spec import BackboneSpec, Preprocess, Spec
from vitrail.training.holdout import Holdout
from vitrail.training.options import Options

T = TypeVar("T")

_MOST_KEPT_BYTES = 4 << 30
_SECONDS_TO_MEASURE_SPEED = 0.25
_CPU_SECONDS_TO_FINISH = 3.0


@dataclass
class Job:
    options: Options
    device: str
    precision: str
    ranks: Ranks
    started: float  # by `time.time`
    decisions: dict[str, Any] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)  # why each image that was left out could not be read

    start: Checkpoint | None = None  # the model that `--model` names, unless it starts from random weights
    holdout: Holdout = field(init=False)

    @property
    def dataset(self) -> Dataset:
        return self.holdout.dataset

    def hold_out(self, holdout: Holdout) -> None:
        self.holdout = holdout
        self.decisions["validation images"] = holdout.validation_places()

    def autocast(self) -> torch.autocast:
        return autocast(self.device, self.precision)

    def decide(self, name: str, choose: Callable[[], T]) -> T:
        """A choice that depends on the clock or the hardware, made once: every rank and every resumed run agrees."""
        if name not in self.decisions:
            self.decisions[name] = self.ranks.gather(choose())[0]
        return self.decisions[name]

    def room(self, device: str) -> int:
        """The bytes that this rank may fill on `device` with features that it keeps."""
        return self.decide("room", lambda: min(_MOST_KEPT_BYTES, memory_of(device) // (3 * self.ranks.count)))

    def seconds_left(self) -> float:
        """Until the model must be ready to write."""
        minutes = self.options.minutes
        return float("inf") if minutes is None else self.started + 60 * minutes - self.seconds_to_finish - time.time()

    def affordable_gmacs(self) -> float:
        """Roughly how many GMACs of a transformer all ranks can compute in the time that is left."""
        return float("inf") if self.options.minutes is None else max(self.seconds_left(), 1) * self._gmacs_a_second

    @cached_property
    def _gmacs_a_second(self) -> float:
        rows = 1024 if self.device == "cpu" else 16384
        with torch.random.fork_rng([]), torch.no_grad(), self.autocast():
            mlp = MLP(384, 1536).to(self.device)
            x = torch.randn(rows, 384, device=self.device)
            for _ in range(3):  # to warm up
                mlp(x).sum().item()
            # The mean over several of the scheduler's time slices, so that other programs' turns count too.
            start = time.perf_counter()
            runs = 0
            while (seconds := time.perf_counter() - start) < _SECONDS_TO_MEASURE_SPEED:
                mlp(x).sum().item()
                runs += 1
        return 0.75 * self.ranks.count * runs * rows * 2 * 384 * 1536e-9 / seconds

    @cached_property
    def seconds_to_finish(self) -> float:
        """What writing the model, the pictures and the card will take, at this process's share of a core."""
        wall = time.perf_counter()
        cpu = time.thread_time()
        while time.thread_time() - cpu < _SECONDS_TO_MEASURE_SPEED / 4:
            pass
        return _CPU_SECONDS_TO_FINISH * (time.perf_counter() - wall) / (time.thread_time() - cpu)

    def source(self, default: str) -> Checkpoint:
        """The model to start from: `--model` or else `default`, with random weights under `--scratch`."""
        name, arch = self.options.model or default, self.options.arch
        self.decisions["source"] = Path(name).name if Path(name).exists() else name  # for the card: no private path
        if self.options.scratch:
            spec = describe(name, arch)
            source = Checkpoint.from_module(spec, build(spec))
        else:
            source = self.start or open_checkpoint(name, arch)
        return replace(source, spec=replace(source.spec, preprocess=self.for_this_data(source.spec.preprocess)))

    def for_this_data(self, preprocess: Preprocess) -> Preprocess:
        """`preprocess` with the range of the training pixels, where they have more than 8 bits."""
        return replace(preprocess, pixel_range=self.decisions["pixel range"] or preprocess.pixel_range)


def backbone_of(checkpoint: Checkpoint, classes: int = 0, variant: BackboneSpec | None = None) -> tuple[Spec, Backbone]:
    """The image encoder inside any model, with a new linear head for `classes`, as the `variant` if one is given.

    The Spec has no head and no labels.
    """
    if checkpoint.spec.int8:
        raise UsageError("a model in int8 cannot be trained: train its original, then optimise that")
    old = next(part for part in checkpoint.module().modules() if isinstance(part, Backbone))
    new = build_backbone((variant or old.spec).exact(), classes)
    weights = old.weights_for(new.spec)
    new.load_state_dict(
        {name: own if name.startswith("head.") else weights[name] for name, own in new.state_dict().items()}
    )
    return Spec(backbone=new.spec, preprocess=checkpoint.spec.preprocess), new


def freeze_below(backbone: Backbone, first: int) -> None:
    """Stop training the stem and the blocks before `first`."""
    for group in backbone.layer_groups()[: first + 1]:
        group.requires_grad_(False)
