"""Embeddings as an .npz file."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.outputs import writing
from vitrail.results.base import Origin


class VectorFile:
    """Keeps the vectors on disk as they come, so that memory does not grow with their number."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.origins: list[Origin] = []
        self._vectors = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 (closed by `close`)

    def add(self, origin: Origin, vector: np.ndarray) -> None:
        self.origins.append(origin)
        self._vectors.write(vector.astype(np.float32).tobytes())

    def save(self, other_arrays: Mapping[str, Any]) -> None:
        self._vectors.flush()
        rows: Any = np.memmap(self._vectors, np.float32, "r").reshape(len(self.origins), -1) if self.origins else []
        arrays = {"paths": np.array([str(origin.path) for origin in self.origins], str), "embeddings": rows}
        if any(origin.frame_index is not None for origin in self.origins):
            arrays["frames"] = [-1 if origin.frame_index is None else origin.frame_index for origin in self.origins]
            arrays["times"] = [np.nan if origin.time is None else origin.time for origin in self.origins]
        with writing(self.path) as draft, draft.open("wb") as stream:
            np.savez(stream, **arrays, **other_arrays)

    def close(self) -> None:
        self._vectors.close()
