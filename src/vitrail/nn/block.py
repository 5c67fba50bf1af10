"""The transformer block, shared by every model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.merging import Merger
from vitrail.nn.norms import make_norm
from vitrail.nn.relative import RelativePositions
from vitrail.spec.backbones.block import PLAIN_BLOCK, Activation, BlockSpec


class QuickGELU(nn.Module):
    """The sigmoid approximation of GELU that OpenAI's CLIP was trained with."""

    def forward(self, x: Tensor) -> Tensor:
        return x * torch.sigmoid(1.702 * x)


ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    "gelu": nn.GELU,
    "gelu_tanh": partial(nn.GELU, approximate="tanh"),
    "quick_gelu": QuickGELU,
    "relu": nn.ReLU,
    "silu": nn.SiLU,
}


class Gated(nn.Module):
    """The activation of the first half of the channels, times the second half (Shazeer, 2020)."""

    def __init__(self, activation: nn.Module) -> None:
        super().__init__()
        self.activation = activation

    def forward(self, x: Tensor) -> Tensor:
        gate, value = x.chunk(2, dim=-1)
        return self.activation(gate) * value


class MLP(nn.Module):
    def __init__(self, width: int, hidden: int, spec: BlockSpec = PLAIN_BLOCK) -> None:
        super().__init__()
        activation = ACTIVATIONS[spec.activation]()
        self.up = nn.Linear(width, 2 * hidden if spec.gated else hidden)
        self.activation = Gated(activation) if spec.gated else activation
        self.norm = make_norm(hidden, spec) if spec.mlp_norm else None
        self.down = nn.Linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:
        x = self.activation(self.up(x))
        return self.down(self.norm(x) if self.norm else x)


class Residual(nn.Module):
    """x plus a layer's result, with layer scale (Touvron et al., 2021) and stochastic depth (Huang et al., 2016)."""

    def __init__(self, width: int, spec: BlockSpec) -> None:
        super().__init__()
        self.post_norm = spec.post_norm
        self.scale = nn.Parameter(torch.full((width,), 0.1)) if spec.layer_scale else None
        self.drop_rate = 0.0

    def forward(self, x: Tensor, norm: nn.Module, layer: nn.Module, *arguments: Any) -> Tensor:
        update = norm(layer(x, *arguments)) if self.post_norm else layer(norm(x), *arguments)
        if update.shape[1] < x.shape[1]:  # the layer answered only for the first tokens
            x = x[:, : update.shape[1]]
        if self.scale is not None:
            update = update * self.scale
        if self.training and self.drop_rate:
            kept = update.new_empty((len(x),) + (1,) * (x.ndim - 1)).bernoulli_(1 - self.drop_rate)
            return torch.addcmul(x, update, kept / (1 - self.drop_rate))
        return x + update


class Block(nn.Module):
    """Attention, then an MLP. Each has a norm, and adds its result to the tokens."""

    def __init__(self, attention: Attention, spec: BlockSpec = PLAIN_BLOCK) -> None:
        super().__init__()
        width = attention.width
        self.spec = spec
        self.norm1 = make_norm(width, spec)
        self.attention = attention
        self.add1 = Residual(width, spec)
        self.norm2 = make_norm(width, spec)
        self.mlp = MLP(width, spec.hidden_width(width), spec)
        self.add2 = Residual(width, spec)

    def forward(
        self,
        x: Tensor,
        bias: Tensor | None = None,
        first: int | None = None,
        merger: Merger | None = None,
        positions: RelativePositions | None = None,
    ) -> Tensor:
        """With `first`, only that many leading tokens are computed. With a `merger`, patches are merged midway."""
        x = self.add1(x, self.norm1, self.attention, bias, first, merger, positions)
        if merger:
            x = merger.merge(x)
        return self.add2(x, self.norm2, self.mlp)


def initialise(model: nn.Module) -> None:
    """Xavier initialisation for every linear layer. With DeiT's fixed deviation of 0.02, narrow models learn slowly."""
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.is_meta:
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)


def set_stochastic_depth(model: nn.Module, rate: float) -> None:
    """In training, skip blocks at random: never the first, and the last with probability `rate`."""
    blocks = [block for block in model.modules() if isinstance(block, Block)]
    for index, block in enumerate(blocks):
        block.add1.drop_rate = block.add2.drop_rate = rate * index / max(len(blocks) - 1, 1)
