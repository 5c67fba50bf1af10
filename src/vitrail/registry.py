"""How the layers below `vitrail.tasks` reach its table.

This is the only import that points upwards. Its callers see a task as a `Task`, and never import one by name.
"""

from typing import TYPE_CHECKING, Any

from vitrail.errors import UsageError

if TYPE_CHECKING:
    from vitrail.spec import Spec
    from vitrail.tasks import Task


def all_tasks() -> "list[Task[Any]]":
    from vitrail.tasks import TASKS

    return TASKS


def task_of(spec: "Spec") -> "Task[Any]":
    return next(task for task in all_tasks() if task.name == spec.task)


def task_for_option(option: str) -> "Task[Any]":
    """The task that `--task OPTION` asks for."""
    tasks = {task.option: task for task in all_tasks() if task.option}
    if option not in tasks:
        raise UsageError(f"--task is one of {', '.join(tasks)}, not {option!r}")
    return tasks[option]


def task_for_data(kind: str) -> "Task[Any]":
    """The task that learns from a data set of this kind, unless --task names another."""
    return next(task for task in all_tasks() if task.option and task.reads[0] == kind)
