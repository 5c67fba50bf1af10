"""Results on standard output. Control characters in users' text are escaped, so that the terminal shows them."""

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
        cells = []
        for cell, width, is_numeric in zip(row, widths, numeric, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if is_numeric else cell + padding)
        print("  ".join(cells).rstrip(), flush=True)


def print_figures(figures: Mapping[str, Any], as_json: bool) -> None:
    """An evaluation: the table by class, the overall figures, and which images they come from."""
    from vitrail.results.tables import class_rows, overall_rows

    if as_json:
        print_json(figures)
        return
    for rows in filter(None, (class_rows(figures), overall_rows(figures))):
        print_table(list(rows[0]), (list(row.values()) for row in rows))
        print()
    for note in figures["notes"]:
        print(note)
