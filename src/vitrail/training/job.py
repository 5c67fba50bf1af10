"""One run of `train`: its data, its hardware and its clock."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from vitrail.checkpoints import Checkpoint, describe, open_checkpoint
from vitrail.data.channels import with_learnt
from vitrail.data.dataset import Dataset
from vitrail.data.decode import image_size
from vitrail.engines.devices import autocast
from vitrail.errors import UnreadableImage, UsageError, VitrailError
from vitrail.nn import Backbone, build
from vitrail.nn.backbone import backbone_in, build_backbone
from vitrail.nn.block import MLP
from vitrail.planning.limits import memory_of
from vitrail.progress import meter
from vitrail.ranks import Ranks
from vitrail.spec import BackboneSpec, Preprocess, Spec
from vitrail.training.adapt import with_preprocess
from vitrail.training.clock import Clock
from vitrail.training.holdout import Holdout
from vitrail.training.options import Options
from vitrail.training.plan import Facts

T = TypeVar("T")

_MAX_CACHE_BYTES = 4 << 30
_SECONDS_TO_MEASURE_SPEED = 0.25
_IMAGES_MEASURED = 200
_PHASES = {  # the passes over the data that a timed run may cut short, and the titles of their progress bars
    "copies": "Looking for copies",
    "head": "Encoding the images",
    "teacher": "Encoding the images for the teacher",
    "validation": "Encoding validation images",
    "views": "Encoding training images",
}


@dataclass
class Job:
    options: Options
    device: str
    precision: str
    ranks: Ranks
    clock: Clock
    decisions: dict[str, Any] = field(default_factory=dict)  # the plan, and all else that a resumed run must repeat
    is_resumed: bool = False
    unreadable: dict[Path, str] = field(default_factory=dict)  # why each image that was left out could not be read
    start: Checkpoint | None = None  # the model that `--model` names, unless it starts from random weights
    holdout: Holdout = field(init=False)

    @property
    def dataset(self) -> Dataset:
        return self.holdout.dataset

    def autocast(self) -> AbstractContextManager[None]:
        return autocast(self.device, self.precision)

    def decide(self, name: str, choose: Callable[[], T]) -> T:
        """A value that depends on the clock or the hardware, found once: every rank and every resumed run agrees."""
        if name not in self.decisions:
            self.decisions[name] = self.ranks.gather(choose())[0]
        return self.decisions[name]

    def adopt(self, plan: T) -> T:
        """Record the choices of the dataclass `plan`. Those that the run made before it was resumed stand."""
        choices = asdict(plan)  # type: ignore[call-overload]
        self.decisions["plan"] = recorded = choices | self.decisions.get("plan", {})
        return replace(plan, **{name: recorded[name] for name in choices})  # type: ignore[type-var]

    def facts(self, dataset: Dataset | None = None) -> Facts:
        """Measure what a plan depends on, by default for the job's own data set."""
        dataset = dataset or self.dataset
        sizes = []
        for sample in dataset.train[:: len(dataset.train) // _IMAGES_MEASURED + 1]:
            with suppress(UnreadableImage):
                sizes.append(image_size(sample.path))
        if not sizes:
            raise VitrailError(f"the training images cannot be read, {dataset.train[0].path} for one")
        device = torch.device(self.device).type
        gmacs = self.decide("gmacs", self.affordable_gmacs)
        return Facts(options=self.options, dataset=dataset, image_sizes=np.array(sizes), device=device, gmacs=gmacs)

    def cache_bytes(self, device: str) -> int:
        """How much of `device`'s memory this rank may fill with features."""
        return self.decide("cache bytes", lambda: min(_MAX_CACHE_BYTES, memory_of(device) // (3 * self.ranks.count)))

    def affordable_gmacs(self) -> float:
        """About how many GMACs of a transformer all ranks can compute in the time left, at the present load."""
        if not self.clock.is_timed:
            return math.inf
        rows = 1024 if self.device == "cpu" else 16384
        with torch.random.fork_rng([]), torch.no_grad(), self.autocast():
            mlp = MLP(384, 1536).to(self.device)
            x = torch.randn(rows, 384, device=self.device)
            for _ in range(3):  # the first runs are slower
                mlp(x).sum().item()
            start = time.perf_counter()
            runs = 0
            while (seconds := time.perf_counter() - start) < _SECONDS_TO_MEASURE_SPEED:
                mlp(x).sum().item()
                runs += 1
        gmacs_a_second = 0.75 * self.ranks.count * runs * rows * 2 * 384 * 1536e-9 / seconds
        return max(self.clock.left(), 1) * gmacs_a_second

    def while_time_allows(
        self, phase: str, items: Iterable[T], total: int, share: Callable[[int], float], least: int
    ) -> Iterator[T]:
        """Yield `items`, with a progress bar, until the phase has used `share(count)` of the time that was left.

        It yields no fewer than `least`. Every rank gets as many, and so does the run when it is resumed.
        """
        counts = self.decisions.setdefault("counts", {})
        is_limited = self.clock.is_timed and phase not in counts
        began = self.clock.elapsed()
        seconds = max(self.clock.left(), 1e-3)
        with meter(_PHASES[phase]) as report:
            for count, item in enumerate(islice(items, counts.get(phase)), 1):
                if is_limited:
                    counts[phase] = count
                yield item
                used = (self.clock.elapsed() - began) / seconds / max(share(count), 1e-6) if is_limited else 0.0
                report(max(count / total, used))
                if is_limited and count >= least and self.ranks.gather(used > 1)[0]:
                    return

    def source(self, default: str) -> Checkpoint:
        """The model to start from: `--model` or else `default`, with random weights under `--scratch`."""
        name = self.options.model or default
        arch = self.options.arch
        self.decisions["source"] = Path(name).name if Path(name).exists() else name  # for the card: no private path
        if self.options.scratch:
            spec = describe(name, arch)
            source = Checkpoint.from_module(spec, build(spec))
        else:
            source = self.start or open_checkpoint(name, arch)
        return with_preprocess(source, self.for_this_data(source.spec.preprocess))

    def for_this_data(self, preprocess: Preprocess) -> Preprocess:
        """`preprocess` with the channels and the ranges of the training images."""
        return with_learnt(preprocess, self.decisions["pixels"])


def backbone_of(checkpoint: Checkpoint, classes: int = 0, variant: BackboneSpec | None = None) -> tuple[Spec, Backbone]:
    """The image encoder inside any model, with a new linear head for `classes`, as the `variant` if one is given.

    The Spec has no head and no labels.
    """
    if checkpoint.spec.int8:
        raise UsageError("a model in int8 cannot be trained: train its original, then optimise that")
    old = backbone_in(checkpoint.module())
    new = build_backbone((variant or old.spec).exact(), classes)
    weights = old.weights_for(new.spec)
    new.load_state_dict(
        {name: own if name.startswith("head.") else weights[name] for name, own in new.state_dict().items()}
    )
    return Spec(backbone=new.spec, preprocess=checkpoint.spec.preprocess), new
