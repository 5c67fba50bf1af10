"""Reading annotation files, within their size limits."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from vitrail.errors import VitrailError

MAX_MEGABYTES = {".json": 1000, ".jsonl": 1000, ".csv": 500, ".tsv": 500, ".txt": 100, ".xml": 200}
_OTHER_MEGABYTES = 1


def read_bytes(path: Path, start: int = -1) -> bytes:
    """The whole file, or its first `start` bytes."""
    limit = MAX_MEGABYTES.get(path.suffix.lower(), _OTHER_MEGABYTES)
    try:
        if not path.is_file():
            raise VitrailError(f"cannot read {path}: it is not a file")
        if start < 0 and path.stat().st_size > limit * 1e6:
            raise VitrailError(f"{path} is larger than {limit} MB, the limit for such a file")
        with path.open("rb") as stream:
            return stream.read(start)
    except OSError as error:
        raise VitrailError(f"cannot read {path}: {error.strerror}") from error


def read_start(path: Path, size: int = 4096) -> str:
    """Enough text to tell what a file is about. It is empty if the file cannot be read."""
    try:
        return read_bytes(path, size).decode("utf-8-sig", "replace").replace("\0", "")
    except VitrailError:
        return ""


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise VitrailError(f"{path}, line {line}: the text is not UTF-8: save it with that encoding") from error
    if "\0" in text:
        raise VitrailError(f"{path} is not UTF-8 text: save it with that encoding")
    return text.rstrip("\x1a")


def lines_of(path: Path) -> list[tuple[int, str]]:
    """The lines that are neither empty nor comments, with their numbers."""
    lines = enumerate((line.strip("\ufeff").strip() for line in read_text(path).splitlines()), 1)
    return [(number, line) for number, line in lines if line and not (line[0] == "#" and len(line) > 1)]


def csv_rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its line."""
    if '" ' in text and delimiter != " ":
        # A space after a closing quote would fail the strict parser, which is what notices a quote left open.
        text = re.sub(rf'(?<=[^"{delimiter} ]") +(?=[{delimiter}\r\n]|$)', "", text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip().strip("\ufeff\u200b") for cell in raw]
            while len(cells) > 2 and not cells[-1]:
                cells.pop()
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise VitrailError(f"{path}, line {line}: check the quotes in this row ({error})") from error


def plain(heading: str) -> str:
    """A heading in lower case, without spaces, punctuation or a remark in brackets."""
    return re.sub(r"\(.*|[\W_]", "", heading.lower())


def read_json(path: Path, **options: Any) -> Any:
    data = read_bytes(path)
    try:
        return json.loads(data, **options)
    except json.JSONDecodeError as error:
        raise VitrailError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg})") from error
    except (ValueError, RecursionError) as error:
        raise VitrailError(f"{path} is not valid JSON in UTF-8") from error


def entries(holder: Any, key: str, place: str, *fields: str) -> list[tuple[str, dict[str, Any]]]:
    """The objects in the JSON list `holder[key]`, each with its place for messages. All must have `fields`."""
    listed = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(listed, list):
        raise VitrailError(f'{place}: a list named "{key}" is missing')
    found = []
    for index, entry in enumerate(listed):
        inner_place = f"{place}, {key}[{index}]"
        if not isinstance(entry, dict):
            raise VitrailError(f"{inner_place}: this must be an object in braces")
        for field in fields:
            if entry.get(field) in (None, ""):
                raise VitrailError(f'{inner_place}: "{field}" is missing')
        found.append((inner_place, entry))
    return found


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ElementTree.ParseError("a DOCTYPE can define text that grows without bound: delete it")


def read_xml(path: Path) -> ElementTree.Element:
    """The root element, with all tags in lower case and without namespaces."""
    data = read_bytes(path).lstrip()
    try:
        root = ElementTree.fromstring(data, ElementTree.XMLParser(target=_WithoutEntities()))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise VitrailError(f"{path} cannot be read as XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def has_tag(path: Path, tag: str) -> bool:
    """Whether an XML tag is opened near the start of the file."""
    return bool(re.search(rf"<(\w+:)?{tag}[\s>/]", read_start(path), re.IGNORECASE))


def number(value: object, place: str) -> float:
    """A finite number, which may be text with a decimal comma."""
    try:
        result = float(str(value).replace(",", "."))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        cause = "a number is missing" if value in (None, "") else f"{value!r:.40} is no number"
        raise VitrailError(f"{place}: {cause}")
    return result
