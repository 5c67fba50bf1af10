"""Files that name the classes: classes.txt by index, or a label map by colour."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from vitrail.data.labels import tidy, whole_number
from vitrail.data.layouts.text import csv_rows, lines_of, number, plain, read_json, read_start, read_text
from vitrail.data.layouts.tree import Tree, name_of
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

_USUAL_NAMES = ("classes.txt", "obj.names", "classes.names")
_OTHER_NAMES = re.compile(
    r"_?(class(es)?|labels?|darknet)[_ -]?(names?|map|dict|colou?rs?|list|codes)?(_\w+)?\.(txt|csv|names|labels)"
    r"|[\w-]+\.names|codes\.txt|id2label\.json"
)
_NAMES_AN_IMAGE = re.compile("|".join(re.escape(suffix) + r"\b" for suffix in IMAGE_SUFFIXES), re.IGNORECASE)
_HEADING = r"(class(es)?|labels?|categor(y|ies)|((class|label)[ _]?)?names?)"
_INDEX_HEADING = r"((class|label|pixel)[ _]?)?(id|index|value)"
_HEADER = re.compile(rf"\W*({_INDEX_HEADING}\W+)?{_HEADING}(\W+{_INDEX_HEADING})?\W*|.+:|__ignore__|sep=.", re.I)
_INDEX_FIRST = re.compile(r"""["']?(?P<index>[0-9]{1,9})(?:\.0)?["']?(?:\s*[,;:=|]\s*|[.)]?\s+)(?P<name>.+)""")
_INDEX_LAST = re.compile(r"""(?P<name>.+?) ?[,;:=|\t]\s*["']?(?P<index>[0-9]{1,9})(?:\.0)?["']?""")
_COLUMN_HEADINGS = (
    ("name", "classname", "labelname", "class", "label", "category"),
    ("pixelvalue", "value", "id", "index", "idx", "classid", "labelid"),
    ("r", "red"),
    ("g", "green"),
    ("b", "blue"),
)
_GAP = r"""[\s,;:|"'()\[\]]"""
_CHANNEL = r"(\d{1,3})(?:\.0)?"
_COLOUR = re.compile(rf"(?:^|{_GAP}){_CHANNEL}{_GAP}+{_CHANNEL}{_GAP}+{_CHANNEL}(?!{_GAP}+\d)(?={_GAP}|$)")
_HEX_COLOUR = re.compile(r"#([0-9a-fA-F]{6})\b")


@dataclass(frozen=True)
class Names:
    path: Path | None = None
    by_value: dict[int, str] = field(default_factory=dict)
    by_colour: dict[int, str] = field(default_factory=dict)  # as 0xRRGGBB
    is_numbered: bool = False  # the file states each value, and does not only list names in order

    @property
    def in_order(self) -> list[str]:
        return [self.by_value[value] for value in sorted(self.by_value)]


def is_names_file(tree: Tree, file: str) -> bool:
    name = name_of(file).lower()
    if name in _USUAL_NAMES:
        return True
    if not _OTHER_NAMES.fullmatch(name) or name == "labels.csv":
        return False
    return not _NAMES_AN_IMAGE.search(read_start(tree.path(file)))  # such a name may as well be that of a table


def names_files(tree: Tree) -> list[str]:
    """The files that name the classes, inside the data set's own folder."""
    files = tree.files(".txt", ".csv", ".names", ".labels", ".json")
    files = [file for file in files if is_names_file(tree, file)]
    return [file for file in files if name_of(file).lower() in _USUAL_NAMES] or files


def read_names(tree: Tree) -> Names:
    """The class names from a file here or one folder up. They are empty if there is no such file."""
    files = names_files(tree) or tree.above(*_USUAL_NAMES, "labelmap.txt", "class_dict.csv", "label_colors.txt")
    if not files:
        return Names()
    if name_of(files[0]).lower() not in _USUAL_NAMES:
        files = [file for file in files if name_of(file) == name_of(files[0])]
    first, *others = (_read(tree.path(file)) for file in files)
    for other in others:
        if (other.by_value, other.by_colour) != (first.by_value, first.by_colour):
            raise VitrailError(f"{first.path} and {other.path} list different classes: keep one, above both folders")
    return first


def _read(path: Path) -> Names:
    if path.suffix.lower() == ".json":
        return Names(path, _numbered_json(path), is_numbered=True)
    if path.suffix.lower() == ".csv" and (names := _by_headings(path)):
        return names
    lines = [(line, text) for line, text in lines_of(path) if text.strip(',;\t"|')]
    if colours := _colours(lines, path):
        return Names(path, dict(enumerate(colours.values())), colours)
    if len(lines) > 1 and _HEADER.fullmatch(lines[0][1]):
        lines = lines[1:]
    if not lines:
        raise VitrailError(f"{path} is empty: write one class name a line")
    numbers = [line for line, _ in lines]
    texts = [text.rstrip(",;\t ") or text for _, text in lines]
    for pattern in (_INDEX_FIRST, _INDEX_LAST):
        numbered = {int(match["index"]): _name(match["name"]) for text in texts if (match := pattern.fullmatch(text))}
        # "30 limit" and "50 limit" are names, unless the file is a table.
        if len(numbered) == len(texts) and (min(numbered) <= 1 or 255 in numbered or path.suffix.lower() == ".csv"):
            return Names(path, numbered, is_numbered=True)
    if path.suffix.lower() == ".csv" and any(re.search("[,;\t]", text) for text in texts[1:]):
        raise VitrailError(f"{path}: write each class once, as a value and a name, or as a name and red, green, blue")
    if len(lines) > 2 and numbers[1] > numbers[0] + 1 and numbers[-1] - numbers[1] == len(lines) - 2:
        raise VitrailError(
            f"{path}, line {numbers[0]}: {texts[0]!r} may be a title or a class: delete it or the empty line below it"
        )
    listed = re.split(r"[,;\t]", texts[0]) if len(texts) == 1 else texts
    return Names(path, dict(enumerate(map(_name, listed))))


def _by_headings(path: Path) -> Names | None:
    """From a table with a column of names, and one of values or three of red, green and blue."""
    text = read_text(path)
    for delimiter in ",;\t|":
        try:
            rows = list(csv_rows(text, delimiter, path))
        except VitrailError:
            continue
        for start, (_, header) in enumerate(rows):
            name, value, *colour = (_column(header, headings) for headings in _COLUMN_HEADINGS)
            columns = [column for column in colour if column is not None]
            if len(columns) < 3 and value is not None and not any(map(_HEX_COLOUR.search, rows[-1][1])):
                columns = [value]
            if name is not None and len(columns) in (1, 3):
                listed = _named_numbers(rows[start + 1 :], name, columns, path)
                if len(columns) == 1:
                    return Names(path, listed, is_numbered=True)
                return Names(path, dict(enumerate(listed.values())), listed)
    return None


def _column(header: list[str], headings: tuple[str, ...]) -> int | None:
    cells = list(map(plain, header))
    return next((cells.index(heading) for heading in headings if heading in cells), None)


def _named_numbers(rows: list[tuple[int, list[str]]], name: int, columns: list[int], path: Path) -> dict[int, str]:
    """Each name under its value, or under its colour if there are three columns."""
    listed: dict[int, str] = {}
    for line, cells in rows:
        cells = cells + [""] * max(name, *columns)
        key = 0
        for column in columns:
            value = number(cells[column], f"{path}, line {line}")
            if not cells[name] or value % 1 or not 0 <= value < (256 if len(columns) > 1 else 1e9):
                raise VitrailError(f"{path}, line {line}: a class needs a name and whole numbers from 0 to 255")
            key = key * 256 + int(value)
        if listed.setdefault(key, tidy(cells[name])) != tidy(cells[name]):
            raise VitrailError(f"{path}, line {line}: {cells[name]} has the numbers of {listed[key]}: give it its own")
    if not listed:
        raise VitrailError(f"{path} is empty: write one class a row")
    return listed


def _colours(lines: list[tuple[int, str]], path: Path) -> dict[int, str]:
    """From lines such as "road:128,64,128::", "128 64 128 road" and "road,#804080". Empty if most are not like that."""
    found = [_colour(text) for _, text in lines]
    if 2 * sum(map(bool, found)) < len(found):
        return {}
    colours: dict[int, str] = {}
    for (line, text), colour in zip(lines, found, strict=True):
        if colour:
            value, name = colour
            if colours.setdefault(value, name) != name:
                raise VitrailError(f"{path}, line {line}: {name} has the colour of {colours[value]}: give it its own")
        elif colours or len(re.findall(r"\d+", text)) > 1:  # a title or a header may stand above the classes
            raise VitrailError(f"{path}, line {line}: {text!r} needs a name and a colour such as 128, 64, 128")
    return colours


def _colour(text: str) -> tuple[int, str] | None:
    if match := _HEX_COLOUR.search(text):
        value = int(match[1], 16)
    elif (match := _COLOUR.search(text)) and max(map(int, match.groups())) < 256:
        value = int.from_bytes(bytes(map(int, match.groups())))
    else:
        return None
    rest = f"{text[: match.start()]};{text[match.end() :]}"
    cells = [tidy(cell).strip("\"' ") for cell in re.split(r"[,;:|\t]", rest) if re.search(r"\w", cell)]
    name = next((cell for cell in cells if cell and not cell.isdigit()), next(iter(cells), ""))
    return (value, name) if name else None


def _numbered_json(path: Path) -> dict[int, str]:
    document = read_json(path)
    pairs = document.items() if isinstance(document, dict) else ()
    names = {index: tidy(str(name)) for key, name in pairs if (index := whole_number(key)) is not None}
    if not names:
        raise VitrailError(f'{path} must give each index a name, like {{"0": "background", "1": "road"}}')
    return names


def _name(text: str) -> str:
    return re.sub(r"""^(["'])(.+)\1$""", r"\2", tidy(text))
