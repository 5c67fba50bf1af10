"""Training a head on a backbone's maps.

Where compute is short the backbone stays frozen. A few views of each image then go through it once, before the first
step, and the head learns from crops of the cached maps at a tenth of the cost.
"""

import hashlib
import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, tee
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.data.prefetch import prefetch
from vitrail.engines.base import Engine, Outputs
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage
from vitrail.inference.scale import dense_head
from vitrail.nn.pyramid import DenseModel, PyramidModel
from vitrail.planning import check_fits
from vitrail.spec import Spec
from vitrail.spec.dense import PicturesSpec
from vitrail.training.dense.plan import DensePlan
from vitrail.training.dense.views import Scene, View
from vitrail.training.dense.zoom import fit_zoom
from vitrail.training.features import FeatureCache
from vitrail.training.frozen import frozen_engine
from vitrail.training.job import Job
from vitrail.training.learner import Learner
from vitrail.training.sampling import class_balanced_order, repeat_factors, some_of

log = logging.getLogger(__name__)

# The most that each pass of a timed run may take of the time that is left when it begins.
_VALIDATION_SHARE = 0.18
_FIRST_VIEWS_SHARE = 0.45  # an image that is not encoded by then is left out
_FURTHER_VIEWS_SHARE = 0.22
_MIN_VIEWS = 8
_MIN_TO_VALIDATE = 4  # inputs
_VIEWS_A_DECODING = 8  # of an image that is tiled
_PICTURES_TO_ZOOM = 32
_RECENT_VIEWS = 32  # a view that does not fit in the cache is kept while about this many others are in use
_MIRRORED_UNTIL = 0.6  # of the schedule: the rest tells apart classes that are each other's mirror image


class CachedBackboneModel(nn.Module):
    """Answers as `model` does, and runs its frozen backbone only for inputs that are not in `cache`."""

    def __init__(self, model: DenseModel, cache: FeatureCache[tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.model = model
        self.cache = cache

    def forward(self, images: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        return self.model.answer(images, self.features(images))

    def features(self, images: Tensor) -> list[Tensor]:
        levels = zip(*map(self._features, images), strict=True)
        maps = [torch.stack([x.float() for x in level]) for level in levels]  # a CPU's autocast cannot stack fp16
        return _from_cached(maps)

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
        self.validation_cost *= 1 if plan.tiles == 1 else 2 * plan.tiles
        self.pictures_to_zoom: list[np.ndarray] = []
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
            preprocess = replace(self.spec.preprocess, size=self.plan.view_size, fit="squash")
            taps = self.model.taps if isinstance(self.model, PyramidModel) else None
            self.encoder = frozen_engine(job, self.model, preprocess, "features", self.plan.views, taps)
            capacity = job.cache_bytes(job.device)
            used = self._encode_validation_images(capacity // 4)
            self._encode_training_images(capacity - used)
        self.pictures_to_zoom = self._pictures_to_zoom()
        if self.plan.frozen:
            self._fit_zoom(self.encoder)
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
            view = Scene(sample, self.dataset, self.spec, plan.view_size).augmented_view(random)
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

    def validate(self) -> dict[str, Any]:
        if not self.plan.frozen:
            self._fit_zoom(self.engine("features"))
        pictures = self._pictures()
        return super().validate() | {"_zoom": (pictures.zoom_weights, pictures.zoom_bias)}

    def finish(self, figures: Mapping[str, Any]) -> None:
        if "_zoom" in figures:
            self._set_zoom(*figures["_zoom"])
        elif not self.plan.frozen:
            self._fit_zoom(self.engine("features"))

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
        fewest = math.ceil(_MIN_TO_VALIDATE / self.plan.tiles)
        in_time = job.while_time_allows("validation", results, len(val), lambda _: _VALIDATION_SHARE, fewest)
        self.dataset = replace(self.dataset, val=val[: sum(1 for _ in in_time)])
        return job.ranks.gather(cache.used)[0]

    def _encode_training_images(self, capacity: int) -> None:
        """Cache as many views as the plan, the time and the memory allow, a few of each image in turn."""
        job = self.job
        plan = self.plan
        order = class_balanced_order(self.dataset.train, job.options.seed)
        at_once = min(plan.tiles, _VIEWS_A_DECODING)
        self.cache = FeatureCache(capacity)

        def read(number: int) -> list[tuple[int, View]]:
            visit, place = divmod(number, len(order))
            turns = range(visit * at_once, (visit + 1) * at_once)
            return [(place, view) for view in self._readable_views(order[place], place, turns)]

        def share(count: int) -> float:
            return _FIRST_VIEWS_SHARE if count < len(order) * plan.tiles else _FURTHER_VIEWS_SHARE

        views, ahead = tee(chain.from_iterable(prefetch(read, range(math.ceil(plan.views / at_once)))))
        encoded = zip(views, self.encoder.run(view.pixels for _, view in ahead), strict=True)
        reached = 0
        count = 0
        for (place, view), maps in job.while_time_allows("views", encoded, plan.views, share, _MIN_VIEWS):
            size = view.pixels.nbytes * 4 // 3 + sum(x.size * 2 for x in maps)  # a mask adds a third
            self.cache.add(order[place].path, self._with_maps(view, maps), size)
            reached = max(reached, place + 1)
            count += 1
            if self.cache.is_full:
                return
        if job.clock.is_timed and 0 < count < plan.views and reached < len(order):
            log.info("There is time to learn from %d of the %d images.", reached, len(order))
            self.dataset = replace(self.dataset, train=order[:reached])

    def _views(self, sample: Sample, number: int, turns: Iterable[int]) -> list[View]:
        """The same views for the same arguments. Those of the first turns cover the picture and are not augmented."""
        seed = self.job.options.seed
        scene = Scene(sample, self.dataset, self.spec, self.plan.view_size)
        frames = scene.plain_frames(np.random.default_rng([seed, 3, number]))
        return [
            scene.plain_view(frames[turn])
            if turn < len(frames)
            else scene.augmented_view(np.random.default_rng([seed, 2, turn, number]))
            for turn in turns
        ]

    def _readable_views(self, sample: Sample, number: int, turns: Iterable[int]) -> list[View]:
        try:
            return self._views(sample, number, turns)
        except UnreadableImage as error:
            self.job.unreadable[sample.path] = str(error)
            return []

    def _uncached_view(self, index: int, turn: int) -> View:
        (view,) = self._views(self.dataset.train[index], index, [turn])
        (maps,) = self.encoder.run([view.pixels])
        return self._with_maps(view, maps)

    def _with_maps(self, view: View, maps: Outputs) -> View:
        return replace(view, maps=tuple(_to_cached(torch.from_numpy(x).to(self.job.device)) for x in maps))

    def _pictures_to_zoom(self) -> list[np.ndarray]:
        """A few views at the training scale, without their padding."""
        views = list(chain.from_iterable(self.cache.entries.values()))
        if not any(view.filled for view in views):
            samples = some_of(self.dataset.train, _PICTURES_TO_ZOOM)
            turns = range(min(self.plan.tiles, 2))
            views = [view for place, each in enumerate(samples) for view in self._readable_views(each, place, turns)]
        pictures = [view.pixels[: view.filled[0], : view.filled[1]] for view in views if view.filled]
        return [pictures[place] for place in np.random.default_rng(0).permutation(len(pictures))[:_PICTURES_TO_ZOOM]]

    def _fit_zoom(self, engine: Engine) -> None:
        """Give `spec` a zoom estimator for the backbone that `engine` runs."""
        if self.pictures_to_zoom:
            self._set_zoom(*fit_zoom(engine, self.pictures_to_zoom, self.plan.view_size, self.plan.zoom_rounds))

    def _set_zoom(self, weights: Sequence[float], bias: float) -> None:
        self._change_head(pictures=replace(self._pictures(), zoom_weights=tuple(weights), zoom_bias=bias))

    def _pictures(self) -> PicturesSpec:
        pictures = dense_head(self.spec).pictures
        assert pictures
        return pictures

    def _change_head(self, **changes: Any) -> None:
        self.spec = replace(self.spec, head=replace(dense_head(self.spec), **changes))  # type: ignore[arg-type]


def _to_cached(feature_map: Tensor) -> Tensor:
    """(C, H, W) -> (H, W, C), in fp16."""
    return feature_map.permute(1, 2, 0).to(torch.float16, memory_format=torch.contiguous_format)


def _from_cached(maps: Sequence[Tensor]) -> list[Tensor]:
    """Batches of cached maps (B, H, W, C) -> (B, C, H, W), in fp32."""
    return [x.permute(0, 3, 1, 2).float() for x in maps]
