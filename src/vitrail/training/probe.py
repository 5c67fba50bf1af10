"""A linear head in closed form, on the vectors of a frozen backbone."""

import logging
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.nn import Backbone
from vitrail.results.intervals import wilson_interval
from vitrail.training.job import Job
from vitrail.training.sampling import class_weights

log = logging.getLogger(__name__)

MAX_IMAGES = 20_000  # a linear head gains little from more
_PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
_LOGIT_SCALES = (3.0, 5.0, 7.0, 10.0, 14.0, 20.0)
_MACS_A_SECOND = 1e10  # of one core, in double precision
_SMOOTHING = 0.005  # of the labels, or a head that made no mistake would be infinitely sure


def targets_of(samples: Sequence[Sample], classes: int) -> Tensor:
    """(N, K), with a one for each class that a sample has."""
    targets = torch.zeros(len(samples), classes)
    for row, sample in enumerate(samples):
        targets[row, list(sample.classes)] = 1
    return targets


class Ridge(NamedTuple):
    weight: Tensor  # (K, D)
    bias: Tensor  # (K,)
    accuracy: float | None  # by leave-one-out. None where no class has a second picture
    loss: float  # by leave-one-out, or 0 where there is no accuracy


class HeadFitter:
    """Fits heads for the classes of `samples`. A group of copies counts as one picture."""

    def __init__(self, job: Job, samples: Sequence[Sample]) -> None:
        self.job = job
        self.samples = samples
        self.groups = np.array([job.holdout.copies.groups[sample.path] for sample in samples])
        _, first_rows, group_of_row, sizes = np.unique_all(self.groups)
        group_weights = class_weights([samples[row] for row in first_rows]) / sizes
        self.weights = torch.from_numpy(group_weights[group_of_row])
        self.targets = targets_of(samples, len(job.dataset.labels))

    def fit(self, vectors: np.ndarray) -> Ridge:
        """`vectors` has a row for each sample."""
        return ridge(torch.from_numpy(vectors), self.targets, self.weights, self.job.dataset.multi_label, self.groups)

    def set_head(self, backbone: Backbone, vectors: np.ndarray) -> Ridge:
        """Fit each of the head's layers to its part of the vectors. Returns the last fit."""
        layers = backbone.classifiers()
        for layer, part in zip(layers, np.split(vectors, len(layers), axis=1), strict=True):
            fitted = self.fit(part)
            layer.load_state_dict({"weight": fitted.weight, "bias": fitted.bias})
        return fitted

    def report(self, accuracy: float | None) -> None:
        # Leaving an image out of the head's fit shows nothing if the backbone has learnt from it.
        roles = self.job.holdout.earlier_roles
        if accuracy is None or not all(roles[sample.path].is_unseen for sample in self.samples):
            return
        judged = self.groups[_has_other_pictures(self.targets, self.groups).numpy()]
        low, high = wilson_interval(accuracy, judged)
        interval = f"95% interval {low:.1%} to {high:.1%}"
        log.info(
            "A closed-form head gets %s of %d images by leave-one-out (%s).", f"{accuracy:.1%}", len(judged), interval
        )


def seconds_to_fit(images: int, features: int) -> float:
    """About how long `ridge` takes on one core."""
    rank = min(images, features)
    return (3 * images * features * rank + 3 * rank**3) / _MACS_A_SECOND


def ridge(vectors: Tensor, targets: Tensor, weights: Tensor, multi_label: bool, groups: np.ndarray) -> Ridge:
    """Weighted ridge regression, scaled into logits.

    One eigendecomposition gives, for every penalty, what each image would score had its group of copies been left out.
    The penalty and the scale are those that make these scores most likely, so no validation image is spent on them.
    """
    vectors = vectors.double()
    shares = (weights.double() / weights.sum())[:, None]
    centre = (shares * vectors).sum(0)
    prior = (shares * targets).sum(0)
    spread = (shares * (vectors - centre) ** 2).sum(0).sqrt()
    spread = spread + 0.05 * spread.mean() + 1e-6  # a feature that barely moves here may move a lot on new images
    x = (vectors - centre) / spread
    y = targets - prior
    variances, axes = _principal_axes(shares.sqrt() * x)
    x = x @ axes
    covariance = x.T @ (shares * y)

    judged = _has_other_pictures(targets, groups)
    truth = targets[judged]
    candidates: list[tuple[float, float, float, float, float | None]] = []
    for penalty in _PENALTIES if judged.any() else ():
        residuals = y - x @ (covariance / (variances + penalty)[:, None])
        scores = (targets - _left_out_residuals(x / (variances + penalty).sqrt(), shares, residuals, groups))[judged]
        right = ((scores > 0.5) == truth).all(1) if multi_label else scores.argmax(1) == truth.argmax(1)
        for logit_scale, offset in product(_LOGIT_SCALES, (0.3, 0.4, 0.5) if multi_label else (0.0,)):
            loss = label_loss(logit_scale * (scores - offset), truth, multi_label, _SMOOTHING).item()
            candidates.append((loss, penalty, logit_scale, offset, right.float().mean().item()))
    unjudged = (0.0, 0.1, 7.0, 0.5 if multi_label else 0.0, None)
    loss, penalty, logit_scale, offset, accuracy = min(candidates, default=unjudged)
    weight = logit_scale * (axes @ (covariance / (variances + penalty)[:, None])).T / spread
    bias = logit_scale * (prior - offset) - weight @ centre
    return Ridge(weight.float(), bias.float(), accuracy, loss)


def _principal_axes(x: Tensor) -> tuple[Tensor, Tensor]:
    """The eigenvalues and eigenvectors of xᵀx. With fewer rows than columns, they come from the smaller xxᵀ."""
    if len(x) >= x.shape[1]:
        return torch.linalg.eigh(x.T @ x)
    variances, mixtures = torch.linalg.eigh(x @ x.T)
    return variances, x.T @ mixtures / variances.clamp(min=1e-9).sqrt()


def _has_other_pictures(targets: Tensor, groups: np.ndarray) -> Tensor:
    """Whether each image's classes can be learnt without its group."""
    numbers = torch.from_numpy(np.unique(groups, return_inverse=True)[1])
    pictures_of_class = (torch.zeros(len(targets), targets.shape[1]).index_add_(0, numbers, targets) > 0).sum(0)
    return ~(targets * (pictures_of_class < 2)).any(1) & (numbers.max() > 0)


def _left_out_residuals(whitened: Tensor, shares: Tensor, residuals: Tensor, groups: np.ndarray) -> Tensor:
    """The residuals of fits that each leave one group out: (I - H)⁻¹ r, with the group's block H of the hat matrix."""
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    x = F.pad(whitened, (0, 1), value=1.0)  # the intercept
    left_out = torch.empty_like(residuals)
    for size in np.unique(sizes).tolist():
        rows = torch.from_numpy(order[starts[sizes == size, None] + np.arange(size)])  # (groups, size)
        own = x[rows]
        weighted = (own * shares[rows]).mT
        if size <= x.shape[1]:
            left_out[rows] = torch.linalg.solve_ex(torch.eye(size) - own @ weighted, residuals[rows]).result
        else:  # the same by Woodbury's identity, so that a long video needs no huge matrix
            inner = torch.linalg.solve_ex(torch.eye(x.shape[1]) - weighted @ own, weighted @ residuals[rows]).result
            left_out[rows] = residuals[rows] + own @ inner
    return left_out


def label_loss(logits: Tensor, targets: Tensor, multi_label: bool, smoothing: float = 0.0) -> Tensor:
    """The mean cross-entropy against `targets` (B, K), which may be soft."""
    if multi_label:
        return F.binary_cross_entropy_with_logits(logits.float(), targets)
    return F.cross_entropy(logits.float(), targets, label_smoothing=smoothing)
