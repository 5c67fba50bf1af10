"""The native format: a folder with model.safetensors, vitrail.json and any extra files, such as a tokenizer.

Several files cannot be replaced at once, so each save has a random id, kept in the header of the weights. The other
files wait in a hidden folder named after it, the weights are replaced, and then the others follow. A reader prefers
what waits under the id of the weights that it found, so it never pairs them with the description of other weights.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

from vitrail.checkpoints.tables import Tensors
from vitrail.checkpoints.weights import SAFETENSORS, open_safetensors, stamp
from vitrail.errors import UsageError, VitrailError
from vitrail.files import atomic, remove
from vitrail.spec import Spec, from_json, to_json

DESCRIPTION = "vitrail.json"
_MARKER = ".vitrail"
_WAITING = ".saving-"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".ipynb_checkpoints"}


def is_native(folder: Path) -> bool:
    """Whether the folder holds a model, or a run that is to write one."""
    return (folder / DESCRIPTION).exists() or (folder / _MARKER).exists()


def claim_output(folder: str | os.PathLike[str]) -> None:
    """Make the folder and mark it as a model's, unless it holds something else."""
    folder = Path(folder)
    if folder.exists() and not is_native(folder):
        if not folder.is_dir():
            raise UsageError(f"{folder} is a file, and a model is saved as a folder: choose another name")
        if any(entry.name not in _LITTER for entry in folder.iterdir()):
            raise UsageError(f"{folder} holds something other than a vitrail model: choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()


def write(folder: Path, spec: Spec, tensors: Tensors, extras: Mapping[str, Path]) -> None:
    from filelock import FileLock
    from safetensors import SafetensorError
    from safetensors.torch import save_file

    claim_output(folder)
    save_id = uuid.uuid4().hex
    waiting = folder / f"{_WAITING}{save_id}"
    with FileLock(folder / ".vitrail.lock"):
        try:
            with atomic(waiting / DESCRIPTION) as draft:
                draft.write_text(to_json(spec), encoding="utf-8")
            for name, path in extras.items():
                with atomic(waiting / name) as draft:
                    shutil.copyfile(path, draft)
            with atomic(waiting / SAFETENSORS) as draft:
                save_file(tensors, draft, {"format": "pt", "id": save_id, "extras": json.dumps(list(extras))})
                shutil.copymode(waiting / DESCRIPTION, draft)  # safetensors makes files that only their owner can read
        except (OSError, SafetensorError) as error:
            remove(waiting)
            raise VitrailError(f"cannot save the model in {folder}: {error}") from error
        for name in (SAFETENSORS, *extras, DESCRIPTION):
            (waiting / name).replace(folder / name)
        for leftover in folder.glob(f"{_WAITING}*"):
            remove(leftover)


def read(find: Callable[[str], Path], weights: Path) -> tuple[Spec, Callable[[], Tensors], str, dict[str, Path]]:
    """The description, tensors, identity and extras that belong to `weights`. `find` gives a file beside them."""
    opened_as, inode = stamp(weights), weights.stat().st_ino
    file = open_safetensors(weights)  # stays open, so that the tensors outlive a later save into the same folder
    header = file.metadata() or {}

    def locate(name: str) -> Path:
        waiting = weights.parent / f"{_WAITING}{header.get('id')}" / name
        return waiting if waiting.exists() else find(name)

    def tensors() -> Tensors:
        import torch

        if weights.exists() and weights.stat().st_ino == inode and stamp(weights) != opened_as:
            raise VitrailError(f"{weights} has changed since it was opened: load it again")
        return {name: torch.from_numpy(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118 (not a dict)

    spec = read_description(locate(DESCRIPTION))
    if stamp(weights) != opened_as:  # another process has just saved here
        return read(find, weights)
    extras = {name: locate(name) for name in json.loads(header.get("extras", "[]")) if Path(name).name == name}
    return spec, tensors, f"{opened_as} {header.get('id')}", extras


def read_description(path: Path) -> Spec:
    try:
        return from_json(path.read_bytes())
    except VitrailError as error:
        raise VitrailError(f"{path}: {error}") from error
