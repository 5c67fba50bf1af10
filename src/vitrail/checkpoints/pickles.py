"""Reading the state dict out of a file that `torch.save` wrote, without running any code from the file."""

import pickle
import warnings
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

import torch

from vitrail.checkpoints.tables import Tensors, prefixed
from vitrail.errors import VitrailError

# Where training scripts put the weights. The first four are timm's keys in timm's order: averaged weights come first.
_KEYS = ("state_dict_ema", "model_ema", "state_dict", "model", "model_state_dict", "model_state", "module", "net")
# Values from these modules, such as a best accuracy or a path, are pickled as calls. They are skipped.
_VALUE_MODULES = ("numpy.", "pathlib.", "datetime.", "collections.deque", "builtins.range", "builtins.frozenset")
# torch cannot list the classes in a file of the format before PyTorch 1.6, so the usual ones are assumed.
_USUAL_CLASSES = [
    "argparse.Namespace",
    "yacs.config.CfgNode",
    "numpy.dtype",
    "numpy.ndarray",
    *(f"numpy.{core}.multiarray.{name}" for core in ("core", "_core") for name in ("scalar", "_reconstruct")),
]


class StateDict(NamedTuple):
    tensors: Tensors
    key: str | None  # under which a training checkpoint holds the tensors
    architecture: str | None  # the model's name, if the training script recorded it


class _Skipped:
    """Takes the place of a value that is not needed, and ignores its content."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


def read_state_dict(path: Path) -> StateDict:
    stored = _load(path)
    if not isinstance(stored, dict):
        stored = {}
    key = next((key for key in _KEYS if _tensors_in(stored.get(key))), None)
    tensors = _tensors_in(stored[key] if key else stored)
    if not key:  # a key of the user's own becomes a prefix of the names
        for name, value in stored.items():
            tensors |= prefixed(_tensors_in(value), f"{name}.")
    if not tensors:
        raise VitrailError(f"{path} holds no state dict: save the model with torch.save(model.state_dict(), ...)")
    architecture = getattr(stored.get("args"), "model", stored.get("arch"))
    return StateDict(tensors, key, architecture if isinstance(architecture, str) else None)


def _tensors_in(value: object) -> Tensors:
    items = value.items() if isinstance(value, dict) else ()
    return {str(name): item.detach() for name, item in items if isinstance(item, torch.Tensor)}


def _load(path: Path) -> Any:
    """Load with `weights_only`. Nothing that the file names is imported: each name gets a harmless substitute."""
    names: list[str] = []
    with path.open("rb") as stream:
        try:
            if zipfile.is_zipfile(path):
                names = torch.serialization.get_unsafe_globals_in_checkpoint(path)
            substitutes: list[Any] = [(_substitute(name), name) for name in {*names, *_USUAL_CLASSES}]
            with torch.serialization.safe_globals(substitutes), warnings.catch_warnings(action="ignore"):
                return torch.load(stream, map_location="cpu", weights_only=True)
        except Exception as error:
            if names or (isinstance(error, pickle.UnpicklingError) and "GLOBAL" in str(error)):
                cause = "holds Python objects, and reading those could run code: save the model's state_dict() alone"
            else:
                cause = "is cut off, damaged or not a checkpoint: fetch or save it again"
            raise VitrailError(f"{path} {cause}") from error


def _substitute(name: str) -> Any:
    if name.startswith(_VALUE_MODULES):
        return _Skipped
    if name == "collections.defaultdict":
        return lambda *default_factory: {}
    # An OrderedDict can take the items and attributes of any settings object. In place of a function, it rejects the
    # arguments, so a file that would call something is refused.
    return OrderedDict
