"""From what a user names (a short name, a repository, a folder or a file) to a checkpoint."""

import difflib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from vitrail.catalog import MODELS
from vitrail.checkpoints import bare, native, timm, transformers
from vitrail.checkpoints.channels import with_stored_channels
from vitrail.checkpoints.checkpoint import Checkpoint
from vitrail.checkpoints.exports import find_export, only_for_serving
from vitrail.checkpoints.repository import CONFIG, WEIGHTS, Folder, HubRepository, read_json
from vitrail.checkpoints.tables import Convert, Shapes, Tensors
from vitrail.checkpoints.weights import SAFETENSORS, Weights
from vitrail.errors import UsageError, VitrailError
from vitrail.outputs import is_model_folder
from vitrail.spec import Spec

log = logging.getLogger(__name__)

Source = str | os.PathLike[str]

_WEIGHT_SUFFIXES = {".safetensors", ".pth", ".pt", ".bin", ".ckpt", ".tar"}


def open_checkpoint(source: Source, arch: str | None = None, pretrained: bool = True) -> Checkpoint:
    """Find a model and read its description. `arch` names the architecture of a file that does not say.

    Without `pretrained`, the weights are random ones, drawn now from torch's generator.
    """
    if not pretrained:
        from vitrail.nn import build

        spec = describe(source, arch)
        return Checkpoint.from_module(spec, build(spec))
    location = _locate(source, arch)
    if isinstance(location, Path):
        weights = Weights(location)
        with _one_line_errors(str(source)):
            spec, convert = bare.recognise(weights.shapes, arch, weights.architecture)
        return _converted(str(source), spec, weights, convert)
    if arch:
        log.warning("%s describes its own architecture, so --arch is not used", location.name)
    return location.read(_open_folder)


def describe(source: Source, arch: str | None = None) -> Spec:
    """A model's description, without downloading its weights. For a short name, the labels are "0", "1" and so on."""
    if isinstance(source, str) and source in MODELS:
        return MODELS[source].spec
    location = _locate(source, arch)
    if isinstance(location, Path) or (location.has_local_weights() and not isinstance(location, HubRepository)):
        return open_checkpoint(source, arch).spec
    return location.read(_describe_folder)


def refresh(source: str) -> tuple[str, str]:
    """Download the hub's current version of a model. Returns the commit that was cached, if any, and the new one."""
    location = _locate(source, None)
    if not isinstance(location, HubRepository):
        raise UsageError(f"{source} is on this machine: only a short name or a repository can be refreshed")
    current = HubRepository(location.name, refresh=True)
    current.read(_open_folder)
    return location.commit, current.commit


def _locate(source: Source, arch: str | None) -> Folder | Path:
    """A folder that describes its model, or a file of weights with no description."""
    path = Path(source).expanduser()
    if isinstance(source, str) and source in MODELS:
        if is_model_folder(path):
            log.warning("%s is taken as a short name: for the folder here, write ./%s", source, source)
        if repository := MODELS[source].source:
            return HubRepository(repository)
        raise UsageError(f"{source} has no published weights: train it with --scratch, or pass pretrained=False")
    if find_export(source):
        raise only_for_serving(source)
    if path.is_dir():
        return Folder(path)
    if path.is_file():
        in_native_folder = path.name in (SAFETENSORS, native.DESCRIPTION) and is_model_folder(path.parent)
        beside_config = path.name in (*WEIGHTS, CONFIG) and (path.parent / CONFIG).is_file()
        return Folder(path.parent, weights=path) if in_native_folder or (beside_config and not arch) else path
    if isinstance(source, str) and HubRepository.PATTERN.fullmatch(source) and path.suffix not in _WEIGHT_SUFFIXES:
        return HubRepository(source)
    if path.suffix or len(path.parts) > 1:
        raise VitrailError(f"there is no model at {source}: no such file or folder")
    similar = difflib.get_close_matches(str(source).lower(), MODELS, 1)
    hint = f"did you mean {similar[0]}?" if similar else "`vitrail models` lists the names"
    raise UsageError(f"{source} is not a model's name, a folder or a file: {hint}")


def _open_folder(folder: Folder) -> Checkpoint:
    if _is_native(folder):
        return Checkpoint(*native.read(folder.require, folder.require(SAFETENSORS)), name=folder.name)
    if not folder.has_local_weights():
        _read_config(folder, {})  # refuses an unsupported model before its weights are downloaded
    with _one_line_errors(folder.name):
        weights = folder.weights()
    spec, reader = _read_config(folder, weights.shapes)
    extras = {name: path for name in getattr(reader, "EXTRAS", ()) if (path := folder.find(name))}
    return replace(_converted(folder.name, spec, weights, reader.convert), extras=extras)


def _describe_folder(folder: Folder) -> Spec:
    if _is_native(folder):
        return native.read_description(folder.require(native.DESCRIPTION))
    return _read_config(folder, {})[0]


def _is_native(folder: Folder) -> bool:
    """Whether vitrail saved the model, and not timm or transformers."""
    if not isinstance(folder, HubRepository) and is_model_folder(folder.path):
        return True
    if found := folder.find(CONFIG, native.DESCRIPTION):
        return found.name == native.DESCRIPTION
    raise VitrailError(f"{folder.name} is not a model: it has neither {native.DESCRIPTION} nor {CONFIG}")


def _read_config(folder: Folder, shapes: Shapes) -> tuple[Spec, ModuleType]:
    """The model that a folder's config.json describes, and the module that converts its tensors."""
    config = read_json(folder.require(CONFIG))
    with _one_line_errors(folder.name):
        if "architecture" in config:
            return timm.describe(config, shapes), timm
        reader = transformers.reader_for(config["model_type"])
        spec = reader.describe(config, transformers.read_processor(folder), shapes)
        return with_stored_channels(spec, shapes), reader


def _converted(name: str, spec: Spec, weights: Weights, convert: Convert) -> Checkpoint:
    """A checkpoint whose tensors are converted from another library's layout when they are read."""

    def tensors() -> Tensors:
        stored = weights.tensors()
        with _one_line_errors(name):
            return convert(stored, spec)

    return Checkpoint(spec, tensors, weights.identity, name=name)


@contextmanager
def _one_line_errors(name: str) -> Iterator[None]:
    """Turn any error that a wrong configuration or set of tensors causes into one line that names the checkpoint."""
    try:
        yield
    except VitrailError as error:
        if name in str(error):
            raise
        raise type(error)(f"{name}: {error}") from error
    except KeyError as error:
        raise VitrailError(f"{name} does not fit its architecture: it lacks {error}") from error
    except (ArithmeticError, AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        raise VitrailError(f"{name} does not fit its architecture: {error}") from error
