"""Records one forward pass through hooks, and maps the tokens of any layer back to the image.

A position is one of the tokens that leave the stem: the prefix tokens, then the patches row by row. However tokens are
merged later, each stands for a set of positions, so a vector over the positions can describe any layer.
"""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.nn import Backbone
from vitrail.nn.attention import Attention
from vitrail.nn.block import Block
from vitrail.nn.merging import TokenMerging
from vitrail.nn.pooling import AttentionPool


@dataclass(frozen=True)
class Tokens:
    """The output of the stem or of a block."""

    x: Tensor  # in the model's own layout
    shape: tuple[int, ...]  # (N,) or (H, W)
    owner: Tensor  # for each position, the index of the token that stands for it
    stride: int  # in pixels

    def collect(self, by_position: Tensor) -> Tensor:
        """For each token, the sum over its positions."""
        return by_position.new_zeros(math.prod(self.shape)).index_add(0, self.owner, by_position)

    def spread(self, by_token: Tensor) -> Tensor:
        """Share each token's value equally among its positions."""
        return by_token[self.owner] / self.owner.bincount()[self.owner]


@dataclass(frozen=True)
class AttentionCall:
    """What one attention layer was given."""

    attention: Attention
    tokens: Tokens  # the block's input
    normalised: Tensor
    q: Tensor
    k: Tensor
    bias: Tensor | None


class Trace:
    """Runs `module` on one normalised image (1, C, H, W). Gradients reach back to the stem's output."""

    def __init__(self, module: Backbone, image: Tensor) -> None:
        self.module = module
        self.spec = module.spec
        self.grid = self.spec.grid_at((image.shape[2], image.shape[3]))
        self.outputs: list[Tokens] = []
        self.attention_calls: list[AttentionCall] = []
        self.pooling_weights: Tensor | None = None  # the attention that each token gets in attention pooling
        self._groups: Tensor | None = None  # of the token merging in the block that is running
        strides = [stage.stride for stage in self.spec.stages for _ in range(stage.depth)]
        with ExitStack() as hooks:
            hooks.enter_context(module.stem.register_forward_hook(self._after_stem))
            for block, stride in zip(module.blocks, strides, strict=True):
                hooks.enter_context(block.register_forward_hook(partial(self._after_block, stride)))
            for part in module.modules():
                if isinstance(part, Block):
                    self._record_attention(part, hooks)
                elif isinstance(part, TokenMerging):
                    hooks.enter_context(part.register_forward_hook(self._after_merging))
                elif isinstance(part, AttentionPool):
                    hooks.enter_context(part.attend.register_forward_pre_hook(self._before_pooling))
            self.logits: Tensor = module(image)[0]

    def rows(self, x: Tensor) -> Tensor:
        """Tokens or their gradient, in any backbone's layout, as (N, D)."""
        return self.module.channels_last(x).flatten(0, -2)

    def to_grid(self, by_position: Tensor) -> Tensor:
        """The patches' values as (H, W)."""
        return by_position[self.spec.prefix :].view(self.grid)

    def position(self, row: int, column: int) -> int:
        """The position of the patch that holds a pixel, or of the nearest patch."""
        rows, columns = self.grid
        stride = self.spec.stride
        return self.spec.prefix + min(row // stride, rows - 1) * columns + min(column // stride, columns - 1)

    def _after_stem(self, _module: nn.Module, _inputs: object, x: Tensor) -> Tensor:
        x = x.detach().requires_grad_()
        shape = self.module.channels_last(x).shape[1:-1]
        self.outputs.append(Tokens(x, shape, torch.arange(math.prod(shape), device=x.device), self.spec.stride))
        return x

    def _after_merging(self, merging: Any, _inputs: object, outputs: tuple[Tensor, ...]) -> None:
        groups = outputs[2][0]
        self._groups = torch.cat([torch.arange(merging.prefix, device=groups.device), merging.prefix + groups])

    def _after_block(self, stride: int, _module: nn.Module, _inputs: object, x: Tensor) -> None:
        before = self.outputs[-1]
        shape = self.module.channels_last(x).shape[1:-1]
        if shape == before.shape:
            owner = before.owner
        elif len(shape) == 2:  # a coarser grid
            rows = before.owner // before.shape[1] * before.stride // stride
            columns = before.owner % before.shape[1] * before.stride // stride
            owner = rows * shape[1] + columns
        elif self._groups is not None:
            owner = self._groups[before.owner]
            self._groups = None
        else:  # only the class tokens are left, and they are nowhere in the image
            return
        self.outputs.append(Tokens(x, shape, owner, stride))

    def _before_pooling(self, _module: nn.Module, inputs: tuple[Any, ...]) -> None:
        q, k = (part.detach()[0] for part in inputs[:2])
        self.pooling_weights = (q @ k.mT / math.sqrt(q.shape[-1])).softmax(-1).mean(0)[0]

    def _record_attention(self, block: Block, hooks: ExitStack) -> None:
        normalised: list[Tensor] = []

        def before_attention(attention: Any, inputs: tuple[Any, ...]) -> None:
            x, bias, first, _, positions = inputs
            if first is not None:  # the model needs only the class tokens' queries, and a map may need any
                attention.mix(x, bias, None, None, positions)

        def before_qkv(_module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            normalised[:] = inputs

        def before_attend(_module: nn.Module, inputs: tuple[Any, ...]) -> None:
            q, k, _, bias = inputs
            if q.shape == k.shape:
                call = AttentionCall(block.attention, self.outputs[-1], normalised[0], q.detach(), k.detach(), bias)
                self.attention_calls.append(call)

        hooks.enter_context(block.attention.register_forward_pre_hook(before_attention))
        hooks.enter_context(block.attention.qkv.register_forward_pre_hook(before_qkv))
        hooks.enter_context(block.attention.attend.register_forward_pre_hook(before_attend))
