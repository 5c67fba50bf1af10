"""A quick pass's own head, fitted in closed form to the original's logits."""

import torch
from torch import Tensor

from vitrail.nn.cascade import KernelHead
from vitrail.optimize.reference import Reference

_PENALTY = 0.03  # beside a kernel whose diagonal is 1
MIN_IMAGES_A_CLASS = 5  # on average
# Gaussian priors of the numbers that turn a class's score into its logit.
_USUAL_SCALE = 1.0
_MEAN_SCALE_DEVIATION = 1.0
_CLASS_SCALE_DEVIATION = 0.3
_CLASS_BIAS_DEVIATION = 1.0


def can_learn(reference: Reference) -> bool:
    """Whether there are images enough. A head could never answer with a class that none of them shows."""
    counts = reference.decisions(reference.logits).sum(0)
    return bool(counts.min() > 0) and len(reference.logits) >= MIN_IMAGES_A_CLASS * len(counts)


@torch.no_grad()
def fit_kernel_head(vectors: Tensor, reference: Reference) -> tuple[KernelHead, Tensor]:
    """Kernel ridge regression on `vectors` (N, D). Also returns each image's logits from a fit that leaves it out.

    There is no intercept, so an image that is unlike all the examples gets no clear answer, and takes the next pass.
    """
    count, features = vectors.shape
    head = KernelHead(features, count, reference.logits.shape[1])
    spread = vectors.std(0)
    spread = spread + 0.05 * spread.mean() + 1e-6  # a feature that barely moves here may move a lot on new images
    head.centre = vectors.mean(0)
    head.scale = 1 / (spread * features**0.5)  # so that vectors have a length of about 1
    head.examples = head.standardise(vectors)

    # Unlike probabilities, logits still tell easy images from hard ones where the original is right about both.
    logits = reference.logits
    targets = logits if reference.multi_label else logits - logits.mean(1, keepdim=True)
    kernel = head.similarities(vectors) + _PENALTY * torch.eye(count)
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(kernel))
    coefficients = inverse @ targets
    left_out = targets - coefficients / inverse.diagonal()[:, None]

    scale, bias = _calibrate(left_out, reference)
    head.head.load_state_dict({"weight": (coefficients * scale).T, "bias": bias})
    return head, left_out * scale + bias


def _calibrate(scores: Tensor, reference: Reference) -> tuple[Tensor, Tensor]:
    """Each class's scale and bias that bring `scores` closest to the original (vector scaling, Guo et al., 2017).

    A class that the scores often miss gets a higher logit, so in effect each class has its own margin.
    """
    scale = torch.full(scores.shape[1:], _USUAL_SCALE, requires_grad=True)
    bias = torch.zeros(scores.shape[1:], requires_grad=True)
    optimiser = torch.optim.LBFGS([scale, bias], max_iter=30, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        prior = ((scale.mean() - _USUAL_SCALE) / _MEAN_SCALE_DEVIATION).square()
        prior = prior + ((scale - scale.mean()) / _CLASS_SCALE_DEVIATION).square().sum()
        prior = prior + (bias / _CLASS_BIAS_DEVIATION).square().sum()
        total = reference.divergence(scores * scale + bias).sum() + prior / 2
        total.backward()
        return total

    optimiser.step(loss)
    return scale.detach(), bias.detach()
