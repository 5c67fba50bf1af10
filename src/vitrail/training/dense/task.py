"""Training a head on a backbone's maps.

Where compute is short the backbone stays frozen. A few views of each image then go through it once, before the first
step, and the head learns from crops of the kept maps at a tenth of the cost.
"""

import logging
import math
import time
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.data.prefetch import prefetch
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage
from vitrail.nn.pyramid import DenseModel, PyramidModel
from vitrail.planning import check_fits
from vitrail.progress import meter, track
from vitrail.spec import Size, Spec
from vitrail.training.dense.frozen import Remembering, packed, unpacked
from vitrail.training.dense.plan import Plan
from vitrail.training.dense.views import View, view_of
from vitrail.training.sampling import by_need
from vitrail.training.task import Recipe, Task

log = logging.getLogger(__name__)

_FIRST_VIEWS_SHARE = 0.5  # of a timed run: an image that is not encoded by then is left out
_VIEWS_SHARE = 0.3  # and further views of the images stop here
_LEAST_VIEWS = 8
_NEIGHBOURS = 32  # views that there was no room to keep are held while about this many others are in use
_MOST_ROUNDS = 12  # of views over all the images
_MIRRORED_UNTIL = 0.6  # of the schedule: the rest tells apart classes that are each other's mirror image
_MOST_EPOCHS = 200
_FULL_STEPS = 6000
_RARE = 0.2  # images of a class that a smaller share of them holds are repeated (Gupta et al., 2019)


class DenseTask(Task):
    """A batch is the pixels, the targets, and the maps where they are kept. `tiles` inputs cover a typical image."""

    model: DenseModel

    def __init__(self, plan: Plan, spec: Spec, module: DenseModel, crop: Size | None = None, tiles: int = 1) -> None:
        super().__init__(plan.job, spec, module)
        size = spec.preprocess.size
        assert size
        check_fits(spec, size, training=False, batch=1, device=self.job.device)
        self.plan, self.tiles, self.decodes = plan, tiles, not plan.frozen
        self.examples = 4 if tiles == 1 else 1
        self.cell = module.cell if isinstance(module, PyramidModel) else 1
        self.size = self._in_cells(size)
        self.crop = self._in_cells(np.minimum(crop, size)) if crop and plan.frozen else self.size
        self.views: dict[Path, list[View]] = {}
        self.unkept_view = lru_cache(2 * max(_NEIGHBOURS, min(tiles, 4 * _NEIGHBOURS)))(self._unkept_view)
        self.remembering: Remembering | None = None
        validated = plan.validation_images(tiles * plan.cost(size))
        if validated < len(self.dataset.val):
            log.info("There is time to validate on %d of the %d images.", validated, len(self.dataset.val))
            self.dataset = replace(self.dataset, val=by_need(self.dataset.val, self.job.options.seed)[:validated])
        log.info("Training %s at %dx%d.", "a head on the frozen backbone" if plan.frozen else "every layer", *size)
        for part in module.backbone.modules():  # batches this small would spoil a pretrained batch norm
            if plan.frozen or (isinstance(part, nn.BatchNorm2d) and not self.job.options.scratch):
                part.requires_grad_(False)
        if plan.frozen:
            self.eval()._encode()

    def recipe_for(self, steps: int, batch: int, rate: float, backbone_rate: float = 1e-4, **others: Any) -> Recipe:
        """`steps` is the length of a run on a frozen backbone that is given neither minutes nor epochs."""
        if not self.plan.frozen:
            batch = 4 if self.job.device == "cpu" else 8
            steps = min(_FULL_STEPS, math.ceil(self.plan.gmacs / (3 * batch * self.plan.cost(self.size))))
        epochs = min(math.ceil(steps * batch / len(self.epoch(np.random.default_rng(0)))), _MOST_EPOCHS)
        if self.job.options.scratch:
            return Recipe(epochs=epochs, batch=batch, rate=rate, backbone_rate=min(5e-4 / rate, 1), **others)
        share = backbone_rate / rate
        return Recipe(epochs=epochs, batch=batch, rate=rate, backbone_rate=share, layer_decay=0.85, **others)

    def epoch(self, random: np.random.Generator) -> np.ndarray:
        samples = self.dataset.train
        holders = Counter(chain.from_iterable(sample.classes for sample in samples))
        rarest = np.array([min((holders[each] for each in sample.classes), default=len(samples)) for sample in samples])
        crops = self.tiles * math.prod(self.size) / math.prod(self.crop)
        repeats = (crops * np.sqrt(_RARE * len(samples) / rarest).clip(1, 8)).round().astype(int)
        indices = np.repeat(np.arange(len(samples)), repeats)
        if not self.plan.frozen or len(self.views) == len(samples):
            return random.permutation(indices)
        # The crops of an image come close together, so that one pass through the backbone serves them all.
        spread = max(_NEIGHBOURS / self.tiles, 1)
        return indices[np.argsort(random.permutation(len(samples))[indices] + random.uniform(0, spread, len(indices)))]

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        if kept := self.views.get(sample.path):
            view = kept[random.integers(len(kept))]
        elif self.plan.frozen:
            view = self.unkept_view(index, int(random.integers(self.tiles)))
        else:
            view = view_of(sample, self.dataset, self.spec, self.size, random, augmented=True)
        if self.plan.frozen and isinstance(self.model, PyramidModel):
            start = (self.focus(view, random) - np.divide(self.crop, 2)).clip(0, np.subtract(self.size, self.crop))
            top, left = (start / self.cell).round().astype(int) * self.cell
            view = view.cropped(top, left, self.crop).recoloured(random)
        return torch.from_numpy(view.pixels.copy()), self.target(view), view.maps

    def collate(self, examples: list[Sequence[Any]]) -> Sequence[Any]:
        pixels, targets, maps = zip(*examples, strict=True)
        stacked = [torch.stack(level) for level in zip(*maps, strict=True)]
        return torch.stack(pixels), nn.utils.rnn.pad_sequence(list(targets), True, -1), stacked

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        pixels, targets, maps = batch
        mirrorable = isinstance(self.model, PyramidModel) or not maps  # DETR reads left and right from its features
        if mirrorable and progress < _MIRRORED_UNTIL and torch.rand(()) < 0.5:
            pixels, targets, maps = pixels.flip(2), self.mirrored(targets, pixels.shape[2]), [x.flip(2) for x in maps]
        images = self.normalise(pixels)
        return self.losses(images, unpacked(maps) if maps else self.model.features(images), targets)

    def focus(self, view: View, random: np.random.Generator) -> np.ndarray:
        """The row and column around which to crop."""
        return random.uniform(0, self.size)

    def target(self, view: View) -> Tensor:
        """What `losses` is to get for one view. Targets of different lengths are padded with -1."""
        raise NotImplementedError

    def mirrored(self, targets: Tensor, width: int) -> Tensor:
        """A batch's targets, once its pictures of that `width` have changed left for right."""
        raise NotImplementedError

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        raise NotImplementedError

    def engine(self, method: str = "forward") -> TorchEngine:
        job = self.job
        return TorchEngine(self.remembering or self.model, self.spec.preprocess, method, job.device, job.precision)

    @torch.no_grad()
    def _encode(self) -> None:
        """Keep the features of the validation images, and of as many training views as time and memory allow."""
        job, order = self.job, by_need(self.dataset.train, self.job.options.seed)
        began, seconds = time.time(), max(job.seconds_left(), 1e-3)
        room = job.room(job.device)
        self.remembering = Remembering(self.model, room // 4)
        paths = [sample.path for sample in self.dataset.val]
        deque(track(self.runner().predict(paths), "Encoding validation images", len(paths)), maxlen=0)
        room -= room // 4 - self.remembering.room

        one_round = len(order) * self.tiles
        most = one_round * min(_MOST_ROUNDS, job.options.epochs or _MOST_ROUNDS)
        if not job.options.minutes:
            affordable = int(_VIEWS_SHARE * self.plan.gmacs / self.plan.cost(self.size)) - len(paths) * self.tiles
            most = min(most, max(affordable, one_round))
        most, resumed = job.decisions.get("views", most), "views" in job.decisions

        def make(number: int) -> View | UnreadableImage:
            turn, place = divmod(number, len(order))
            try:
                return self._view(order[place], turn, place)
            except UnreadableImage as error:
                return error

        count, full = 0, False
        with meter("Encoding training images") as report:
            for count, view in enumerate(prefetch(make, range(most)), 1):
                if isinstance(view, UnreadableImage):
                    job.unreadable.add(str(view))
                else:
                    view = self._encoded(view)
                    self.views.setdefault(order[(count - 1) % len(order)].path, []).append(view)
                    room -= view.pixels.nbytes * 4 // 3 + sum(x.nbytes for x in view.maps)
                spent = (time.time() - began) / seconds
                late = spent > (_FIRST_VIEWS_SHARE if count < one_round else _VIEWS_SHARE)
                report(max(count / most, min(count / one_round, spent / _VIEWS_SHARE)))
                late, full = job.ranks.gather((late and not resumed and count >= _LEAST_VIEWS, room < 0))[0]
                if late or full:
                    break
        job.decisions["views"] = count
        if count < len(order) and not full:
            log.info("There is time to learn from %d of the %d images.", count, len(order))
            self.dataset = replace(self.dataset, train=order[:count])

    def _view(self, sample: Sample, turn: int, number: int) -> View:
        """The same for the same arguments. The first turns are left plain."""
        random = np.random.default_rng([self.job.options.seed, 2, turn, number])
        return view_of(sample, self.dataset, self.spec, self.size, random, augmented=turn >= self.tiles)

    def _unkept_view(self, index: int, turn: int) -> View:
        return self._encoded(self._view(self.dataset.train[index], turn, index))

    @torch.no_grad()
    def _encoded(self, view: View) -> View:
        pixels = torch.from_numpy(view.pixels)[None].to(self.job.device)
        with self.job.autocast():
            return replace(view, maps=packed(self.model.features(self.normalise(pixels))))

    def _in_cells(self, size: Any) -> Size:
        height, width = (-(-int(side) // self.cell) * self.cell for side in size)
        return height, width
