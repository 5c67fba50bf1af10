"""Embeddings as an .npz file."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.outputs import writing


class VectorFile:
    """Keeps the vectors on disk as they come, so that memory does not grow with their number."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.images: list[str] = []
        self._vectors = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 (closed by `close`)

    def add(self, image: Path, vector: np.ndarray) -> None:
        self.images.append(str(image))
        self._vectors.write(vector.astype(np.float32).tobytes())

    def save(self, other_arrays: Mapping[str, Any]) -> None:
        self._vectors.flush()
        rows: Any = np.memmap(self._vectors, np.float32, "r").reshape(len(self.images), -1) if self.images else []
        with writing(self.path) as draft, draft.open("wb") as stream:
            np.savez(stream, paths=np.array(self.images, str), embeddings=rows, **other_arrays)

    def close(self) -> None:
        self._vectors.close()
