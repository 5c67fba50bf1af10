"""A model's description, with weights that are read only when they are needed."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vitrail.checkpoints import native
from vitrail.checkpoints.exports import only_for_serving
from vitrail.checkpoints.tables import Tensors
from vitrail.errors import VitrailError
from vitrail.spec import Spec

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class Checkpoint:
    spec: Spec
    tensors: Callable[[], Tensors]  # they may share memory with a file or with each other's callers: do not change them
    identity: str | None = None  # changes whenever the weights do, but not with `spec`; None for weights in memory
    extras: Mapping[str, Path] = field(default_factory=dict)  # files that travel with the model, by name
    seen: bytes | None = None  # the record of the images that it has seen, as `data.seen.Seen` stores it
    name: str = "the checkpoint"  # for messages
    export: Path | None = None  # the ONNX or OpenVINO file of a model that has only a graph, and no tensors

    @classmethod
    def from_module(cls, spec: Spec, module: nn.Module, extras: Mapping[str, Path] | None = None) -> Checkpoint:
        """The module's weights as they are now."""
        tensors = {name: tensor.to("cpu", copy=True) for name, tensor in module.state_dict().items()}
        return cls(spec, tensors.copy, extras=dict(extras or {}))

    def module(self) -> nn.Module:
        """A new module with its own copy of the weights, in fp32 and in evaluation mode."""
        if self.export:
            raise only_for_serving(self.name)
        import torch

        from vitrail.checkpoints.blank import build_blank

        module = build_blank(self.spec)
        wanted = module.state_dict()
        counters = {name: torch.tensor(0) for name in wanted if name.endswith("num_batches_tracked")}
        found = counters | self.tensors()
        self._check(found, wanted)
        module.load_state_dict(found)
        return module.eval()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the native format. Whenever this is interrupted, the folder holds the old model or the new one."""
        native.write(Path(folder), self.spec, self.module().state_dict(), self.extras, self.seen)

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the weights themselves, since their file may be gone when it is loaded."""
        if self.export:
            return vars(self)
        from safetensors.torch import load, save

        return vars(self) | {"tensors": partial(load, save(self.module().state_dict()))}

    def _check(self, found: Tensors, wanted: Tensors) -> None:
        faults = {
            "missing": [name for name in wanted if name not in found],
            "unexpected": [name for name in found if name not in wanted],
            "of another shape": [
                f"{name} is {tuple(found[name].shape)}, not {tuple(like.shape)}"
                for name, like in wanted.items()
                if name in found and found[name].shape != like.shape
            ],
        }
        if any(faults.values()):
            counts = [
                f"{len(names)} {fault} ({names[0]}{', ...' * (len(names) > 1)})"
                for fault, names in faults.items()
                if names
            ]
            raise VitrailError(f"the tensors of {self.name} do not fit its architecture: {'; '.join(counts)}")
