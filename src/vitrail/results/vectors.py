"""Embeddings as an .npz file."""

import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.errors import UsageError, VitrailError
from vitrail.files import atomic


class VectorFile:
    """Keeps the vectors on disk as they come, so that memory does not grow with their number."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".npz":
            raise UsageError(f"--output is an .npz file, not {path}")
        if path.exists() and path.stat().st_size and not _holds_embeddings(path):
            raise VitrailError(f"{path} holds something other than embeddings, so it stays: name another file")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.paths: list[str] = []
        self.spool = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 (closed by `save`)

    def add(self, image: Path, vector: np.ndarray) -> None:
        self.paths.append(str(image))
        self.spool.write(vector.astype(np.float32).tobytes())

    def save(self, others: Mapping[str, Any]) -> None:
        with self.spool, atomic(self.path) as draft, draft.open("wb") as stream:
            self.spool.flush()
            rows: Any = np.memmap(self.spool, np.float32, "r").reshape(len(self.paths), -1) if self.paths else []
            np.savez(stream, paths=np.array(self.paths, str), embeddings=rows, **others)


def _holds_embeddings(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return {"paths.npy", "embeddings.npy"} <= set(archive.namelist())
