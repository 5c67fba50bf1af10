"""The CPU engine of a frozen backbone in training.

Its graph depends on the backbone and the input size alone, so runs on other data find it in the cache. For that reason
int8 is calibrated on generated pictures, and the caller must check the result on its own.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter
from torch import nn
from xxhash import xxh3_128

from vitrail.checkpoints import Checkpoint
from vitrail.engines.base import Engine
from vitrail.engines.cpu import OpenVINOEngine
from vitrail.engines.graph import Graph, probe
from vitrail.engines.runtime import ov
from vitrail.nn.backbone import Backbone, backbone_in
from vitrail.nn.quantise import quantise
from vitrail.spec import Preprocess, Size, Spec


class NotCached(Exception):
    """The graph would have to be exported first."""


@dataclass(frozen=True)
class FrozenMethod:
    """A method of `module` that uses no weights but its backbone's, and not those of the backbone's head."""

    module: nn.Module
    name: str
    preprocess: Preprocess
    settings: object = None  # whatever else decides what the method computes. Its `repr` is part of the cache's key


class FrozenEngine(OpenVINOEngine):
    """Runs pictures of the preprocessing's size. Without `may_export`, a graph not in the cache raises `NotCached`."""

    def __init__(
        self, method: FrozenMethod, int8: bool, precision: str, may_export: bool, fallback: Callable[[], Engine]
    ) -> None:
        self.may_export = may_export
        backbone = backbone_in(method.module)
        preprocess = Preprocess(size=method.preprocess.size, mean=method.preprocess.mean, std=method.preprocess.std)
        spec = Spec(backbone=backbone.spec, preprocess=preprocess, int8=("blocks",) if int8 else ())
        identity = repr((type(method.module), method.settings, _digest(backbone)))
        super().__init__(_Source(spec, dict, identity, method=method), method.name, precision, fallback)

    def _compile(self, checkpoint: Checkpoint, method: str) -> ov.CompiledModel:
        if not self.may_export:
            raise NotCached
        return super()._compile(checkpoint, method)


@dataclass(frozen=True, kw_only=True)
class _Source(Checkpoint):
    """Hands the engine a module that no `Spec` describes."""

    method: FrozenMethod

    def module(self) -> nn.Module:
        module = deepcopy(self.method.module).eval()
        preprocess = self.spec.preprocess
        if self.spec.int8:
            assert preprocess.size
            graph = Graph(module, preprocess, self.method.name)
            pictures = varied_pictures(preprocess.size, preprocess.channels)
            # The inputs of the first and the last block depend most on the picture, so these two stay in floats.
            inner_blocks = backbone_in(module).blocks[1:-1]
            quantise(inner_blocks, lambda: [graph.answer(picture[None]) for picture in pictures])
        return module


def varied_pictures(size: Size, channels: int) -> np.ndarray:
    """Pixels (N, H, W, C) of the kinds that people train on: coloured and grey, faint and stark, sharp and blurred."""
    colour = probe(size, 12, channels).astype(float)
    grey = colour.mean(3, keepdims=True).repeat(channels, 3)
    rows, columns = np.meshgrid(*(np.linspace(-1, 1, side) for side in size), indexing="ij")
    is_object = (np.hypot(rows, columns) < 0.6)[..., None]
    grain = np.random.default_rng(0).normal(110, 15, (*size, 1)).repeat(channels, 2)
    pictures = [
        colour[0],
        grey[1],
        grey[2] / 4 + 60,
        np.where(is_object, colour[3], 235),
        255 * (grey[4] > grey[4].mean()),
        np.where(is_object, gaussian_filter(grey[5], 3, axes=(0, 1)), 0),
        gaussian_filter(colour[6], 4, axes=(0, 1)),
        2 * colour[7] - 128,
        colour[8] / 3,
        grain,
        np.where(is_object, grey[10], 255),
        colour[11],
    ]
    return np.stack(pictures).clip(0, 255).astype(np.uint8)


def _digest(backbone: Backbone) -> str:
    digest = xxh3_128()
    for name, tensor in backbone.state_dict().items():
        if not name.startswith("head."):
            digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()
