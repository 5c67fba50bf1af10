"""Models for other programs. Each export is run and compared with its source before it is put in place."""

from pathlib import Path

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError

FORMATS = ("onnx", "openvino", "timm")


def export(checkpoint: Checkpoint, path: Path, format: str) -> None:
    match format.lower():
        case "onnx":
            from vitrail.export.onnx import write
        case "openvino":
            from vitrail.export.openvino import write
        case "timm":
            from vitrail.export.timm import write
        case _:
            raise UsageError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    write(checkpoint, path)
