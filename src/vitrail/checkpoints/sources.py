"""From what a user names (a short name, a repository, a folder or a file) to a checkpoint."""

import difflib
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from vitrail.catalog import MODELS
from vitrail.checkpoints import bare, native, timm, transformers
from vitrail.checkpoints.checkpoint import Checkpoint
from vitrail.checkpoints.repository import WEIGHTS, Folder, HubRepository, read_json
from vitrail.checkpoints.tables import Shapes, Tensors
from vitrail.checkpoints.weights import SAFETENSORS, Weights
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import Spec

log = logging.getLogger(__name__)

Source = str | os.PathLike[str]

_CONFIG = "config.json"
_SUFFIXES = {".safetensors", ".pth", ".pt", ".bin", ".ckpt", ".tar"}


def open_checkpoint(source: Source, arch: str | None = None, pretrained: bool = True) -> Checkpoint:
    """Find a model and read its description. `arch` names the architecture of a file that does not say.

    Without `pretrained`, the weights are random ones, drawn now from torch's generator.
    """
    if not pretrained:
        from vitrail.nn import build

        spec = describe(source, arch)
        return Checkpoint.from_module(spec, build(spec))
    place = _locate(source, arch)
    if isinstance(place, Path):
        weights = Weights(place)
        with _reading(str(source)):
            spec, convert = bare.recognise(weights.shapes, arch, weights.architecture)
        return _foreign(str(source), spec, weights, convert)
    if arch:
        log.warning("%s describes its own architecture, so --arch is not used", place.name)
    if _is_native(place):
        return Checkpoint(*native.read(place.require, place.require(SAFETENSORS)), name=place.name)
    if not place.has_weights():
        _configured(place, {})  # what is not supported is refused before its weights are downloaded
    with _reading(place.name):
        weights = place.weights()
    spec, layout = _configured(place, weights.shapes)
    extras = {name: path for name in getattr(layout, "EXTRAS", ()) if (path := place.find(name))}
    return replace(_foreign(place.name, spec, weights, layout.convert), extras=extras)


def describe(source: Source, arch: str | None = None) -> Spec:
    """A model's description, without downloading its weights. The classes of a short name are only numbered."""
    if isinstance(source, str) and source in MODELS:
        return MODELS[source].spec
    place = _locate(source, arch)
    if isinstance(place, Path) or (place.has_weights() and not isinstance(place, HubRepository)):
        return open_checkpoint(source, arch).spec
    if _is_native(place):
        return native.read_description(place.require(native.DESCRIPTION))
    return _configured(place, {})[0]


def _locate(source: Source, arch: str | None) -> Folder | Path:
    """A folder that describes its model, or a lone file of weights."""
    path = Path(source).expanduser()
    if isinstance(source, str) and source in MODELS:
        if native.is_native(path):
            log.warning("%s is taken as a short name: for the folder here, write ./%s", source, source)
        if repository := MODELS[source].source:
            return HubRepository(repository)
        raise UsageError(f"{source} has no published weights: train it with --scratch, or pass pretrained=False")
    if path.is_dir():
        return Folder(path)
    if path.is_file():
        ours = path.name in (SAFETENSORS, native.DESCRIPTION) and native.is_native(path.parent)
        configured = path.name in (*WEIGHTS, _CONFIG) and (path.parent / _CONFIG).is_file()
        return Folder(path.parent, weights=path) if ours or (configured and not arch) else path
    if isinstance(source, str) and HubRepository.PATTERN.fullmatch(source) and path.suffix not in _SUFFIXES:
        return HubRepository(source)
    if path.suffix or len(path.parts) > 1:
        raise VitrailError(f"there is no model at {source}: no such file or folder")
    close = difflib.get_close_matches(str(source).lower(), MODELS, 1)
    hint = f"did you mean {close[0]}?" if close else "`vitrail models` lists the names"
    raise UsageError(f"{source} is not a model's name, a folder or a file: {hint}")


def _is_native(folder: Folder) -> bool:
    if not isinstance(folder, HubRepository) and native.is_native(folder.path):
        return True
    if found := folder.find(_CONFIG, native.DESCRIPTION):
        return found.name == native.DESCRIPTION
    raise VitrailError(f"{folder.name} is not a model: it has neither {native.DESCRIPTION} nor {_CONFIG}")


def _configured(folder: Folder, shapes: Shapes) -> tuple[Spec, ModuleType]:
    """The model that a folder's config.json describes, and the module that converts its tensors."""
    config = read_json(folder.require(_CONFIG))
    with _reading(folder.name):
        if "architecture" in config:
            return timm.describe(config, shapes), timm
        layout = transformers.layout(config["model_type"])
        return layout.describe(config, transformers.read_processor(folder), shapes), layout


def _foreign(name: str, spec: Spec, weights: Weights, convert: Callable[[Tensors, Spec], Tensors]) -> Checkpoint:
    def tensors() -> Tensors:
        stored = weights.tensors()
        with _reading(name):
            return convert(stored, spec)

    return Checkpoint(spec, tensors, weights.identity, name=name)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Whatever a foreign configuration or set of tensors gets wrong ends as one line that names the checkpoint."""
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
