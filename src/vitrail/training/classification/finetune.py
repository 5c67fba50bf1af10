"""Fine-tuning: a closed-form head first, then as many blocks as the data turns out to need.

One frozen pass gives each image's vector, for the head, and its activations at half depth. If the head is accurate, the
upper half then learns from those activations; otherwise every layer learns. A ViT sees a random part of its tokens in
most steps, which is cheaper, and is the one augmentation that cached activations allow.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.dataset import Sample
from vitrail.engines.placement import place
from vitrail.nn import Backbone
from vitrail.planning import gmacs
from vitrail.spec import Spec
from vitrail.training.augment import random_view
from vitrail.training.classification.encoding import Encoding
from vitrail.training.classification.head import Readings, fit_head, other_readings
from vitrail.training.classification.learner import ClassifierLearner
from vitrail.training.classification.plan import ClassifierPlan, FineTunePlan, plan_fine_tune
from vitrail.training.job import Job
from vitrail.training.probe import MAX_IMAGES
from vitrail.training.replay import ReplayedTraining

_MIN_TOKENS = 32
_ALL_TOKENS_FROM = 0.92  # of the schedule: the model must also get used to whole images


class FineTune(ClassifierLearner):
    plan: FineTunePlan
    smoothing = 0.05
    validation_cost = 1.3  # training skips most tokens, and validation does not

    def __init__(
        self, job: Job, spec: Spec, backbone: Backbone, plan: FineTunePlan, cache: Mapping[Sample, Tensor]
    ) -> None:
        super().__init__(job, spec, backbone, plan)
        self.cache = cache if plan.cached else {}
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
        crop = self.plan.smallest_crop
        source = self.cache[sample] if self.plan.cached else random_view(sample, preprocess, random, crop)
        patches = math.prod(backbone.grid_at(preprocess.size)) if backbone.can_drop_patches else 0
        return source, self.target(sample), random.permutation(patches)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        source, targets, shuffled = batch
        self.frozen_vectors = {}
        inputs = source if self.plan.cached else self.normalise(source)
        kept = shuffled[:, : max(math.ceil(self.plan.tokens_kept * shuffled.shape[1]), _MIN_TOKENS)]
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
        return model.embed_tokens(x, frozen, size, kept)

    def _logits_from_cache(self, samples: Sequence[Sample]) -> Iterator[np.ndarray]:
        for start in range(0, len(samples), self.plan.batch):
            x = torch.stack([self.cache[sample] for sample in samples[start : start + self.plan.batch]])
            with self.job.autocast():
                pooled = self.pooled(x.to(self.job.device))
            yield from self.model.head(pooled.float()).cpu().numpy()


def start_fine_tune(job: Job, spec: Spec, backbone: Backbone, classifier: ClassifierPlan) -> FineTune:
    """Run the frozen pass, split again by the near copies that it shows, fit the head, and plan the rest."""
    place(backbone, job.device)
    readings = Readings(backbone, other_readings(spec.backbone) if classifier.tries_depths else [])
    encoding = Encoding(job, readings, spec.preprocess, classifier.validation_images)
    encoding.run()
    rows = encoding.rows
    train = tuple(sample for sample in job.dataset.train if sample.path not in job.unreadable)
    if job.clock.is_timed and len(train) <= MAX_IMAGES:  # the others were not compared with the validation images
        train = tuple(sample for sample in train if sample in rows)
    val = tuple(sample for sample in job.dataset.val if sample in rows)
    facts = job.facts(replace(job.dataset, train=train, val=val))
    all_blocks = len(backbone.blocks)
    accuracies = fit_head(job, readings, {sample: rows[sample] for sample in train if sample in rows})
    spec = replace(spec, backbone=backbone.spec)
    blocks = len(backbone.blocks)

    epoch_gmacs = 3 * gmacs(spec.backbone, classifier.size) * len(train)
    epochs = job.decide("affordable epochs", lambda: job.affordable_gmacs() / epoch_gmacs)
    is_cached = blocks == all_blocks and all(sample in encoding.activations for sample in (*train, *val))
    plan = plan_fine_tune(facts, spec.backbone, classifier, blocks, accuracies, epochs, is_cached)
    learner = FineTune(job, spec, backbone, job.adopt(plan), encoding.activations)
    learner.dataset = facts.dataset
    learner.frozen_vectors = {} if job.is_resumed else encoding.backbone_vectors()
    return learner
