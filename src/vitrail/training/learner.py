"""What the loop needs of each kind of training."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor, nn
from torch.utils.data import default_collate

from vitrail.checkpoints import Checkpoint
from vitrail.data.dataset import Dataset
from vitrail.engines.graph import Normalise
from vitrail.engines.placement import place
from vitrail.engines.pytorch import TorchEngine
from vitrail.inference.evaluation import measure
from vitrail.inference.runner import Runner
from vitrail.ranks import Ranks
from vitrail.results.base import Result
from vitrail.results.examples import draw_examples
from vitrail.spec import Spec
from vitrail.training.job import Job
from vitrail.training.plan import Plan
from vitrail.training.sampling import some_of


class Learner(nn.Module):
    """Examples, losses and figures for one model. Every parameter that requires a gradient must get one each step.

    The loop seeds torch before each `example` and each `forward`, so all that they draw from it repeats on a resume.
    """

    metric: str  # the figure of `validate` that picks the best weights: the highest, or for "loss" the lowest
    validation_cost = 0.5  # about how long validating on an image takes, in units of one training example
    decodes = True  # whether `example` is slow enough to keep a GPU waiting, so that other processes should run it
    examples = 0  # how many validation images `illustrate` draws the answers for
    extras: Mapping[str, Path] = {}  # files to save with the model

    def __init__(self, job: Job, spec: Spec, module: nn.Module, plan: Plan) -> None:
        super().__init__()
        self.job = job
        self.spec = spec
        self.plan = plan
        self.dataset: Dataset = job.dataset
        self.model = place(module, job.device)
        self.normalise = Normalise(spec.preprocess).to(job.device)

    def prepare(self) -> None:
        """Do what must come before the first step, such as a pass over the data."""
        self.limit_validation(self.plan.validation_images)

    def limit_validation(self, count: int | None) -> None:
        if count is not None:
            self.dataset = replace(self.dataset, val=some_of(self.dataset.val, count))

    def epoch(self, random: np.random.Generator) -> np.ndarray:
        """The indices into `dataset.train` that make up one epoch, in order. Every epoch is as long."""
        return random.permutation(len(self.dataset.train))

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        """One augmented example, on the CPU. If this raises `UnreadableImage`, another takes its place."""
        raise NotImplementedError

    def collate(self, examples: list[Sequence[Any]]) -> Sequence[Any]:
        """A batch: a tensor, then more tensors or lists of them, each with one row an example."""
        return default_collate(examples)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        """Named losses, each a mean over this rank's batch. The loop minimises their sum. `progress` is 0 to 1."""
        raise NotImplementedError

    def validate(self) -> dict[str, Any]:
        """Figures over all ranks, with the model in evaluation mode. By default they are those of `evaluate`.

        They are plain Python values. One whose name starts with an underscore is only for `illustrate`.
        """
        return measure(self.runner(), self.dataset, self.dataset.val, self.job.holdout.copies.groups)

    def finish(self, figures: Mapping[str, Any]) -> None:
        """Complete `spec` for the weights that are kept, whose figures these are. Only the first rank does."""

    def illustrate(self, folder: Path, figures: Mapping[str, Any]) -> None:
        """Draw pictures of the finished model and its figures, by default a few answers. Only the first rank does."""
        if not self.examples:
            return
        val = self.dataset.val
        count = self.examples if self.job.clock.left_at_most() > 0 else 1
        paths = [sample.path for sample in val[:: math.ceil(len(val) / count)]]
        results = self.runner(shared=False).predict(paths)
        if answers := [(path, each) for path, each in zip(paths, results, strict=True) if isinstance(each, Result)]:
            draw_examples(answers, folder / "examples.png", self.spec.preprocess)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint.from_module(self.spec, self.model, self.extras)

    def runner(self, shared: bool = True) -> Runner:
        """Answers from the model as it is now. Unless `shared` is off, every rank must ask for the same."""
        job = self.job
        ranks = job.ranks if shared else Ranks()
        on_demand = Checkpoint(self.spec, lambda: self.checkpoint().tensors(), extras=self.extras)
        return Runner(on_demand, job.device, job.precision, ranks, lambda _, method, *__: self.engine(method))

    def engine(self, method: str = "forward") -> TorchEngine:
        return TorchEngine(self.model, self.spec.preprocess, method, self.job.device, self.job.precision)
