"""The plain PyTorch engine: any device, any size, nothing to prepare."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

import numpy as np
import torch
from torch import nn

from vitrail.engines.base import Engine, Outputs
from vitrail.engines.devices import autocast
from vitrail.engines.graph import Graph
from vitrail.spec import Preprocess
from vitrail.threads import sharing_cores, within_quota

_PIXELS_PER_BATCH = {"cpu": 4 * 224**2, "mps": 32 * 224**2, "cuda": 64 * 224**2}


class TorchEngine(Engine):
    """Batches neighbouring images of one size. `module` must be in evaluation mode."""

    def __init__(self, module: nn.Module, preprocess: Preprocess, method: str, device: str, precision: str) -> None:
        self.graph = Graph(module, preprocess, method).to(device)
        self.device = device
        self.precision = precision

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        with sharing_cores():
            for (height, width, _), alike in groupby(pixels, key=np.shape):
                count = max(_PIXELS_PER_BATCH[torch.device(self.device).type] // (height * width), 1)
                while batch := list(islice(alike, count)):
                    yield from zip(*self._forward(np.stack(batch)), strict=True)

    def _forward(self, batch: np.ndarray) -> list[np.ndarray]:
        with within_quota(), torch.no_grad(), autocast(self.device, self.precision):
            outputs = self.graph(torch.from_numpy(batch).to(self.device))
            return [(part.float() if part.is_floating_point() else part).cpu().numpy() for part in outputs]
