"""vitrail optimize"""

from pathlib import Path
from typing import Annotated

from typer import Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Classes, Data, Device, Json, Precision, Seed, Size, Source, Task
from vitrail.cli.printing import print_json

_DROP = "{points:.2f} points (95% interval {low:.2f} to {high:.2f})"


def optimize(
    data: Data,
    output: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    source: Source = DEFAULT,
    max_drop: Annotated[float, Option(metavar="POINTS", help="The largest drop in top-1, mIoU, mAP or cosine.")] = 1.0,
    calibrate: Annotated[Path | None, Option(metavar="PATH", help="More images to search on, unlabelled.")] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="The most time to take: 15, or 30 if large.")] = None,
    task: Task = None,
    classes: Classes = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Find the fastest form of a model that stays inside an accuracy budget."""
    model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device)
    report = model.optimize(
        data, output, max_drop=max_drop, calibrate=calibrate, minutes=minutes, seed=seed, task=task, classes=classes
    ).report
    if json:
        print_json({name: value for name, value in report.items() if name != "curve"})
        return
    speed = f"{report['speedup']:.2f} times the original's, {report['images_per_second']:.1f} images a second"
    lines = {"speed": speed}
    if "agreement" in report:
        images = f"{report['images']} images that neither training nor the search saw"
        lines["agreement"] = f"{report['agreement']:.1%} of {images}"
    for name in ("expected_drop", "drop"):
        if name in report:
            lines[name.replace("_", " ")] = _DROP.format(**report[name])
    lines["by"] = "; ".join(report["levers"]) or "nothing: the model is unchanged"
    for name, line in lines.items():
        print(f"{name:<14} {line}")
