"""Learning from another model's answers (Hinton et al., 2015; Touvron et al., 2021)."""

import logging
from dataclasses import replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.checkpoints import open_checkpoint
from vitrail.engines.graph import Normalise
from vitrail.engines.placement import place
from vitrail.planning import gmacs
from vitrail.spec import Preprocess
from vitrail.training.job import Job, backbone_of
from vitrail.training.probe import MOST_IMAGES, fit_head, label_loss, survey
from vitrail.training.sampling import some_of

log = logging.getLogger(__name__)

_TEMPERATURE = 3.0


class Teacher:
    """A frozen model. One that does not know the data's classes first gets a closed-form head for them."""

    def __init__(self, job: Job, source: str) -> None:
        checkpoint, labels = open_checkpoint(source), job.dataset.labels
        self.soft, self.multi_label = job.options.distill == "soft", job.dataset.multi_label
        own = checkpoint.spec.preprocess
        self.size = own.fixed_size or (224, 224)
        self.normalise = Normalise(own).to(job.device)
        if checkpoint.spec.task == "classify" and set(labels) <= set(checkpoint.spec.labels):
            self.module = place(checkpoint.module(), job.device)
            self.columns = [checkpoint.spec.labels.index(label) for label in labels]
            return
        log.info("The teacher does not know these classes, so it gets a new head for them.")
        _, backbone = backbone_of(checkpoint, len(labels))
        self.module, self.columns = place(backbone, job.device), list(range(len(labels)))
        affordable = job.decide("teacher", lambda: job.affordable_gmacs() / 5 / gmacs(backbone.spec, self.size))
        samples = some_of(job.dataset.train, min(max(affordable, 4 * len(labels)), MOST_IMAGES), every_class=True)
        whole = replace(job.for_this_data(own), size=self.size, fit="squash", crop_fraction=1.0)
        seen = {sample: vector for sample, (vector,) in survey(job, backbone, "embed", whole, samples)}
        fit_head(backbone, torch.from_numpy(np.stack(list(seen.values()))), list(seen), job)

    def loss(self, logits: Tensor, images: Tensor, preprocess: Preprocess) -> Tensor:
        """How far the student's `logits` are from the teacher's, on `images` normalised by the student's rule."""
        with torch.no_grad():
            mean, std = (images.new_tensor(values).view(3, 1, 1) for values in (preprocess.mean, preprocess.std))
            pixels = F.interpolate(255 * (images * std + mean), self.size, mode="bilinear", antialias=True)
            taught = self.module(self.normalise(pixels.permute(0, 2, 3, 1)))[:, self.columns].float()
        if self.soft:
            softened = taught / _TEMPERATURE
            targets = softened.sigmoid() if self.multi_label else softened.softmax(1)
            return label_loss(logits / _TEMPERATURE, targets, self.multi_label) * _TEMPERATURE**2
        decisions = taught > 0 if self.multi_label else F.one_hot(taught.argmax(1), taught.shape[1])
        return label_loss(logits, decisions.float(), self.multi_label)
