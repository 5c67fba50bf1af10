"""What a task's search is given, and what it returns."""

from dataclasses import dataclass
from typing import Any

from vitrail.checkpoints import Checkpoint
from vitrail.data.dataset import Dataset, Sample
from vitrail.inference.runner import Request, Runner

TOO_FEW_IMAGES = "there are too few readable images to optimise on: give it a folder with more"

Solution = tuple[Checkpoint, dict[str, Any]]  # the fastest model inside the budget, and the report


@dataclass(frozen=True)
class Problem:
    runner: Runner  # of the original model
    dataset: Dataset
    request: Request  # to predict with when the task's metric is measured
    searching: list[Sample]  # for calibration and search
    confirming: list[Sample]  # held out from both training and the search
    budget: float  # the largest drop allowed, as a fraction
    deadline: float  # by `time.time`
