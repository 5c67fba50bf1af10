"""classes.txt: the name of each class index."""

import re
from pathlib import Path

from vitrail.data.labels import tidy
from vitrail.data.layouts.text import lines_of
from vitrail.data.layouts.tree import Tree
from vitrail.errors import VitrailError

NAME_FILES = ("classes.txt", "obj.names", "classes.names")
_HEADER = re.compile(
    r"((id|index)\W+)?(class(es)?|labels?|categor(y|ies)|((class|label)[ _]?)?names?)(\W+(id|index))?|.+:|__ignore__",
    re.IGNORECASE,
)
_INDEX_FIRST = re.compile(r"(?P<index>[0-9]{1,9})(?:\s*[,;:=]\s*|[.)]?\s+)(?P<name>.+)")
_INDEX_LAST = re.compile(r"(?P<name>.+?) ?[,;:=\t]\s*(?P<index>[0-9]{1,9})")


def class_names(tree: Tree) -> tuple[dict[int, str], Path | None]:
    """The names, and the file that gives them, if there is one."""
    files = tree.named(*NAME_FILES) or tree.above(*NAME_FILES)
    if not files:
        return {}, None
    names = _read(files[0])
    for other in files[1:]:
        if _read(other) != names:
            raise VitrailError(f"{files[0]} and {other} list different classes: keep one, above both folders")
    return names, files[0]


def _read(path: Path) -> dict[int, str]:
    lines = lines_of(path)
    if len(lines) > 1 and _HEADER.fullmatch(lines[0][1]):
        lines = lines[1:]
    if not lines:
        raise VitrailError(f"{path} is empty: write one class name a line")
    numbers, texts = [number for number, _ in lines], [text.rstrip(",;\t ") or text for _, text in lines]
    for pattern in (_INDEX_FIRST, _INDEX_LAST):
        numbered = {int(match["index"]): _name(match["name"]) for text in texts if (match := pattern.fullmatch(text))}
        if len(numbered) == len(texts) and min(numbered) <= 1:  # "30 limit" and "50 limit" are names
            return numbered
    if len(lines) > 2 and numbers[1] > numbers[0] + 1 and numbers[-1] - numbers[1] == len(lines) - 2:
        raise VitrailError(
            f"{path}, line {numbers[0]}: {texts[0]!r} may be a title or a class: delete it or the empty line below it"
        )
    return dict(enumerate(map(_name, re.split(r"[,;\t]", texts[0]) if len(texts) == 1 else texts)))


def _name(text: str) -> str:
    return re.sub(r"""^(["'])(.+)\1$""", r"\2", tidy(text))
