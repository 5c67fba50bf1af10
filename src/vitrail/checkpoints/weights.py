"""Files of tensors: safetensors, or PyTorch's pickles read without running code. Their shapes come without torch."""

import json
import pickle
import warnings
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from vitrail.cache import cached
from vitrail.checkpoints.tables import Shapes, Tensors
from vitrail.errors import VitrailError

SAFETENSORS = "model.safetensors"
_NESTS = ("model", "state_dict", "model_state_dict", "model_state", "module", "net")  # of training checkpoints
_WRAPPERS = ("module.", "_orig_mod.", "model.")  # data parallelism, torch.compile, Lightning


class Weights:
    """One file, or the shards of one model."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths
        self.identity = " ".join(map(stamp, paths))
        headers = [_header(path) for path in paths]
        shapes = {name: tuple(shape) for header in headers for name, shape in header["shapes"].items()}
        self._wrapper = _wrapper(list(shapes))
        self.shapes: Shapes = {name.removeprefix(self._wrapper): shape for name, shape in shapes.items()}
        self.architecture: str | None = headers[0].get("architecture")  # as a training script recorded it

    def tensors(self) -> Tensors:
        from safetensors.torch import load_file

        if " ".join(map(stamp, self.paths)) != self.identity:
            raise VitrailError(f"{self.paths[0]} has changed since it was opened: load it again")
        shards = [load_file(path) if _is_safetensors(path) else _unpickle(path)[0] for path in self.paths]
        return {name.removeprefix(self._wrapper): tensor for shard in shards for name, tensor in shard.items()}


def stamp(path: Path) -> str:
    """Text that changes whenever the file does."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def open_safetensors(path: Path) -> Any:
    try:
        return safe_open(path, "numpy")
    except SafetensorError as error:
        raise VitrailError(f"{path} is cut off or damaged, so fetch or save it again: {error}") from error


def _is_safetensors(path: Path) -> bool:
    return path.suffix.lower() == ".safetensors"


def _header(path: Path) -> dict[str, Any]:
    if _is_safetensors(path):
        file = open_safetensors(path)
        return {"shapes": {name: file.get_slice(name).get_shape() for name in file.keys()}}  # noqa: SIM118

    def look() -> dict[str, Any]:
        tensors, architecture = _unpickle(path)
        return {"shapes": {name: list(tensor.shape) for name, tensor in tensors.items()}, "architecture": architecture}

    return cached(
        f"header {stamp(path)}",
        look,
        lambda header, entry: entry.write_text(json.dumps(header)),
        lambda entry: json.loads(entry.read_bytes()),
    )


def _wrapper(names: Sequence[str]) -> str:
    """What stands before every name because the model was inside another module."""
    for wrapper in _WRAPPERS:
        if names and all(name.startswith(wrapper) for name in names):
            return wrapper + _wrapper([name.removeprefix(wrapper) for name in names])
    return ""


def _unpickle(path: Path) -> tuple[Tensors, str | None]:
    """The model's tensors, and the name of its architecture if the training arguments were saved beside them."""
    from argparse import Namespace

    import torch

    settings: list[Any] = [Namespace, (OrderedDict, "yacs.config.CfgNode")]  # the DeiT and the Swin release save these
    with path.open("rb") as stream:
        try:
            with torch.serialization.safe_globals(settings), warnings.catch_warnings(action="ignore"):
                stored = torch.load(stream, map_location="cpu", weights_only=True)
        except Exception as error:
            if isinstance(error, pickle.UnpicklingError) and "GLOBAL" in str(error):
                cause = "holds Python objects, and reading those could run code: save the model's state_dict() alone"
            else:
                cause = "is cut off, damaged or not a checkpoint: fetch or save it again"
            raise VitrailError(f"{path} {cause}") from error
    if isinstance(stored, dict):
        for tensors in (*map(stored.get, _NESTS), stored):
            if isinstance(tensors, dict) and tensors and all(map(torch.is_tensor, tensors.values())):
                architecture = getattr(stored.get("args"), "model", stored.get("arch"))
                named = {str(name): tensor.detach() for name, tensor in tensors.items()}
                return named, architecture if isinstance(architecture, str) else None
    raise VitrailError(f"{path} holds no state dict, either alone or under any of: {', '.join(_NESTS)}")
