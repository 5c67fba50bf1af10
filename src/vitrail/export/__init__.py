"""Models for other programs. Each export is run and compared with its source before it is put in place."""

from importlib import import_module
from pathlib import Path

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError

__all__ = ["FORMATS", "export"]

FORMATS = ("onnx", "openvino", "timm")


def export(checkpoint: Checkpoint, path: Path, format: str) -> None:
    if format.lower() not in FORMATS:
        raise UsageError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    import_module(f"{__name__}.{format.lower()}").write(checkpoint, path)
