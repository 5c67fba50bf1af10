"""vitrail train"""

import time
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from vitrail.cli.options import Arch, Classes, Data, Device, Json, Precision, Seed, Size, Task
from vitrail.cli.printing import print_figures
from vitrail.ranks import Ranks


def train(
    data: Data,
    output: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    model: Annotated[str | None, Option(metavar="M", help="The model to start from. Each task has a default.")] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="The wall time of the whole command.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="How many passes to make over the images.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="R", help="The peak learning rate.")] = None,
    batch: Annotated[int | None, Option(metavar="N", help="How many examples make one step.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in the output folder.")] = False,
    scratch: Annotated[bool, Option("--scratch", help="Start from random weights.")] = False,
    tune: Annotated[str | None, Option(metavar="head|full", help="Train only the head, or every layer.")] = None,
    teacher: Annotated[str | None, Option(metavar="M", help="A classifier to distil from.")] = None,
    distill: Annotated[str | None, Option(metavar="hard|soft", help="Learn its decisions, or its scores.")] = None,
    task: Task = None,
    classes: Classes = None,
    detector: Annotated[str | None, Option(metavar="dense|detr", help="The head that learns boxes.")] = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Learn to classify, segment or detect, as the layout of DATA says."""
    started = time.time()  # before the imports, since --minutes includes them
    from vitrail.training.options import Options

    options = Options(
        model=model,
        arch=arch,
        scratch=scratch,
        task=task,
        classes=classes,
        minutes=minutes,
        epochs=epochs,
        learning_rate=learning_rate,
        batch=batch,
        size=size,
        tune=tune,
        teacher=teacher,
        distill=distill,
        detector=detector,
        seed=seed,
    )
    from vitrail.training import run

    figures = run.train(data, output, options, resume, device, precision, started)
    if Ranks.join().first:
        print_figures(figures, json)
    raise Exit(int(bool(figures["unreadable"])))
