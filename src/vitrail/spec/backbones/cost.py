"""What the usual layers compute and store for one image."""

import math
from dataclasses import dataclass, replace

from vitrail.spec.backbones.block import BlockSpec
from vitrail.spec.preprocess import Size


@dataclass(frozen=True, kw_only=True)
class Layer:
    """The cost of one part of a backbone. Memory is counted in numbers, not bytes."""

    stage: str
    shape: tuple[int, ...]  # of its output, channels last
    parameters: int = 0
    macs: int = 0
    attention_macs: int = 0  # the part of `macs` in q kᵀ and in the weighted sum of v
    heads: int = 0  # of its attention
    working: int = 0  # the most that it holds at once in inference, which stores no whole attention matrix
    saved: int = 0  # what it keeps for the backward pass

    @property
    def tokens(self) -> int:
        return math.prod(self.shape[:-1])

    def plus(self, **amounts: int) -> "Layer":
        """A copy with `amounts` added to the fields that they name."""
        return replace(self, **{name: getattr(self, name) + amount for name, amount in amounts.items()})


def block(stage: str, shape: tuple[int, ...], queries: int, keys: int, heads: int, spec: BlockSpec) -> Layer:
    """A transformer block: each of `queries` tokens attends to `keys` others, and those of `shape` enter the MLP."""
    tokens = math.prod(shape[:-1])
    width = shape[-1]
    hidden = spec.hidden_width(width)
    projected = 2 * hidden if spec.gated else hidden
    mlp_weights = width * (projected + hidden)
    inner_normed = spec.attention_norm * width + spec.mlp_norm * hidden
    normed = 2 * width + inner_normed + spec.qk_norm * 2 * (width // heads)
    scaled = spec.layer_scale * 2 * width
    attention_macs = 2 * queries * keys * width
    return Layer(
        stage=stage,
        shape=shape,
        parameters=4 * width**2 + mlp_weights + 5 * width + projected + spec.norm_parameters(normed) + scaled,
        macs=4 * queries * width**2 + attention_macs + tokens * mlp_weights,
        attention_macs=attention_macs,
        heads=heads,
        working=max(7 * queries * width, tokens * (3 * width + 2 * projected)),
        saved=queries * ((6 + 2 * spec.qk_norm) * width + scaled) + tokens * (2 * width + 2 * projected + inner_normed),
    )


def linear(stage: str, grid: Size, inputs: int, width: int) -> Layer:
    """A linear layer without a bias, at each position of `grid`."""
    weights = inputs * width
    held = math.prod(grid) * (inputs + width)
    macs = math.prod(grid) * weights
    return Layer(stage=stage, shape=(*grid, width), parameters=weights, macs=macs, working=held, saved=held)


def convolution(stage: str, grid: Size, inputs: int, width: int, kernel: int) -> Layer:
    """A convolution and its batch norm, each of which returns a map of size `grid`."""
    layer = linear(stage, grid, inputs * kernel**2, width).plus(parameters=2 * width)
    return replace(layer, working=2 * layer.tokens * width, saved=2 * layer.tokens * width)


def downsampled(size: Size, stride: int) -> Size:
    return math.ceil(size[0] / stride), math.ceil(size[1] / stride)
