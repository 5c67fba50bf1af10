"""JSON that is a table in all but its syntax."""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vitrail.data.layouts.text import read_json, read_start, read_text
from vitrail.data.layouts.words import part_named
from vitrail.errors import VitrailError

_NESTED_OBJECT = re.compile(r"\{[^{}]*\{")


def json_as_csv(path: Path) -> str:
    """From flat records, {"a.jpg": "cat"} or {"train": ["a.jpg"]}. Empty for any other JSON."""
    if _NESTED_OBJECT.search(read_start(path)):
        return ""
    try:
        if path.suffix.lower() == ".jsonl":
            document = [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
        else:
            document = read_json(path)
    except (VitrailError, ValueError, RecursionError):  # the file is then reported as unused
        return ""
    text = io.StringIO()
    csv.writer(text).writerows(each for row in _rows(document) for each in _unnested(row))
    return text.getvalue()


def _rows(document: Any) -> list[Any]:
    if isinstance(document, list) and all(isinstance(record, dict) for record in document):
        header = list(document[0]) if document else []
        return [header, *([record.get(key) for key in header] for record in document)]
    if not isinstance(document, dict):
        return []
    if all(part_named(key) and isinstance(names, list) for key, names in document.items()):
        return [("file", "split"), *((name, part) for part, names in document.items() for name in names)]
    holds_numbers = any(isinstance(value, list) and not _are_texts(value) for value in document.values())
    return [] if holds_numbers else list(document.items())  # they could be boxes as well as labels


def _unnested(row: Sequence[Any]) -> list[Sequence[Any]]:
    """A list of labels or captions becomes a row for each."""
    for column, cell in enumerate(row):
        if _are_texts(cell):
            return [[*row[:column], text, *row[column + 1 :]] for text in cell or [""]]
    return [row]


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
