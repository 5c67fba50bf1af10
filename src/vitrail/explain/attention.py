"""Where attention goes: in one layer, or rolled out through all (Abnar and Zuidema, 2020).

Both multiply one vector back through the layers, so no matrix of tokens by tokens is ever stored. The vector has an
entry for each position, that is, each token before any were merged. `collect` sums it for each of a layer's tokens,
and `spread` shares a token's value among its positions again.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.explain.trace import AttentionCall, Trace
from vitrail.nn.windows import WindowAttention, layout


def attention(trace: Trace, layer: int, head: int | None, position: int | None) -> Tensor:
    """The attention that each patch gets in `layer`, from the token at `position` or else from the pooled tokens."""
    return trace.to_grid(_attention_received(trace.attention_calls[layer], _query_weights(trace, position), head))


def rollout(trace: Trace, position: int | None) -> Tensor:
    """Each layer counts as the mean of the identity, for its residual connection, and its attention matrix."""
    weights = _query_weights(trace, position)
    if position is not None:  # start from the whole token that the position ends up in
        weights = trace.outputs[-1].spread(trace.outputs[-1].collect(weights))
    for call in reversed(trace.attention_calls):
        weights = (weights + _attention_received(call, weights)) / 2
    return trace.to_grid(weights)


def _query_weights(trace: Trace, position: int | None) -> Tensor:
    """How much each position's attention counts: only that of `position`, or else as in the pooling. The sum is 1."""
    last = trace.outputs[-1]
    weights = last.x.new_zeros(len(last.owner))
    if position is not None:
        weights[position] = 1
        return weights
    if trace.pooling_weights is not None:
        return last.spread(trace.pooling_weights)
    if trace.spec.pools_patches:
        weights = last.spread(torch.ones_like(last.collect(weights)))
        weights[: trace.spec.prefix] = 0
        weights /= weights.sum()
    weights[: trace.spec.class_tokens] = 1
    return weights / weights.sum()


def _attention_received(call: AttentionCall, weights: Tensor, head: int | None = None) -> Tensor:
    """For each position, the attention that it gets from all positions, each counted with its entry of `weights`."""
    layer = call.attention
    by_token = call.tokens.collect(weights)
    if not isinstance(layer, WindowAttention):
        return call.tokens.spread(_times_attention(call, by_token[None], head)[0])
    height, width = call.tokens.shape
    order, home, _ = layout(height, width, layer.window, layer.shift)  # indices into the windows, and back to the grid
    padded = F.pad(by_token.view(1, height, width), (0, -width % layer.window, 0, -height % layer.window))
    received = _times_attention(call, layer.gather(padded.flatten(1), order).view(order.shape), head)
    return call.tokens.spread(layer.gather(received.reshape(1, -1), home)[0])


@torch.enable_grad()
def _times_attention(call: AttentionCall, weights: Tensor, head: int | None) -> Tensor:
    """`weights` (M, N) times the attention matrices. That product is the gradient with respect to the values."""
    v = torch.zeros_like(call.k, requires_grad=True)
    mixed = call.attention.attend(call.q, call.k, v, call.bias)
    (received,) = torch.autograd.grad(mixed, v, weights[:, None, :, None].expand_as(mixed).contiguous())
    return received[..., 0].mean(1) if head is None else received[:, head, :, 0]
