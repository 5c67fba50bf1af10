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
    """An evaluation: the table by class, the overall figures, and which images they come from."""
    from vitrail.results.tables import class_rows, overall_rows

    for rows in filter(None, (class_rows(figures), overall_rows(figures))):
        print_table(list(rows[0]), (list(row.values()) for row in rows))
        print()
    for note in figures["notes"]:
        print(note)
