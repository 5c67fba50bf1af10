"""A linear head in closed form, on the vectors of a frozen backbone."""

from collections.abc import Iterator, Sequence
from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.data.dataset import Dataset, Sample
from vitrail.engines.base import Outputs
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage
from vitrail.nn import Backbone
from vitrail.nn.vit import DistilledHead
from vitrail.progress import track
from vitrail.spec import Preprocess
from vitrail.training.job import Job
from vitrail.training.sampling import rarity

MOST_IMAGES = 20_000  # a linear head gains little from more
_PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
_SHARPNESSES = (3, 5, 7, 10, 14, 20)
_DOUBT = 0.005  # label smoothing, or a head that made no mistake would be infinitely sure


def survey(
    job: Job, module: nn.Module, method: str, preprocess: Preprocess, samples: Sequence[Sample]
) -> Iterator[tuple[Sample, Outputs]]:
    """Each readable sample with the outputs of `module.method` for it. The ranks share the work."""
    engine = TorchEngine(module.eval(), preprocess, method, job.device, job.precision)
    answers = job.ranks.share(lambda paths: engine.answer(paths, preprocess), [sample.path for sample in samples])
    for sample, answer in zip(samples, track(answers, "Reading the images", len(samples)), strict=True):
        if isinstance(answer, UnreadableImage):
            job.unreadable.add(str(answer))
        else:
            yield sample, answer.outputs


def targets_of(samples: Sequence[Sample], classes: int) -> Tensor:
    """(N, K), with a one for each class that a sample has."""
    targets = torch.zeros(len(samples), classes)
    for row, sample in enumerate(samples):
        targets[row, list(sample.classes)] = 1
    return targets


@torch.no_grad()
def fit_head(backbone: Backbone, vectors: Tensor, samples: Sequence[Sample], dataset: Dataset) -> float:
    """Set the backbone's head from `vectors` (N, D). Returns its leave-one-out accuracy."""
    targets, weights = targets_of(samples, len(dataset.labels)), torch.from_numpy(rarity(samples)).float()
    head = backbone.head
    layers = [head.labels, head.teacher] if isinstance(head, DistilledHead) else [head]
    for layer, part in zip(layers, vectors.chunk(len(layers), dim=1), strict=True):
        weight, bias, accuracy = ridge(part, targets, weights, dataset.multi_label)
        layer.load_state_dict({"weight": weight, "bias": bias})
    return accuracy


def ridge(vectors: Tensor, targets: Tensor, weights: Tensor, multi_label: bool) -> tuple[Tensor, Tensor, float]:
    """Weighted ridge regression, scaled into logits. Returns the weight (K, D), the bias (K,) and the accuracy.

    One eigendecomposition gives, for every penalty, what each image would score had it been left out. The penalty and
    the scale are those that make these scores most likely, so no validation image is spent on them.
    """
    shares = (weights / weights.sum())[:, None]
    centre, prior = (shares * vectors).sum(0), (shares * targets).sum(0)
    spread = (shares * (vectors - centre) ** 2).sum(0).sqrt()
    spread = spread + 0.05 * spread.mean() + 1e-6  # a feature that barely moves here may move a lot on new images
    x, y = (vectors - centre) / spread, targets - prior
    variances, axes = torch.linalg.eigh((x.T @ (shares * x)).double())
    variances, x = variances.float(), x @ axes.float()
    covariance, candidates = x.T @ (shares * y), []
    for penalty in _PENALTIES:
        solution = covariance / (variances + penalty)[:, None]
        leverage = shares * (1 + (x**2 / (variances + penalty)).sum(1, keepdim=True))
        held_out = targets - (y - x @ solution) / (1 - leverage).clamp(min=1e-4)
        right = ((held_out > 0.5) == targets).all(1) if multi_label else held_out.argmax(1) == targets.argmax(1)
        for sharpness, offset in product(_SHARPNESSES, (0.3, 0.4, 0.5) if multi_label else (0.0,)):
            loss = label_loss(sharpness * (held_out - offset), targets, multi_label, _DOUBT).item()
            candidates.append((loss, penalty, sharpness, offset, right.float().mean().item()))
    _, penalty, sharpness, offset, accuracy = min(candidates)
    weight = sharpness * (axes.float() @ (covariance / (variances + penalty)[:, None])).T / spread
    return weight, sharpness * (prior - offset) - weight @ centre, accuracy


def label_loss(logits: Tensor, targets: Tensor, multi_label: bool, smoothing: float = 0.0) -> Tensor:
    """The mean cross-entropy against `targets` (B, K), which may be soft."""
    if multi_label:
        return F.binary_cross_entropy_with_logits(logits.float(), targets)
    return F.cross_entropy(logits.float(), targets, label_smoothing=smoothing)
