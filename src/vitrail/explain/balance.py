"""LibraGrad (Mehri et al., 2024): the same outputs, with gradients whose attributions add up to the score.

The softmax, the denominator of each norm and the gate of each activation are held constant. What is left is affine.
"""

import copy
from itertools import chain

import torch
from torch import Tensor, nn

from vitrail.nn import Backbone
from vitrail.nn.attention import Attend
from vitrail.nn.block import MLP, Gated


class ConstantSoftmax(Attend):
    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        return super().forward(q.detach(), k.detach(), v, bias)


class ConstantDenominator(nn.Module):
    def __init__(self, norm: nn.LayerNorm | nn.RMSNorm) -> None:
        super().__init__()
        self.norm = norm

    def forward(self, x: Tensor) -> Tensor:
        norm = self.norm
        if isinstance(norm, nn.LayerNorm):
            x = x - x.mean(-1, keepdim=True)
        variance = x.detach().norm(dim=-1, keepdim=True).square() / x.shape[-1]
        x = x * (variance + norm.eps).rsqrt()
        return torch.addcmul(norm.bias, x, norm.weight) if isinstance(norm, nn.LayerNorm) else x * norm.weight


class ConstantGate(nn.Module):
    """An activation, written as x times a gate."""

    def __init__(self, activation: nn.Module) -> None:
        super().__init__()
        self.activation = activation

    def forward(self, x: Tensor) -> Tensor:
        return x * self.activation(x.detach()).div_(x.detach()).nan_to_num_(0.5)  # at 0 the gate is half open


class SharedProduct(Gated):
    """Each factor of a gated MLP's product would get all of its attribution, so each gets half."""

    def forward(self, x: Tensor) -> Tensor:
        product = super().forward(x)
        return (product + product.detach()) / 2


def balanced(module: Backbone) -> Backbone:
    """A copy of `module` with those parts held constant. It shares the weights."""
    copied = copy.deepcopy(module, {id(tensor): tensor for tensor in chain(module.parameters(), module.buffers())})
    for parent in list(copied.modules()):
        for name, child in parent.named_children():
            if isinstance(child, Attend):
                setattr(parent, name, ConstantSoftmax())
            elif isinstance(child, nn.LayerNorm | nn.RMSNorm):
                setattr(parent, name, ConstantDenominator(child))
        if isinstance(parent, MLP) and isinstance(parent.activation, Gated):
            parent.activation = SharedProduct(ConstantGate(parent.activation.activation))
        elif isinstance(parent, MLP):
            parent.activation = ConstantGate(parent.activation)
    return copied
