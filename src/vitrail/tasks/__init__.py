"""The table of tasks. To add one, subclass `Task` in a new file and list it here."""

from typing import Any

from vitrail.tasks.base import Task
from vitrail.tasks.classify import ClassifyTask
from vitrail.tasks.detect import DetectTask
from vitrail.tasks.embed import EmbedTask
from vitrail.tasks.match import MatchTask
from vitrail.tasks.reconstruct import ReconstructTask
from vitrail.tasks.segment import SegmentTask

__all__ = ["TASKS", "Task"]

TASKS: list[Task[Any]] = [ClassifyTask(), SegmentTask(), DetectTask(), ReconstructTask(), MatchTask(), EmbedTask()]
