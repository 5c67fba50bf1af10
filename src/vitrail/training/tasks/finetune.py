"""Fine-tuning: a closed-form head first, then as many blocks as the data turns out to need."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.spec import Spec
from vitrail.training.augment import random_view
from vitrail.training.job import Job, freeze_below
from vitrail.training.probe import MOST_IMAGES, fit_head, survey
from vitrail.training.replay import ReplayedTraining
from vitrail.training.sampling import by_need, some_of
from vitrail.training.sizing import typical_size
from vitrail.training.task import Recipe
from vitrail.training.tasks.labelled import Labelled

log = logging.getLogger(__name__)

_FAMILIAR = 0.9  # where the closed-form head scores this, the lower half of the backbone suits the data as it is
_SOLVED = 0.995
_FEWEST_TOKENS = 32
_ALL_TOKENS_FROM = 0.92  # of the schedule: the model must also get used to whole images
_AMPLE_EPOCHS = 8  # with time for this many whole passes, fresh crops are worth more than the cache
_SURVEY_SHARE = 0.45  # of a timed run's arithmetic
_SHORT_SURVEY_SHARE, _IMAGES_BEFORE_STEPS = 0.85, 3000  # up to here, more images for the head beat a few steps


class Halves(nn.Module):
    """A backbone that shows the activations between its lower and upper half, beside the pooled vectors."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.middle = backbone, len(backbone.blocks) // 2

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        x = self.lower(images, self.middle)
        return self.backbone.pool(self.backbone.encode(x, self.middle)), x

    def lower(self, images: Tensor, blocks: int) -> Tensor:
        return self.backbone.run(self.backbone.stem(images), stop=blocks)

    def pooled(self, first: int, cached: bool, source: Tensor, kept: Tensor | None = None) -> Tensor:
        """From images, or from `cached` activations. From block `first` on, a ViT sees only the patches `kept`."""
        x = source.float() if cached else self.lower(source, first)
        if kept is not None:
            x = self.backbone.keep_patches(x, kept)
        return self.backbone.pool(self.backbone.encode(x, first))


class FineTune(Labelled):
    """One frozen pass gives the head, a measure of how familiar the data is, and the activations at half depth.

    Familiar data then trains the upper half from those activations; other data trains every layer. A ViT sees a random
    part of its tokens in most steps, which is both cheaper and the augmentation that cached activations allow.
    """

    warm = True
    smoothing = 0.05

    def __init__(self, job: Job, spec: Spec, backbone: Backbone) -> None:
        super().__init__(job, spec, backbone)
        self.halves = Halves(backbone)
        self.cache: dict[Sample, Tensor] = {}
        self.vectors: dict[Sample, np.ndarray] = {}  # of the frozen backbone
        accuracy = self._probe()
        is_familiar = accuracy is None or accuracy >= _FAMILIAR
        on_cpu, options = job.device == "cpu", job.options
        time_for = job.decide("time for", lambda: job.affordable_gmacs() / (3 * self.gmacs * len(self.dataset.train)))
        ample = time_for > _AMPLE_EPOCHS if options.minutes else not on_cpu
        tune = options.tune or job.decide("tune", lambda: "full" if not is_familiar and time_for > 1 else "upper")
        # The first blocks read fine detail, and pictures that were much enlarged have none to teach them.
        enlarged = not options.tune and 2 * max(typical_size(self.dataset)) <= max(self.size)
        self.first = self.halves.middle if tune == "upper" else len(backbone.blocks) // 6 * enlarged
        if self.first:
            freeze_below(backbone, self.first)
        for part in backbone.modules():  # small batches would move the features from under the head
            if isinstance(part, nn.BatchNorm2d):
                part.requires_grad_(False)
        if ample or tune != "upper":
            self.cache = {}
        self.decodes = not self.cache
        self.pooled = ReplayedTraining(backbone, partial(self.halves.pooled, self.first, bool(self.cache)))
        self.tokens_kept = 0.5 if ample else 0.35 if tune == "upper" else 0.25
        self.crop = 0.7 if ample or not spec.backbone.can_drop_patches else 1.0

        batch = 16 if self.first or not on_cpu else 8
        epochs = min(max(round(3000 / len(self.dataset.train)), 4), 12) * (1 if on_cpu else 2)
        # Without validation images, nothing could show that further training does not harm.
        is_enough = not self.dataset.val or (accuracy or 0) >= _SOLVED
        is_asked = options.tune or options.minutes or options.epochs
        self.finished = tune == "head" or (is_enough and not is_asked)
        self.recipe = Recipe(
            epochs=epochs,
            batch=batch,
            rate=spec.backbone.fine_tuning_rate * math.sqrt(batch / 16),
            layer_decay=0.85,
            checks=6 if ample or epochs > 4 else 2,
            patience=4,
        )
        stage = "Nothing more to train" if self.finished else f"Training {'the upper' if self.first else 'all'} layers"
        log.info("%s.", stage)

    def _probe(self) -> float | None:
        """Fit the head, and fill the cache if every image's activations fit in it."""
        job, dataset = self.job, self.dataset
        passes = job.decide("survey", lambda: job.affordable_gmacs() / self.gmacs)
        affordable = max(_SURVEY_SHARE * passes, min(_SHORT_SURVEY_SHARE * passes, _IMAGES_BEFORE_STEPS))
        count = min(max(affordable - len(dataset.val), 4 * len(dataset.labels)), MOST_IMAGES)
        train = by_need(dataset.train, seed=0, turns=count)[: int(count)]
        samples = [*dataset.val, *train]
        caching = len(train) == len(dataset.train) and not job.options.tune and not self.teacher
        room = job.room("cpu")
        lost = set(samples)
        for sample, (vector, middle) in survey(job, self.halves, "forward", self.spec.preprocess, samples):
            lost.discard(sample)
            self.vectors[sample] = vector.copy()
            if caching and 2 * middle.size * len(samples) <= room:
                self.cache[sample] = torch.from_numpy(middle).clamp(-6e4, 6e4).half()
        if lost.issuperset(train):
            raise VitrailError("none of the training images can be read")

        job.hold_out(job.holdout.with_vectors(self.vectors))
        whole = tuple(sample for sample in job.dataset.train if sample not in lost)
        val = [sample for sample in job.dataset.val if sample in self.vectors]
        self.dataset = replace(dataset, train=whole, val=some_of(val, self.most_validated, every_class=False))
        if not self.cache.keys() >= set(whole):
            self.cache = {}
        fitted = [sample for sample in whole if sample in self.vectors]
        return fit_head(self.backbone, torch.from_numpy(np.stack([self.vectors[s] for s in fitted])), fitted, job)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        source = self.cache[sample] if self.cache else random_view(sample, self.spec.preprocess, random, self.crop)
        backbone = self.spec.backbone
        patches = math.prod(backbone.grid_at(self.size)) if backbone.can_drop_patches else 0
        return source, self.target(sample), random.permutation(patches)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        source, targets, shuffled = batch
        self.vectors = {}
        images = source if self.cache else self.normalise(source)
        kept = shuffled[:, : max(math.ceil(self.tokens_kept * shuffled.shape[1]), _FEWEST_TOKENS)]
        pooled = self.pooled(images, kept) if progress < _ALL_TOKENS_FROM else self.pooled(images)
        return self.losses(pooled, targets, images)

    def validation_logits(self) -> Iterable[tuple[Sample, np.ndarray]]:
        val = self.dataset.val
        if self.vectors:  # no step has been taken
            logits = (self.backbone.head(torch.from_numpy(self.vectors[s]).to(self.job.device)) for s in val)
            return zip(val, (row.cpu().numpy() for row in logits), strict=True)
        if self.cache:
            return zip(val, self.job.ranks.share(self._from_cache, val), strict=True)
        return super().validation_logits()

    def _from_cache(self, samples: Sequence[Sample]) -> Iterator[np.ndarray]:
        for start in range(0, len(samples), self.recipe.batch):
            x = torch.stack([self.cache[sample] for sample in samples[start : start + self.recipe.batch]])
            with self.job.autocast():
                pooled = self.pooled(x.to(self.job.device))
            yield from self.backbone.head(pooled.float()).cpu().numpy()
