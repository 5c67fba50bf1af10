"""The name that training imports from here."""

from vitrail.registry import task_for_option

measure = task_for_option("classify").measure
