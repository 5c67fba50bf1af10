"""The pre-norm transformer block, shared by every model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.merging import Merger
from vitrail.spec import Activation


class QuickGELU(nn.Module):
    """The sigmoid approximation of GELU that OpenAI's CLIP was trained with."""

    def forward(self, x: Tensor) -> Tensor:
        return x * torch.sigmoid(1.702 * x)


ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    "gelu": nn.GELU,
    "gelu_tanh": partial(nn.GELU, approximate="tanh"),
    "quick_gelu": QuickGELU,
    "relu": nn.ReLU,
}


class MLP(nn.Module):
    def __init__(self, width: int, hidden: int, activation: Activation = "gelu") -> None:
        super().__init__()
        self.up = nn.Linear(width, hidden)
        self.activation = ACTIVATIONS[activation]()
        self.down = nn.Linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(self.activation(self.up(x)))


class Residual(nn.Module):
    """x + layer(norm(x)), with layer scale (Touvron et al., 2021) and stochastic depth (Huang et al., 2016)."""

    def __init__(self, width: int, layer_scale: bool) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.full((width,), 0.1)) if layer_scale else None
        self.drop_rate = 0.0

    def forward(self, x: Tensor, norm: nn.Module, layer: nn.Module, *arguments: Any) -> Tensor:
        update = layer(norm(x), *arguments)
        if update.shape[1] < x.shape[1]:  # the layer answered only for the first tokens
            x = x[:, : update.shape[1]]
        if self.scale is not None:
            update = update * self.scale
        if self.training and self.drop_rate:
            kept = update.new_empty((len(x),) + (1,) * (x.ndim - 1)).bernoulli_(1 - self.drop_rate)
            return torch.addcmul(x, update, kept / (1 - self.drop_rate))
        return x + update


class Block(nn.Module):
    """Attention, then an MLP. Each reads the normalised tokens and adds its result to them."""

    def __init__(
        self,
        attention: Attention,
        mlp_ratio: float = 4.0,
        eps: float = 1e-6,
        activation: Activation = "gelu",
        layer_scale: bool = False,
    ) -> None:
        super().__init__()
        width = attention.width
        self.norm1 = nn.LayerNorm(width, eps)
        self.attention = attention
        self.add1 = Residual(width, layer_scale)
        self.norm2 = nn.LayerNorm(width, eps)
        self.mlp = MLP(width, round(width * mlp_ratio), activation)
        self.add2 = Residual(width, layer_scale)

    def forward(
        self, x: Tensor, bias: Tensor | None = None, first: int | None = None, merger: Merger | None = None
    ) -> Tensor:
        """With `first`, only that many leading tokens are computed. With a `merger`, patches are merged midway."""
        x = self.add1(x, self.norm1, self.attention, bias, first, merger)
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
