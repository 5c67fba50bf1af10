"""Learning from another model's answers (Hinton et al., 2015; Touvron et al., 2021)."""

import logging
import math
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.checkpoints import open_checkpoint
from vitrail.engines.graph import Normalise
from vitrail.engines.placement import place
from vitrail.errors import UsageError
from vitrail.spec import Preprocess, Size
from vitrail.training.adapt import with_preprocess
from vitrail.training.features import outputs_for
from vitrail.training.frozen import frozen_engine
from vitrail.training.job import Job, backbone_of
from vitrail.training.probe import MAX_IMAGES, HeadFitter, label_loss
from vitrail.training.sampling import class_balanced_order

log = logging.getLogger(__name__)

_TEMPERATURE = 3.0
_HEAD_SHARE = 0.2  # of a timed run, at most, for fitting a teacher's head


@dataclass(frozen=True)
class Teacher:
    module: nn.Module
    normalise: Normalise
    size: Size
    columns: list[int]  # of its logits, one for each of the data's classes
    soft: bool
    multi_label: bool

    def loss(self, logits: Tensor, images: Tensor, preprocess: Preprocess) -> Tensor:
        """How far the student's `logits` are from the teacher's, on `images` normalised by the student's rule."""
        with torch.no_grad():
            mean, std = (images.new_tensor(values).view(-1, 1, 1) for values in (preprocess.mean, preprocess.std))
            pixels = F.interpolate(255 * (images * std + mean), self.size, mode="bilinear", antialias=True)
            taught = self.module(self.normalise(pixels.permute(0, 2, 3, 1)))[:, self.columns].float()
        if self.soft:
            softened = taught / _TEMPERATURE
            targets = softened.sigmoid() if self.multi_label else softened.softmax(1)
            return label_loss(logits / _TEMPERATURE, targets, self.multi_label) * _TEMPERATURE**2
        decisions = taught > 0 if self.multi_label else F.one_hot(taught.argmax(1), taught.shape[1])
        return label_loss(logits, decisions.float(), self.multi_label)


def load_teacher(job: Job, source: str) -> Teacher:
    """A model that does not know the data's classes first gets a closed-form head for them."""
    checkpoint = open_checkpoint(source)
    spec = checkpoint.spec
    labels = job.dataset.labels
    size = spec.preprocess.fixed_size or (224, 224)
    if spec.task == "classify" and set(labels) <= set(spec.labels):
        if spec.preprocess.channels != (channels := job.for_this_data(spec.preprocess).channels):
            raise UsageError(f"the teacher reads {spec.preprocess.channels} channels, and the images have {channels}")
        module = place(checkpoint.module(), job.device)
        columns = [spec.labels.index(label) for label in labels]
    else:
        log.info("The teacher does not know these classes, so it gets a new head for them.")
        spec, backbone = backbone_of(with_preprocess(checkpoint, job.for_this_data(spec.preprocess)), len(labels))
        module = place(backbone, job.device)
        columns = list(range(len(labels)))
        preprocess = replace(spec.preprocess, size=size, fit="squash", crop_fraction=1.0)
        samples = class_balanced_order(job.dataset.train, seed=0, turns=math.inf)[:MAX_IMAGES]
        engine = frozen_engine(job, backbone, preprocess, "embed", len(samples))
        outputs = outputs_for(job, engine, preprocess, samples)
        in_time = job.while_time_allows("teacher", outputs, len(samples), lambda _: _HEAD_SHARE, 4 * len(labels))
        vectors = {sample: vector for sample, (vector,) in in_time}
        fitter = HeadFitter(job, list(vectors))
        fitter.report(fitter.set_head(backbone, np.stack(list(vectors.values()))).accuracy)
    normalise = Normalise(spec.preprocess).to(job.device)
    return Teacher(module, normalise, size, columns, job.options.distill == "soft", job.dataset.multi_label)
