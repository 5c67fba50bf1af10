"""vitrail compare"""

from pathlib import Path
from typing import Annotated

from typer import Option

import vitrail
from vitrail.cli.options import Classes, Data, Device, Json, Precision, Seed, Size, Task
from vitrail.cli.printing import print_json, print_table, printable


def compare(
    data: Data,
    models: Annotated[str | None, Option(metavar="M,M,...", help="By default a ViT, a Swin and a ResNet.")] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="The time for each model. By default 3.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="The passes for each model, in place of a time.")] = None,
    scratch: Annotated[bool, Option("--scratch", help="Start each from random weights.")] = False,
    output: Annotated[Path, Option(metavar="DIR", help="Where the models and the picture go.")] = Path("comparison"),
    task: Task = None,
    classes: Classes = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train several backbones with the same budget, and say which to take."""
    names = [name.strip() for name in models.split(",") if name.strip()] if models else None
    options = {"minutes": minutes, "epochs": epochs, "scratch": scratch, "size": size, "seed": seed}
    options |= {"task": task, "classes": classes}
    comparison = vitrail.compare(data, output, models=names, device=device, precision=precision, **options)
    if json:
        print_json(comparison)
        return
    rows = [
        (
            row["model"],
            row["images"],
            f"{row['top1']:.1%}",
            "{:.1%} to {:.1%}".format(*row["interval"]),
            row["images_per_second"],
            f"{row['parameters'] / 1e6:.1f} M",
            row["folder"],
        )
        for row in comparison["models"]
    ]
    print_table(("model", "images", "top-1", "95% interval", "images/s", "parameters", "folder"), rows)
    print(f"\n{printable(comparison['verdict'])}")
    for note in comparison["notes"]:
        print(note)
