"""A backbone layer by layer: what each returns, computes and holds for one image."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from vitrail.spec import BackboneSpec, ResNetSpec, Size, SwinSpec, ViTSpec


@dataclass(frozen=True, kw_only=True)
class Layer:
    """A stem, a block or a merging. Memory is counted in numbers, not bytes."""

    stage: str
    shape: tuple[int, ...]  # of its output, channels last
    parameters: int
    macs: int
    attention_macs: int = 0  # the part of `macs` in q kᵀ and in the weighted sum of v
    working: int  # the most that it holds at once; no engine stores a whole matrix of attention to predict
    saved: int  # what it leaves for the backward pass

    @property
    def tokens(self) -> int:
        return math.prod(self.shape[:-1])


def gmacs(spec: BackboneSpec, size: Size) -> float:
    """Billions of multiply-accumulates for one image, as published tables count them: no shortcut in the last block."""
    return sum(layer.macs for layer in layers(spec, size)) / 1e9


@lru_cache(maxsize=64)
def layers(spec: BackboneSpec, size: Size) -> tuple[Layer, ...]:
    if isinstance(spec, ResNetSpec):
        return tuple(_resnet(spec, size))
    *body, last = _vit(spec, size) if isinstance(spec, ViTSpec) else _swin(spec, size)
    return *body, replace(last, parameters=last.parameters + 2 * last.shape[-1])  # the final norm


def _vit(spec: ViTSpec, size: Size) -> Iterator[Layer]:
    width, grid, channels = spec.width, size, 3
    if spec.stem == "conv":
        for remaining in reversed(range(spec.patch.bit_length() - 1)):
            grid, wider = _strided(grid, 2), max(width >> remaining, 16)
            yield _convolution("convolutions", grid, channels, wider, kernel=3)
            channels = wider
    else:
        grid, channels = _strided(size, spec.patch), 3 * spec.patch**2
    patches = math.prod(grid)
    tokens = spec.prefix + patches
    vectors = math.prod(spec.grid) + spec.prefix + (spec.patch_bias or spec.stem == "conv")
    yield _projection("patches", grid, channels, width, extra=width * (vectors + 2 * spec.norm_before_blocks))
    for index in range(spec.depth):
        kept = min(spec.prefix + math.ceil(spec.keep[index] * patches), tokens) if spec.keep else tokens
        block = _block("blocks", (kept, width), tokens, tokens, spec.heads, spec.mlp_ratio)
        if kept < tokens:  # match each patch's key with all others and with the kept ones, then average
            pairs, all_pairs = (tokens - spec.prefix) * (kept - spec.prefix), (tokens - spec.prefix) ** 2
            macs = block.macs + (all_pairs + pairs) * (width // spec.heads) + (pairs + tokens) * width
            working = max(block.working, 2 * all_pairs + 6 * tokens * width)
            block = replace(block, macs=macs, working=working, saved=block.saved + pairs)
        if spec.layer_scale:
            block = replace(block, parameters=block.parameters + 2 * width, saved=block.saved + 2 * tokens * width)
        if index == spec.depth - 1 and spec.pooling == "class":  # only the class token goes past q, k and v
            block = replace(block, saved=5 * tokens * width)
        yield block
        tokens = kept


def _swin(spec: SwinSpec, size: Size) -> Iterator[Layer]:
    grid = _strided(size, spec.patch)
    yield _projection("patches", grid, 3 * spec.patch**2, spec.width, extra=3 * spec.width)
    for index, (depth, heads, window) in enumerate(zip(spec.depths, spec.heads, spec.windows, strict=True)):
        stage, width = f"stage {index + 1}", spec.width << index
        if index:
            grid = _strided(grid, 2)
            yield _projection(stage, grid, 2 * width, width, extra=4 * width)
        padded = math.prod(_strided(grid, window)) * window**2
        block = _block(stage, (*grid, width), padded, window**2, heads, spec.mlp_ratio)
        # A learned bias needs the gradient of the logits, so training keeps the attention matrices.
        bias, matrices = heads * (2 * window - 1) ** 2, heads * padded * window**2
        yield from [replace(block, parameters=block.parameters + bias, saved=block.saved + matrices)] * depth


def _resnet(spec: ResNetSpec, size: Size) -> Iterator[Layer]:
    grid, channels = _strided(size, 2), 64
    yield _convolution("stem", grid, 3, channels, kernel=3 if spec.small_stem else 7)
    if not spec.small_stem:
        grid = _strided(grid, 2)
        pooled = 3 * math.prod(grid) * channels  # each maximum, and its 64-bit index
        yield Layer(stage="stem", shape=(*grid, channels), parameters=0, macs=0, working=pooled, saved=pooled)
    for index, (depth, (_, width)) in enumerate(zip(spec.depths, spec.pyramid, strict=True)):
        stage, inner = f"stage {index + 1}", 64 << index
        for position in range(depth):
            before, grid = grid, _strided(grid, 2 if index and not position else 1)
            if spec.bottleneck:
                steps = [(before, channels, inner, 1), (grid, inner, inner, 3), (grid, inner, width, 1)]
            else:
                steps = [(grid, channels, width, 3), (grid, width, width, 3)]
            if channels != width:
                steps.append((grid, channels, width, 1))
            for step in steps:
                layer = _convolution(stage, *step)
                yield replace(layer, working=layer.working + math.prod(before) * channels)  # the shortcut waits
            channels = width


def _block(stage: str, shape: tuple[int, ...], queries: int, keys: int, heads: int, mlp_ratio: float) -> Layer:
    """Each of `queries` tokens attends to `keys` others. The tokens of `shape` go on through the MLP."""
    tokens, width = math.prod(shape[:-1]), shape[-1]
    hidden, attention = round(width * mlp_ratio), 2 * queries * keys * width
    return Layer(
        stage=stage,
        shape=shape,
        parameters=4 * width**2 + 2 * width * hidden + 9 * width + hidden,
        macs=4 * queries * width**2 + attention + 2 * tokens * width * hidden,
        attention_macs=attention,
        working=max(7 * queries * width, tokens * (3 * width + 2 * hidden)),
        saved=6 * queries * width + tokens * (2 * width + 2 * hidden),
    )


def _projection(stage: str, grid: Size, inputs: int, width: int, extra: int) -> Layer:
    """A linear layer at each place of `grid`, with `extra` parameters in biases, norms and positions."""
    places = math.prod(grid)
    held = places * (inputs + width)
    weights = inputs * width
    return Layer(
        stage=stage, shape=(*grid, width), parameters=weights + extra, macs=places * weights, working=held, saved=held
    )


def _convolution(stage: str, grid: Size, inputs: int, width: int, kernel: int) -> Layer:
    """A convolution and its batch norm, each of which returns a map."""
    layer = _projection(stage, grid, inputs * kernel**2, width, extra=2 * width)
    return replace(layer, working=2 * layer.tokens * width, saved=2 * layer.tokens * width)


def _strided(size: Size, stride: int) -> Size:
    return -(-size[0] // stride), -(-size[1] // stride)
