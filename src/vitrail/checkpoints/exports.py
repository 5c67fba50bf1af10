"""Recognising an ONNX or OpenVINO export by its path. `vitrail.engines.exported` opens it."""

import os
from pathlib import Path

from vitrail.catalog import MODELS
from vitrail.checkpoints.repository import CONFIG
from vitrail.errors import UsageError
from vitrail.outputs import is_model_folder

OPENVINO_FILE = "model.xml"  # in an export that is a folder


def find_export(source: str | os.PathLike[str]) -> Path | None:
    """The .onnx or .xml file that `source` names. A folder that also holds a model with its weights is that model."""
    path = Path(source).expanduser()
    if isinstance(source, str) and source in MODELS:
        return None
    if path.is_dir() and not is_model_folder(path) and not (path / CONFIG).exists():
        path /= OPENVINO_FILE
    return path if path.suffix.lower() in (".onnx", ".xml") and path.is_file() else None


def only_for_serving(name: object) -> UsageError:
    return UsageError(f"{name} is an export, for predict, embed and evaluate only: use the model that it came from")
