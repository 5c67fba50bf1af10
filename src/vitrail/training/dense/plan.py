"""What a run can afford: whether the backbone learns, and how many pixels it sees."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from vitrail.nn.pyramid import cell_of
from vitrail.planning import gmacs
from vitrail.spec import BackboneSpec, Size
from vitrail.training.job import Job

_UNTIMED_GMACS = {"cpu": 55_000, "mps": 500_000, "cuda": 5_000_000}  # about a quarter of an hour on two slow cores
_HEAD_GMACS_A_PIXEL = 6e-6
_ENOUGH_IMAGES = 300  # to see more than this, the input is not made smaller
_LEAST_PASSES = 1500  # of an image through a backbone that learns
_AMPLE_PASSES = 20_000  # with these, a backbone that learns is worth its cost
_ENCODING_SHARE = 0.4  # of a run, for a frozen backbone to see each image once
_VALIDATION_SHARE = 0.12


@dataclass
class Plan:
    job: Job
    backbone: BackboneSpec

    @cached_property
    def gmacs(self) -> float:
        job = self.job
        untimed = _UNTIMED_GMACS[job.device.partition(":")[0]]
        return job.decide("gmacs", job.affordable_gmacs) if job.options.minutes else untimed

    @cached_property
    def frozen(self) -> bool:
        options = self.job.options
        if options.scratch or options.tune:
            return options.tune == "head"
        return self.job.decide("frozen", lambda: self.gmacs < _AMPLE_PASSES * 3 * self.cost((448, 448)))

    def cost(self, size: Size) -> float:
        """The GMACs of a prediction on one input."""
        return gmacs(self.backbone, size) + _HEAD_GMACS_A_PIXEL * math.prod(size)

    def rounded(self, size: Size, scale: float = 1.0) -> Size:
        """`size` times `scale`, in whole cells. Two is the least, since batch norm needs more than one place."""
        cell = cell_of(self.backbone)
        height, width = (cell * max(math.ceil(side * scale / cell - 0.25), 2) for side in size)
        return height, width

    def scale(self, wanted: float, least: float, cost: Callable[[float], float]) -> float:
        """The largest scale from `wanted` down to `least` at which one image's `cost` is affordable."""
        train, val = self.job.dataset.parts
        if self.frozen:
            images = min(len(train), _ENOUGH_IMAGES) + min(len(val), _ENOUGH_IMAGES // 3)
            allowed = _ENCODING_SHARE * self.gmacs / max(images, _ENOUGH_IMAGES // 3)
        else:
            allowed = self.gmacs / (3 * _LEAST_PASSES)
        while wanted > least and cost(wanted) > allowed:
            wanted = max(0.96 * wanted, least)
        return wanted

    def validation_images(self, cost: float) -> int:
        """How many images of that `cost` a validation may take."""
        count = len(self.job.dataset.val)
        return min(count, max(int(_VALIDATION_SHARE * self.gmacs / cost), 4)) if self.job.options.minutes else count
