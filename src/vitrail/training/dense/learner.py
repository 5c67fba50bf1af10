"""Training a head on a backbone's maps.

Where compute is short the backbone stays frozen. A few views of each image then go through it once, before the first
step, and the head learns from crops of the cached maps at a tenth of the cost.
"""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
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
from vitrail.spec import Spec
from vitrail.training.dense.plan import DensePlan
from vitrail.training.dense.views import View, view_of
from vitrail.training.features import FeatureCache, frozen_engine
from vitrail.training.job import Job
from vitrail.training.learner import Learner
from vitrail.training.sampling import class_balanced_order, repeat_factors

log = logging.getLogger(__name__)

# The most that each pass of a timed run may take of the time that is left when it begins.
_VALIDATION_SHARE = 0.18
_FIRST_VIEWS_SHARE = 0.45  # an image that is not encoded by then is left out
_FURTHER_VIEWS_SHARE = 0.22
_FEWEST_VIEWS = 8
_FEWEST_TO_VALIDATE = 4
_RECENT_VIEWS = 32  # a view that does not fit in the cache is kept while about this many others are in use
_MIRRORED_UNTIL = 0.6  # of the schedule: the rest tells apart classes that are each other's mirror image


class CachedBackboneModel(nn.Module):
    """Answers as `model` does, and runs its frozen backbone only for inputs that are not in `cache`."""

    def __init__(self, model: DenseModel, cache: FeatureCache[tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.model = model
        self.cache = cache

    def forward(self, images: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        levels = zip(*map(self._features, images), strict=True)
        maps = [torch.stack([x.float() for x in level]) for level in levels]  # a CPU's autocast cannot stack fp16
        return self.model.answer(images, _from_cached(maps))

    def _features(self, image: Tensor) -> tuple[Tensor, ...]:
        key = hashlib.sha256(image.permute(1, 2, 0).contiguous().cpu().numpy().data).digest()
        if cached := self.cache.entries.get(key):
            return cached[0]
        maps = tuple(_to_cached(x[0]) for x in self.model.features(image[None]))
        self.cache.add(key, maps, sum(x.nbytes for x in maps))
        return maps


class DenseLearner(Learner):
    """A batch is the pixels, the targets, and the backbone's maps if it is frozen."""

    model: DenseModel
    plan: DensePlan

    def __init__(self, job: Job, spec: Spec, module: DenseModel, plan: DensePlan) -> None:
        super().__init__(job, spec, module, plan)
        self.decodes = not plan.frozen
        self.examples = 4 if plan.tiles == 1 else 1
        self.cache: FeatureCache[View] = FeatureCache(0)
        self.validated_model: nn.Module = module
        self.uncached_view = lru_cache(2 * max(_RECENT_VIEWS, min(plan.tiles, 4 * _RECENT_VIEWS)))(self._uncached_view)

    def prepare(self) -> None:
        job = self.job
        check_fits(self.spec, self.plan.size, training=False, batch=1, device=job.device)
        for part in self.model.backbone.modules():  # batches this small would spoil a pretrained batch norm
            if self.plan.frozen or (isinstance(part, nn.BatchNorm2d) and not job.options.scratch):
                part.requires_grad_(False)
        if job.clock.is_timed:
            val = class_balanced_order(self.dataset.val, job.options.seed)
            self.dataset = replace(self.dataset, val=val[: self.plan.validation_images])
        if self.plan.frozen:
            self.encoder = frozen_engine(job, self.model, self.spec.preprocess, "features")
            capacity = job.cache_bytes(job.device)
            used = self._encode_validation_images(capacity // 4)
            self._encode_training_images(capacity - used)
        if len(self.dataset.val) < len(job.dataset.val):
            log.info("There is time to validate on %d of the %d images.", len(self.dataset.val), len(job.dataset.val))

    def epoch(self, random: np.random.Generator) -> np.ndarray:
        samples = self.dataset.train
        indices = np.repeat(np.arange(len(samples)), repeat_factors(samples, self.plan.crops_an_image))
        if not self.plan.frozen or len(self.cache.entries) == len(samples):
            return random.permutation(indices)
        # The crops of an image come close together, so that one pass through the backbone serves them all.
        spread = max(_RECENT_VIEWS / self.plan.tiles, 1)
        return indices[np.argsort(random.permutation(len(samples))[indices] + random.uniform(0, spread, len(indices)))]

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        plan = self.plan
        if cached := self.cache.entries.get(sample.path):
            view = cached[random.integers(len(cached))]
        elif plan.frozen:
            view = self.uncached_view(index, int(random.integers(plan.tiles)))
        else:
            view = view_of(sample, self.dataset, self.spec, plan.view_size, random, augmented=True)
        if plan.frozen and isinstance(self.model, PyramidModel):
            corner = self.focus(view, random) - np.divide(plan.crop, 2)
            corner = corner.clip(0, np.subtract(plan.view_size, plan.crop))
            top, left = (corner / self.model.cell).round().astype(int) * self.model.cell
            view = view.cropped(top, left, plan.crop).recoloured(random)
        return torch.from_numpy(view.pixels.copy()), self.target(view), view.maps

    def collate(self, examples: list[Sequence[Any]]) -> Sequence[Any]:
        pixels, targets, maps = zip(*examples, strict=True)
        stacked = [torch.stack(level) for level in zip(*maps, strict=True)]
        return torch.stack(pixels), nn.utils.rnn.pad_sequence(list(targets), True, -1), stacked

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        pixels, targets, maps = batch
        mirrorable = isinstance(self.model, PyramidModel) or not maps  # DETR reads left and right from its features
        if mirrorable and progress < _MIRRORED_UNTIL and torch.rand(()) < 0.5:
            pixels = pixels.flip(2)
            targets = self.mirrored(targets, pixels.shape[2])
            maps = [x.flip(2) for x in maps]
        images = self.normalise(pixels)
        return self.losses(images, _from_cached(maps) if maps else self.model.features(images), targets)

    def focus(self, view: View, random: np.random.Generator) -> np.ndarray:
        """The row and column around which to crop."""
        return random.uniform(0, self.plan.view_size)

    def target(self, view: View) -> Tensor:
        """What `losses` is to get for one view. Targets of different lengths are padded with -1."""
        raise NotImplementedError

    def mirrored(self, targets: Tensor, width: int) -> Tensor:
        """A batch's targets, once its pictures of that `width` are mirrored."""
        raise NotImplementedError

    def losses(self, images: Tensor, maps: list[Tensor], targets: Tensor) -> dict[str, Tensor]:
        raise NotImplementedError

    def engine(self, method: str = "forward") -> TorchEngine:
        job = self.job
        return TorchEngine(self.validated_model, self.spec.preprocess, method, job.device, job.precision)

    def _encode_validation_images(self, capacity: int) -> int:
        """Cache their features, and leave out those that there is no time for. Returns the bytes used."""
        job = self.job
        cache: FeatureCache[tuple[Tensor, ...]] = FeatureCache(capacity)
        self.validated_model = CachedBackboneModel(self.model, cache)
        val = self.dataset.val
        results = self.runner().predict([sample.path for sample in val])
        in_time = job.while_time_allows(
            "validation", results, len(val), lambda _: _VALIDATION_SHARE, _FEWEST_TO_VALIDATE
        )
        self.dataset = replace(self.dataset, val=val[: sum(1 for _ in in_time)])
        return job.ranks.gather(cache.used)[0]

    def _encode_training_images(self, capacity: int) -> None:
        """Cache as many views as the plan, the time and the memory allow, one of each image in turn."""
        job = self.job
        order = class_balanced_order(self.dataset.train, job.options.seed)
        self.cache = FeatureCache(capacity)

        def read(number: int) -> View | None:
            turn, place = divmod(number, len(order))
            try:
                return self._view(order[place], turn, place)
            except UnreadableImage as error:
                job.unreadable[order[place].path] = str(error)
                return None

        def share(count: int) -> float:
            return _FIRST_VIEWS_SHARE if count < len(order) * self.plan.tiles else _FURTHER_VIEWS_SHARE

        count = 0
        views = prefetch(read, range(self.plan.views))
        for count, view in enumerate(job.while_time_allows("views", views, self.plan.views, share, _FEWEST_VIEWS), 1):
            if view:
                encoded = self._encoded(view)
                size = view.pixels.nbytes * 4 // 3 + sum(x.nbytes for x in encoded.maps)  # a mask adds a third
                self.cache.add(order[(count - 1) % len(order)].path, encoded, size)
            if self.cache.is_full:
                return
        if count < len(order):
            log.info("There is time to learn from %d of the %d images.", count, len(order))
            self.dataset = replace(self.dataset, train=order[:count])

    def _view(self, sample: Sample, turn: int, number: int) -> View:
        """The same view for the same arguments. The first turns are not augmented."""
        random = np.random.default_rng([self.job.options.seed, 2, turn, number])
        return view_of(sample, self.dataset, self.spec, self.plan.view_size, random, augmented=turn >= self.plan.tiles)

    def _uncached_view(self, index: int, turn: int) -> View:
        return self._encoded(self._view(self.dataset.train[index], turn, index))

    def _encoded(self, view: View) -> View:
        (maps,) = self.encoder.run([view.pixels])
        return replace(view, maps=tuple(_to_cached(torch.from_numpy(x).to(self.job.device)) for x in maps))


def _to_cached(feature_map: Tensor) -> Tensor:
    """(C, H, W) -> (H, W, C), in fp16."""
    return feature_map.permute(1, 2, 0).to(torch.float16, memory_format=torch.contiguous_format)


def _from_cached(maps: Sequence[Tensor]) -> list[Tensor]:
    """Batches of cached maps (B, H, W, C) -> (B, C, H, W), in fp32."""
    return [x.permute(0, 3, 1, 2).float() for x in maps]
