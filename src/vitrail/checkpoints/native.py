"""The native format: a folder with model.safetensors, vitrail.json and any extra files, such as a tokenizer.

Several files cannot be replaced at once, so each save has a random id, kept in the header of the weights. The other
files wait in a hidden folder named after it, the weights are replaced, and then the others follow. A reader prefers
what waits under the id of the weights that it found, so it never pairs them with the description of other weights.
"""

import json
import logging
import shutil
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

from vitrail.checkpoints.tables import Tensors
from vitrail.checkpoints.weights import SAFETENSORS, file_identity, open_safetensors
from vitrail.errors import UsageError, VitrailError
from vitrail.files import atomic, remove
from vitrail.outputs import MODEL_DESCRIPTION, claim_model
from vitrail.spec import Spec, from_json, to_json

log = logging.getLogger(__name__)

DESCRIPTION = MODEL_DESCRIPTION
OPTIMIZATION_REPORT = "optimization.json"
_SEEN = "seen.bin"
_WAITING = ".saving-"


def check_holds_no_original(folder: Path) -> None:
    """Raise if the folder holds a trainable model, or a run, that `optimize` did not write."""
    is_original = (folder / "training.json").exists()
    if (folder / DESCRIPTION).exists():
        is_unchanged_copy = (folder / OPTIMIZATION_REPORT).exists() and not is_original
        is_original = not (is_unchanged_copy or read_description(folder / DESCRIPTION).approximate)
    if is_original:
        raise UsageError(
            f"{folder} holds a trainable model, which an optimised one never replaces: choose another folder"
        )


def write(folder: Path, spec: Spec, tensors: Tensors, extras: Mapping[str, Path], seen: bytes | None) -> None:
    from safetensors import SafetensorError
    from safetensors.torch import save_file

    if spec.approximate:
        check_holds_no_original(folder)
    save_id = uuid.uuid4().hex
    waiting = folder / f"{_WAITING}{save_id}"
    header = {"format": "pt", "id": save_id, "extras": json.dumps(list(extras))}
    if seen:
        header["seen"] = _SEEN
    with claim_model(folder):
        try:
            with atomic(waiting / DESCRIPTION) as draft:
                draft.write_text(to_json(spec), encoding="utf-8")
            for name, path in extras.items():
                with atomic(waiting / name) as draft:
                    shutil.copyfile(path, draft)
            if seen:
                with atomic(waiting / _SEEN) as draft:
                    draft.write_bytes(seen)
            with atomic(waiting / SAFETENSORS) as draft:
                save_file(tensors, draft, header)
                shutil.copymode(waiting / DESCRIPTION, draft)  # safetensors makes files that only their owner can read
        except (OSError, SafetensorError) as error:
            remove(waiting)
            raise VitrailError(f"cannot save the model in {folder}: {error}") from error
        for name in (SAFETENSORS, *extras, *([_SEEN] if seen else []), DESCRIPTION):
            (waiting / name).replace(folder / name)
        for leftover in folder.glob(f"{_WAITING}*"):
            remove(leftover)
        if not seen:
            remove(folder / _SEEN)
        if not spec.approximate:
            remove(folder / OPTIMIZATION_REPORT)


def read(
    find: Callable[[str], Path], weights: Path
) -> tuple[Spec, Callable[[], Tensors], str, dict[str, Path], bytes | None]:
    """The first five fields of the `Checkpoint` for `weights`. `find` gives the path of a file beside them."""
    opened_as = file_identity(weights)
    inode = weights.stat().st_ino
    file = open_safetensors(weights)  # stays open, so that the tensors outlive a later save into the same folder
    header = file.metadata() or {}

    def locate(name: str) -> Path:
        waiting = weights.parent / f"{_WAITING}{header.get('id')}" / name
        return waiting if waiting.exists() else find(name)

    def tensors() -> Tensors:
        import torch

        if weights.exists() and weights.stat().st_ino == inode and file_identity(weights) != opened_as:
            raise VitrailError(f"{weights} has changed since it was opened: load it again")
        return {name: torch.from_numpy(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118 (not a dict)

    spec = read_description(locate(DESCRIPTION))
    try:
        seen = locate(_SEEN).read_bytes() if "seen" in header else None
    except VitrailError:
        log.warning("%s has lost its %s, so its figures may count training images", weights.parent, _SEEN)
        seen = None
    if file_identity(weights) != opened_as:  # another process has just saved here
        return read(find, weights)
    extras = {name: locate(name) for name in json.loads(header.get("extras", "[]")) if Path(name).name == name}
    return spec, tensors, f"{opened_as} {header.get('id')}", extras, seen


def read_description(path: Path) -> Spec:
    try:
        return from_json(path.read_bytes())
    except VitrailError as error:
        raise VitrailError(f"{path}: {error}") from error
