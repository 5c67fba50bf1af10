"""Reading annotation files, within their size limits."""

import math
from pathlib import Path

from vitrail.errors import VitrailError

MAX_MEGABYTES = {".json": 1000, ".csv": 500, ".tsv": 500, ".txt": 100, ".xml": 20}
_OTHER_MEGABYTES = 1


def read_bytes(path: Path) -> bytes:
    limit = MAX_MEGABYTES.get(path.suffix.lower(), _OTHER_MEGABYTES)
    try:
        if not path.is_file():
            raise VitrailError(f"cannot read {path}: it is not a file")
        if path.stat().st_size > limit * 1e6:
            raise VitrailError(f"{path} is larger than {limit} MB, the limit for such a file")
        return path.read_bytes()
    except OSError as error:
        raise VitrailError(f"cannot read {path}: {error.strerror}") from error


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


def number(value: object, place: str) -> float:
    """A finite number, which may be text with a decimal comma."""
    try:
        result = float(str(value).replace(",", "."))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise VitrailError(f"{place}: " + ("a number is missing" if value is None else f"{value!r:.40} is no number"))
    return result
