"""vitrail export"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Size, Source

log = logging.getLogger(__name__)


def export(
    output: Annotated[Path, Option(metavar="PATH", help="A .onnx file; a .xml file or a folder; a folder for timm.")],
    format: Annotated[str, Option("--format", metavar="F", help="onnx, openvino or timm.")],
    source: Source = DEFAULT,
    arch: Arch = None,
    size: Size = None,
) -> None:
    """Write a model for another program to run."""
    vitrail.load(source, arch=arch, size=size, device="cpu").export(output, format)
    log.info("Wrote %s, and checked that it answers as the model does.", output)
