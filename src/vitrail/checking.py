"""Checking a data set without a model."""

import os
from pathlib import Path
from typing import Any

from vitrail import outputs
from vitrail.data.read import read_account
from vitrail.registry import task_for_data

SHEET = "examples.png"


def check(
    data: str | os.PathLike,
    *,
    quick: bool = False,
    task: str | None = None,
    classes: str | None = None,
    output: str | os.PathLike | None = None,
) -> dict[str, Any]:
    """How `data` is read: the task, the labels, the size of each part, the files left out, and the problems.

    With `quick`, only a sample of the masks or boxes of a large data set is opened. `output` is a folder for a sheet of
    examples.
    """
    account = read_account(data, task, classes, quick=quick)
    dataset = account.dataset
    problems = list(account.problems)
    if dataset.task == "classify" and len(dataset.labels) < 2 and not dataset.multi_label:
        problems.append(
            f"A classifier needs at least two classes, and the training images have one: {dataset.labels[0]}"
        )
    if output is not None:
        from vitrail.results.sheet import draw_sheet

        sheet = Path(output) / SHEET
        with outputs.claim([sheet], [sheet.parent]):
            problems += draw_sheet(dataset, sheet)
    start = "" if account.root == Path() else f"{account.root}{os.sep}"
    return {
        "task": task_for_data(dataset.task).option,
        "labels": list(dataset.labels),
        "multi_label": dataset.multi_label,
        **account.counts,
        "left_out": [
            {"path": file if os.path.isabs(file) else start + file, "reason": reason}  # noqa: PTH117 (Path is slow)
            for file, reason in account.left_out.items()
        ],
        "reading": account.summary(),
        "problems": problems,
    }
