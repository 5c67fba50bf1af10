"""One forward pass, watched through hooks, and the way back from any of its tokens to the picture.

A place is one of the tokens that leave the stem: ViT's prefix, then the patches row by row. However tokens are merged
later, each stands for a set of places, so one vector over the places serves every layer of every architecture.
"""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.nn import Backbone
from vitrail.nn.attention import Attention
from vitrail.nn.block import Block
from vitrail.spec import ResNetSpec, ViTSpec


@dataclass(frozen=True)
class Tokens:
    """What the stem or a block returned."""

    x: Tensor  # as the model holds it
    shape: tuple[int, ...]  # (N,) or (H, W)
    owner: Tensor  # for each place, the token that stands for it
    halvings: int = 0  # how often the grid has been halved since the stem

    def collect(self, by_place: Tensor) -> Tensor:
        return by_place.new_zeros(math.prod(self.shape)).index_add(0, self.owner, by_place)

    def spread(self, by_token: Tensor) -> Tensor:
        """Share each token's value equally among its places."""
        return by_token[self.owner] / self.owner.bincount()[self.owner]


@dataclass(frozen=True)
class Glance:
    """One attention layer at work on `tokens`."""

    attention: Attention
    tokens: Tokens
    normalised: Tensor
    qkv: Tensor
    bias: Tensor | None


class Trace:
    """Runs `module` on one normalised image (1, 3, H, W). Gradients reach back to the stem's output."""

    def __init__(self, module: Backbone, image: Tensor) -> None:
        self.spec = spec = module.spec
        self.stride = spec.pyramid[0][0]
        self.grid = (math.ceil(image.shape[2] / self.stride), math.ceil(image.shape[3] / self.stride))
        self.prefix = spec.prefix if isinstance(spec, ViTSpec) else 0
        self.stream: list[Tokens] = []
        self.glances: list[Glance] = []
        with ExitStack() as hooks:
            hooks.enter_context(module.stem.register_forward_hook(self._after_stem))
            for block in module.blocks:
                if isinstance(block, Block):
                    self._watch(block, hooks)
                else:
                    hooks.enter_context(block.register_forward_hook(lambda _, inputs, x: self._on_grid(x)))
            self.logits: Tensor = module(image)[0]

    def rows(self, x: Tensor) -> Tensor:
        """Tokens or their gradient, in any architecture's layout, as (N, D)."""
        return self._channels_last(x).flatten(0, -2)

    def picture(self, by_place: Tensor) -> Tensor:
        """The patches' values as (H, W)."""
        return by_place[self.prefix :].view(self.grid)

    def place(self, row: int, column: int) -> int:
        """The place of the patch that holds a pixel."""
        return self.prefix + row // self.stride * self.grid[1] + column // self.stride

    def _channels_last(self, x: Tensor) -> Tensor:
        return x[0].movedim(0, -1) if isinstance(self.spec, ResNetSpec) else x[0]

    def _after_stem(self, _: nn.Module, inputs: object, x: Tensor) -> Tensor:
        x = x.detach().requires_grad_()
        shape = self._channels_last(x).shape[:-1]
        self.stream.append(Tokens(x, shape, torch.arange(math.prod(shape), device=x.device)))
        return x

    def _on_grid(self, x: Tensor) -> None:
        before, shape = self.stream[-1], self._channels_last(x).shape[:-1]
        if shape == before.shape:
            self.stream.append(Tokens(x, shape, before.owner, before.halvings))
        else:
            row, column = before.owner // before.shape[1], before.owner % before.shape[1]
            self.stream.append(Tokens(x, shape, row // 2 * shape[1] + column // 2, before.halvings + 1))

    def _watch(self, block: Block, hooks: ExitStack) -> None:
        """A ViT may run a block part by part, so the hooks are on the parts."""
        seen: dict[nn.Module, Any] = {}

        def after_attend(_: nn.Module, inputs: tuple[Any, ...], output: Tensor) -> None:
            normalised, qkv = seen.pop(block.norm1), seen.pop(block.attention.qkv)
            self.glances.append(Glance(block.attention, self.stream[-1], normalised, qkv, bias=inputs[3]))

        def after_block(_: nn.Module, inputs: tuple[Tensor, Tensor], x: Tensor) -> None:
            before, attended = self.stream[-1], seen.pop(block.add1)
            if x.shape == before.x.shape:
                self._on_grid(x)
            elif x.shape != attended.shape:  # otherwise only the class token went on, and it has no place in the image
                self.stream.append(Tokens(x, x.shape[1:2], _destinations(attended, merged=inputs[0])[before.owner]))

        for part in (block.norm1, block.attention.qkv, block.add1):
            hooks.enter_context(part.register_forward_hook(lambda part, inputs, x: seen.update({part: x})))
        hooks.enter_context(block.attention.attend.register_forward_hook(after_attend))
        hooks.enter_context(block.add2.register_forward_hook(after_block))


def _destinations(tokens: Tensor, merged: Tensor) -> Tensor:
    """For each of `tokens` (1, N, D), the index of the one of `merged` that it was averaged into.

    Sent backwards through the average, a one arrives as the token's weight, and an index as that weight times it.
    """
    sent = torch.ones_like(merged)
    sent[0, :, 1] = torch.arange(merged.shape[1])
    (arrived,) = torch.autograd.grad(merged, tokens, sent, retain_graph=True)
    return (arrived[0, :, 1] / arrived[0, :, 0]).round().long()
