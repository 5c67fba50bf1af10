"""Results on standard output. Users' text is shown as it is, and never acts on the terminal."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def printable(text: object) -> str:
    """`text` with control characters, and bytes of a file name that are not Unicode, spelt out."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in str(text))


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns that start with a digit are aligned to the right."""
    from rich.cells import cell_len

    table = [[printable(cell) for cell in row] for row in [header, *rows]]
    columns = list(zip(*table, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    numeric = [all(cell[:1] in "+-0123456789" for cell in column[1:]) for column in columns]
    for row in table:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True))
        print("  ".join(cells).rstrip(), flush=True)


def print_figures(figures: Mapping[str, Any]) -> None:
    """An evaluation: the table by class, if it has one, then the overall figures."""

    def show(name: str, value: object) -> object:
        if isinstance(value, float):
            return f"{value:.4f}" if name == "loss" else f"{value:.2%}"
        return "-" if value is None else value

    if classes := figures.get("classes"):
        print_table(list(classes[0]), ([show(*item) for item in row.items()] for row in classes))
        print()
    overall = {name: value for name, value in figures.items() if isinstance(value, int | float)}
    print_table(list(overall), [[show(*item) for item in overall.items()]])
