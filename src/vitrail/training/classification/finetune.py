"""Fine-tuning: a closed-form head first, then as many blocks as the data turns out to need.

One frozen pass gives each image's vector, for the head, and its activations at half depth. If the head is accurate, the
upper half then learns from those activations; otherwise every layer learns. A ViT sees a random part of its tokens in
most steps, which is cheaper, and is the one augmentation that cached activations allow.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.engines.placement import place
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.nn.stems import image_size
from vitrail.planning import gmacs
from vitrail.spec import Spec
from vitrail.training.augment import random_view
from vitrail.training.classification.learner import ClassifierLearner
from vitrail.training.classification.plan import ClassifierPlan, FineTunePlan, plan_fine_tune
from vitrail.training.features import FeatureCache, frozen_engine, outputs_for
from vitrail.training.job import Job
from vitrail.training.probe import MOST_IMAGES, fit_head
from vitrail.training.replay import ReplayedTraining
from vitrail.training.sampling import class_balanced_order, some_of

_FEWEST_TOKENS = 32
_ALL_TOKENS_FROM = 0.92  # of the schedule: the model must also get used to whole images
_PASS_SHARE = 0.45  # of a timed run, at most, for the frozen pass
_LONG_PASS_SHARE = 0.85  # where the head is all that learns, or has so few images that more of them beat a few steps
_FEW_IMAGES = 3000


class FineTune(ClassifierLearner):
    plan: FineTunePlan
    smoothing = 0.05
    validation_cost = 1.3  # training skips most tokens, and validation does not

    def __init__(
        self, job: Job, spec: Spec, backbone: Backbone, plan: FineTunePlan, cache: FeatureCache[Tensor]
    ) -> None:
        super().__init__(job, spec, backbone, plan)
        self.cache = cache if plan.cached else FeatureCache(0)
        self.decodes = not plan.cached
        self.pooled = ReplayedTraining(backbone, self._pooled)
        self.frozen_vectors: dict[Sample, np.ndarray] = {}  # they serve for validation until the first step

    def prepare(self) -> None:
        super().prepare()
        if self.plan.frozen_blocks:
            for group in self.model.layer_groups()[: self.plan.frozen_blocks + 1]:
                group.requires_grad_(False)
        for part in self.model.modules():  # the statistics of small batches would change the features under the head
            if isinstance(part, nn.BatchNorm2d):
                part.requires_grad_(False)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        preprocess = self.spec.preprocess
        backbone = self.spec.backbone
        assert preprocess.size
        cached = self.cache.entries.get(sample)
        source = cached[0] if cached else random_view(sample, preprocess, random, self.plan.smallest_crop)
        patches = math.prod(backbone.grid_at(preprocess.size)) if backbone.can_drop_patches else 0
        return source, self.target(sample), random.permutation(patches)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        source, targets, shuffled = batch
        self.frozen_vectors = {}
        inputs = source if self.plan.cached else self.normalise(source)
        kept = shuffled[:, : max(math.ceil(self.plan.tokens_kept * shuffled.shape[1]), _FEWEST_TOKENS)]
        pooled = self.pooled(inputs, kept) if progress < _ALL_TOKENS_FROM else self.pooled(inputs)
        return self.losses(pooled, targets, inputs)

    def validation_logits(self) -> Iterable[tuple[Sample, np.ndarray]]:
        val = self.dataset.val
        if self.frozen_vectors:
            vectors = (torch.from_numpy(self.frozen_vectors[sample]).to(self.job.device) for sample in val)
            return zip(val, (self.model.head(vector).cpu().numpy() for vector in vectors), strict=True)
        if self.plan.cached:
            return zip(val, self.job.ranks.share(self._logits_from_cache, val), strict=True)
        return super().validation_logits()

    def _pooled(self, inputs: Tensor, kept: Tensor | None = None) -> Tensor:
        """From images, or from cached activations. After the frozen blocks, a ViT sees only the patches `kept`."""
        model = self.model
        frozen = self.plan.frozen_blocks
        size = self.spec.preprocess.size
        x = inputs.float() if self.plan.cached else model.run(model.stem(inputs), stop=frozen, size=size)
        return model.pool(model.encode(x, frozen, size, kept))

    def _logits_from_cache(self, samples: Sequence[Sample]) -> Iterator[np.ndarray]:
        for start in range(0, len(samples), self.plan.batch):
            x = torch.stack([self.cache.entries[sample][0] for sample in samples[start : start + self.plan.batch]])
            with self.job.autocast():
                pooled = self.pooled(x.to(self.job.device))
            yield from self.model.head(pooled.float()).cpu().numpy()


class WithMiddleActivations(nn.Module):
    """Returns a backbone's pooled vectors, and its activations at half depth."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        middle = len(self.backbone.blocks) // 2
        size = image_size(images)
        x = self.backbone.run(self.backbone.stem(images), stop=middle, size=size)
        return self.backbone.pool(self.backbone.encode(x, middle, size)), x


def start_fine_tune(job: Job, spec: Spec, backbone: Backbone, classifier: ClassifierPlan) -> FineTune:
    """Run the frozen pass, split again by the near copies that it shows, fit the head, and plan the rest."""
    place(backbone, job.device)
    vectors, cache = _frozen_pass(job, spec, backbone, classifier)
    job.holdout = job.holdout.with_vectors(vectors)
    train = tuple(sample for sample in job.dataset.train if sample.path not in job.unreadable)
    if job.clock.is_timed and len(train) <= MOST_IMAGES:  # the others were not compared with the validation images
        train = tuple(sample for sample in train if sample in vectors)
    val = tuple(sample for sample in job.dataset.val if sample in vectors)
    facts = job.facts(replace(job.dataset, train=train, val=val))
    head_accuracy = fit_head(backbone, {sample: vectors[sample] for sample in train if sample in vectors}, job)

    accuracy = job.decide("accuracy", lambda: head_accuracy)
    epoch_gmacs = 3 * gmacs(spec.backbone, classifier.size) * len(train)
    epochs = job.decide("affordable epochs", lambda: job.affordable_gmacs() / epoch_gmacs)
    is_cached = all(sample in cache.entries for sample in (*train, *val))
    plan = plan_fine_tune(facts, spec.backbone, classifier, len(backbone.blocks), accuracy, epochs, is_cached)
    learner = FineTune(job, spec, backbone, job.adopt(plan), cache)
    learner.dataset = facts.dataset
    learner.frozen_vectors = {} if job.is_resumed else vectors
    return learner


def _frozen_pass(
    job: Job, spec: Spec, backbone: Backbone, classifier: ClassifierPlan
) -> tuple[dict[Sample, np.ndarray], FeatureCache[Tensor]]:
    """The vectors of as many images as there is time for, and their activations if those of all can be cached."""
    options = job.options
    dataset = job.dataset
    val = some_of(dataset.val, classifier.validation_images or len(dataset.val))
    train = class_balanced_order(dataset.train, seed=0, turns=math.inf)[:MOST_IMAGES]
    samples = [*val, *train]

    def share(count: int) -> float:
        is_long = options.tune == "head" or (count < _FEW_IMAGES and not options.teacher)
        return _LONG_PASS_SHARE if is_long else _PASS_SHARE

    engine = frozen_engine(job, WithMiddleActivations(backbone), spec.preprocess, "forward")
    outputs = outputs_for(job, engine, spec.preprocess, samples)
    least = len(val) + 4 * len(dataset.labels)
    may_cache = len(train) == len(dataset.train) and not options.tune and not options.teacher
    cache: FeatureCache[Tensor] = FeatureCache(job.cache_bytes("cpu"))
    vectors = {}
    for sample, (vector, middle) in job.while_time_allows("head", outputs, len(samples), share, least):
        vectors[sample] = vector.copy()
        size = 2 * middle.size  # in fp16
        if may_cache and size * len(samples) <= cache.capacity:
            cache.add(sample, torch.from_numpy(middle).clamp(-6e4, 6e4).half(), size)
    if vectors.keys().isdisjoint(train):
        raise VitrailError("none of the training images can be read")
    return vectors, cache
