"""A model's figures as rows of text, for the terminal and the model card."""

from collections.abc import Mapping
from typing import Any


def overall_rows(figures: Mapping[str, Any]) -> list[dict[str, str]]:
    """One row a figure, with its interval and the number of images. The key `interval` is the first figure's."""
    names = [name for name, value in figures.items() if isinstance(value, float)]
    rows = []
    for name in names:
        interval = figures.get("interval" if name == names[0] else f"{name}_interval")
        row = {"figure": name, "value": _text(name, figures[name]), "95% interval": _text(name, interval)}
        rows.append(row | {"images": str(figures["images"])})
    return rows


def class_rows(figures: Mapping[str, Any]) -> list[dict[str, str]]:
    return [{name: _text(name, value) for name, value in row.items()} for row in figures.get("classes", [])]


def _text(name: str, value: Any) -> str:
    if isinstance(value, list):
        return "{:.1%} to {:.1%}".format(*value)
    if isinstance(value, float):
        return f"{value:.4f}" if name == "loss" else f"{value:.2%}"
    return "-" if value is None else str(value)
