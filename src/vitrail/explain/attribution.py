"""Maps of the evidence for one class, from gradients."""

import torch
from torch import Tensor

from vitrail.explain.trace import Tokens, Trace

_OUTLIER = 3  # times a layer's mean magnitude


def margin(logits: Tensor, index: int, multi_label: bool) -> Tensor:
    """How far a class stands above the others.

    For the likeliest class this is the log-odds, which follow the probability and do not saturate. The log-odds of an
    unlikely class would show only the winner, so it is compared more with the mean of the others the less likely it is.
    """
    if multi_label or len(logits) == 1:
        return logits[index]
    others = torch.cat([logits[:index], logits[index + 1 :]])
    closeness = (logits[index] - logits.max()).exp().detach()
    return logits[index] - torch.lerp(others.mean(), others.logsumexp(0), closeness)


def libra(trace: Trace, score: Tensor) -> tuple[Tensor, int]:
    """Token times gradient, summed over the layers of a balanced model. Returns the map and its stride."""
    if not trace.attention_calls:  # in a convolutional network, earlier layers make the map less faithful
        last = trace.outputs[-1]
        (gradient,) = torch.autograd.grad(score, last.x)
        return _as_map(trace, last, trace.rows(last.x * gradient).sum(1))
    gradients = torch.autograd.grad(score, [tokens.x for tokens in trace.outputs])
    maps = []
    for tokens, gradient in zip(trace.outputs, gradients, strict=True):
        values = trace.to_grid(tokens.spread(trace.rows(tokens.x.detach() * gradient).sum(1)))
        # Bring the layers to one scale, and cap the few background tokens that have huge activations.
        maps.append((values / (_OUTLIER * values.abs().mean())).nan_to_num().tanh())
    return torch.stack(maps).sum(0), trace.spec.stride


def grad_cam(trace: Trace, score: Tensor) -> tuple[Tensor, int]:
    """Selvaraju et al. (2017), on the last patches that the score depends on. Returns the map and its stride."""
    last = trace.outputs[-1]
    x = last.x if trace.spec.pools_patches else trace.attention_calls[-1].normalised
    (gradient,) = torch.autograd.grad(score, x)
    channel_weights = trace.rows(gradient)[trace.spec.prefix :].mean(0)
    return _as_map(trace, last, (trace.rows(x) @ channel_weights).relu())


def _as_map(trace: Trace, tokens: Tokens, by_token: Tensor) -> tuple[Tensor, int]:
    """A value for each of `tokens` as a map (H, W), and its stride."""
    on_grid = len(tokens.shape) == 2
    return by_token.view(tokens.shape) if on_grid else trace.to_grid(by_token[tokens.owner]), tokens.stride
