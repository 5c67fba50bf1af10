"""Maps of the evidence for one class, from gradients."""

import torch
from torch import Tensor

from vitrail.explain.trace import Trace
from vitrail.spec import ResNetSpec, ViTSpec


def log_odds(logits: Tensor, index: int, multi_label: bool) -> Tensor:
    """log(p / (1 - p)). It rises and falls with the probability, and its gradient does not vanish as p nears 1."""
    if multi_label or len(logits) == 1:
        return logits[index]
    return logits[index] - torch.cat([logits[:index], logits[index + 1 :]]).logsumexp(0)


def libra(trace: Trace, score: Tensor) -> tuple[Tensor, int]:
    """Token times gradient, summed over the layers of a balanced model. Returns the map and its stride."""
    if isinstance(trace.spec, ResNetSpec):  # its earlier layers make the map less faithful, not more
        last = trace.stream[-1]
        (gradient,) = torch.autograd.grad(score, last.x)
        return trace.rows(last.x * gradient).sum(1).view(last.shape), trace.stride << last.halvings
    gradients = torch.autograd.grad(score, [tokens.x for tokens in trace.stream])
    shares = [
        tokens.spread(trace.rows(tokens.x.detach() * gradient).sum(1))
        for tokens, gradient in zip(trace.stream, gradients, strict=True)
    ]
    return trace.picture(torch.stack(shares).sum(0)), trace.stride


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
