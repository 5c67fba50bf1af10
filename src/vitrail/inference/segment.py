"""The name that training imports from here."""

from vitrail.registry import task_for_option

predict = task_for_option("segment").predict
