"""vitrail evaluate"""

from typing import Annotated

from typer import Exit, Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Classes, Data, Device, Json, Precision, ReadAs, Size, Source, Task
from vitrail.cli.printing import print_figures


def evaluate(
    data: Data,
    source: Source = DEFAULT,
    everything: Annotated[bool, Option("--all", help="Measure all the images, the training ones too.")] = False,
    task: Task = None,
    classes: Classes = None,
    arch: Arch = None,
    size: Size = None,
    read_as: ReadAs = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Measure a model on labelled images that it has not learnt from, overall and by class."""
    model = vitrail.load(
        source, arch=arch, size=size, read_as=read_as, precision=precision, device=device, distributed=True
    )
    figures = model.evaluate(data, all=everything, task=task, classes=classes)
    if model.runner.ranks.first:
        print_figures(figures, json)
    raise Exit(int(bool(figures["unreadable"])))
