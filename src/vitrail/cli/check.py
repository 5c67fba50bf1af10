"""vitrail check"""

import gc
import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from vitrail.cli.options import Classes, Data, Json, Task
from vitrail.cli.printing import print_json, printable

log = logging.getLogger(__name__)


def check(
    data: Data,
    quick: Annotated[bool, Option("--quick", help="Open only a sample of a large data set's masks or boxes.")] = False,
    task: Task = None,
    classes: Classes = None,
    output: Annotated[Path | None, Option(metavar="DIR", help="Draw a sheet of examples in this folder.")] = None,
    json: Json = False,
) -> None:
    """Show how DATA is read, and its problems."""
    from vitrail import checking

    gc.disable()  # searching the records of 100,000 files for cycles, again and again, takes a quarter of the time
    try:
        report = checking.check(data, quick=quick, task=task, classes=classes, output=output)
    finally:
        gc.enable()
    for line in (*report["reading"], *report["problems"]):
        if json:
            log.info("%s", line)
        else:
            print(printable(line))
    if json:
        print_json(report)
    if output:
        log.info("Drew %s", output / checking.SHEET)
