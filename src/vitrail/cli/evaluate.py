"""vitrail evaluate"""

from typer import Exit

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Data, Device, Json, Precision, Size, Source
from vitrail.cli.printing import print_figures, print_json


def evaluate(
    data: Data,
    source: Source = DEFAULT,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Measure a model on labelled images, overall and by class."""
    model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
    figures = model.evaluate(data)
    if model.runner.ranks.first:
        (print_json if json else print_figures)(figures)
    raise Exit(int(bool(figures["unreadable"])))
