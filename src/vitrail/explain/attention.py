"""Where attention goes: in one layer, or rolled out through all (Abnar and Zuidema, 2020).

Both carry one vector back through the layers, so no matrix of tokens by tokens is made for Swin or for ViT.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.explain.trace import Glance, Trace
from vitrail.nn.windows import WindowAttention, layout
from vitrail.spec import ViTSpec


def attention(trace: Trace, layer: int, head: int | None, place: int | None) -> Tensor:
    """The attention that each patch gets in `layer`, from the token at `place` or else from those that are pooled."""
    glance = trace.glances[layer]
    return trace.picture(_attended(glance, _askers(trace, place), head))


def rollout(trace: Trace, place: int | None) -> Tensor:
    """In each layer, half of what a token holds came along the residual path and half through attention."""
    share = _askers(trace, place)
    if place is not None:
        share = trace.stream[-1].spread(trace.stream[-1].collect(share))
    for glance in reversed(trace.glances):
        share = (share + _attended(glance, share)) / 2
    return trace.picture(share)


def _askers(trace: Trace, place: int | None) -> Tensor:
    """A weight for each place, with a sum of one."""
    spec, last = trace.spec, trace.stream[-1]
    weights = last.x.new_zeros(len(last.owner))
    if place is not None:
        weights[place] = 1
        return weights
    pooling = spec.pooling if isinstance(spec, ViTSpec) else "mean"
    if pooling != "class":
        weights = last.spread(torch.ones_like(last.collect(weights)))
        weights[: trace.prefix] = 0
        weights /= weights.sum()
    if isinstance(spec, ViTSpec) and pooling.startswith("class"):
        weights[: 1 + spec.distilled] = 1
    return weights / weights.sum()


def _attended(glance: Glance, share: Tensor, head: int | None = None) -> Tensor:
    """Each place hands its `share` on to the places that it attends to."""
    tokens, layer = glance.tokens, glance.attention
    asking = tokens.collect(share)
    if not isinstance(layer, WindowAttention):
        return tokens.spread(_received(glance, asking[None], head)[0])
    height, width = tokens.shape
    order, home, _ = layout(height, width, layer.window, layer.shift)
    padded = F.pad(asking.view(1, height, width), (0, -width % layer.window, 0, -height % layer.window))
    received = _received(glance, layer.gather(padded.flatten(1), order).view(order.shape), head)
    return tokens.spread(layer.gather(received.reshape(1, -1), home)[0])


@torch.enable_grad()
def _received(glance: Glance, asking: Tensor, head: int | None) -> Tensor:
    """`asking` (M, N) times the attention matrices. That product is the gradient with respect to the values."""
    q, k, v = map(glance.attention.split_heads, glance.qkv.detach().chunk(3, dim=-1))
    mixed = glance.attention.attend(q, k, v.requires_grad_(), glance.bias)
    (received,) = torch.autograd.grad(mixed, v, asking[:, None, :, None].expand_as(mixed).contiguous())
    return received[..., 0].mean(1) if head is None else received[:, head, :, 0]
