"""Files of tensors: safetensors or PyTorch's pickles. Their names and shapes can be read without importing torch."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from vitrail.cache import cached_json
from vitrail.checkpoints.tables import Shapes, Tensors
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

SAFETENSORS = "model.safetensors"
_WRAPPERS = ("module.", "_orig_mod.", "model.")  # the prefixes that data parallelism, torch.compile and Lightning add


class Weights:
    """One file, or the shards of one model."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths
        self.identity = file_identity(*paths)
        headers = [_read_header(path) for path in paths]
        shapes = {name: tuple(shape) for header in headers for name, shape in header["shapes"].items()}
        self._prefix = _wrapper_prefix(list(shapes))
        self.shapes: Shapes = {name.removeprefix(self._prefix): shape for name, shape in shapes.items()}
        self.architecture: str | None = headers[0].get("architecture")  # as a training script recorded it
        if (key := headers[0].get("key")) and key.endswith("_ema"):
            log.info("using the averaged weights that the file holds under %s", key)

    def tensors(self) -> Tensors:
        from safetensors.torch import load_file

        from vitrail.checkpoints.pickles import read_state_dict

        if file_identity(*self.paths) != self.identity:
            raise VitrailError(f"{self.paths[0]} has changed since it was opened: load it again")
        tensors: Tensors = {}
        for path in self.paths:
            tensors |= load_file(path) if _is_safetensors(path) else read_state_dict(path).tensors
        return {name.removeprefix(self._prefix): tensor for name, tensor in tensors.items()}


def file_identity(*paths: Path) -> str:
    """Text that changes whenever one of the files does."""
    statuses = [(path.resolve(), path.stat()) for path in paths]
    return " ".join(f"{path}:{s.st_size}:{s.st_mtime_ns}:{s.st_ctime_ns}:{s.st_ino}" for path, s in statuses)


def open_safetensors(path: Path) -> Any:
    try:
        return safe_open(path, "numpy")
    except SafetensorError as error:
        raise VitrailError(f"{path} is cut off or damaged, so fetch or save it again: {error}") from error


def _is_safetensors(path: Path) -> bool:
    return path.suffix.lower() == ".safetensors"


def _read_header(path: Path) -> dict[str, Any]:
    """The shapes in a file. Those of a pickle are cached, because reading it needs torch."""
    if _is_safetensors(path):
        file = open_safetensors(path)
        return {"shapes": {name: file.get_slice(name).get_shape() for name in file.keys()}}  # noqa: SIM118

    def from_pickle() -> dict[str, Any]:
        from vitrail.checkpoints.pickles import read_state_dict

        tensors, key, architecture = read_state_dict(path)
        shapes = {name: list(tensor.shape) for name, tensor in tensors.items()}
        return {"shapes": shapes, "key": key, "architecture": architecture}

    return cached_json(f"state dict header {file_identity(path)}", from_pickle)


def _wrapper_prefix(names: Sequence[str]) -> str:
    """The prefix that every name has because the model was saved inside wrappers."""
    for wrapper in _WRAPPERS:
        if names and all(name.startswith(wrapper) for name in names):
            return wrapper + _wrapper_prefix([name.removeprefix(wrapper) for name in names])
    return ""
