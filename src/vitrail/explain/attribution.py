"""Maps of the evidence for one class, from gradients."""

import torch
from torch import Tensor

from vitrail.explain.trace import Trace
from vitrail.spec import ResNetSpec, ViTSpec

_OUTLIER = 3  # times a layer's mean magnitude


def margin(logits: Tensor, index: int, multi_label: bool) -> Tensor:
    """How far a class stands above the others.

    For the likeliest class this is the log-odds, which follow the probability and do not saturate. The log-odds of an
    unlikely class would show only the winner, so it is compared more with the mean of the others the less likely it is.
    """
    if multi_label or len(logits) == 1:
        return logits[index]
    others, closeness = torch.cat([logits[:index], logits[index + 1 :]]), (logits[index] - logits.max()).exp().detach()
    return logits[index] - torch.lerp(others.mean(), others.logsumexp(0), closeness)


def libra(trace: Trace, score: Tensor) -> tuple[Tensor, int]:
    """Token times gradient, summed over the layers of a balanced model. Returns the map and its stride."""
    if isinstance(trace.spec, ResNetSpec):  # its earlier layers make the map less faithful, not more
        last = trace.stream[-1]
        (gradient,) = torch.autograd.grad(score, last.x)
        return trace.rows(last.x * gradient).sum(1).view(last.shape), trace.stride << last.halvings
    gradients = torch.autograd.grad(score, [tokens.x for tokens in trace.stream])
    layers = (
        trace.picture(tokens.spread(trace.rows(tokens.x.detach() * gradient).sum(1)))
        for tokens, gradient in zip(trace.stream, gradients, strict=True)
    )
    return torch.stack([_levelled(values) for values in layers]).sum(0), trace.stride


def _levelled(values: Tensor) -> Tensor:
    """Scale one layer's map, and cap the few background tokens whose huge activations would drown it."""
    return (values / (_OUTLIER * values.abs().mean())).nan_to_num().tanh()


def grad_cam(trace: Trace, score: Tensor) -> tuple[Tensor, int]:
    """Selvaraju et al. (2017), on the last patches that the score depends on. Returns the map and its stride."""
    tokens, x = trace.stream[-1], trace.stream[-1].x
    if isinstance(trace.spec, ViTSpec) and trace.spec.pooling == "class":
        x = trace.glances[-1].normalised
    (gradient,) = torch.autograd.grad(score, x)
    values = (trace.rows(x) @ trace.rows(gradient)[trace.prefix :].mean(0)).relu()
    if isinstance(trace.spec, ViTSpec):
        return trace.picture(values[tokens.owner]), trace.stride
    return values.view(tokens.shape), trace.stride << tokens.halvings
