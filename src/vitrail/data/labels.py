"""Class names: their order, their spellings, and how they meet a model's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff\u200b]")


class Numbering(dict[str, int]):
    """Gives each name the next index when it is first looked up."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    pieces = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], name


def tidy(name: str) -> str:
    """Without the differences that cannot be seen: spacing, control codes, and how accents are composed."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())


def spelling_key(name: str) -> str:
    """The same for "Cat" and "cat". Single letters keep their case, as in a data set of characters."""
    name = tidy(name)
    return name.casefold() if len(name) > 1 else name


def whole_number(text: str) -> int | None:
    """3 for "3", and for "3.0" as spreadsheets write it."""
    match = re.fullmatch(r"([0-9]{1,18})(?:[.,]0{1,2})?", text)
    return int(match[1]) if match else None


def match_labels(names: Sequence[str], labels: Sequence[str]) -> list[int | None]:
    """The index in `labels` of each name, or None where it has none or several."""
    found: list[int | None] = [None] * len(names)
    for keys in _EVER_LOOSER:
        holders = defaultdict(set)
        for index, label in enumerate(labels):
            for key in keys(label):
                holders[key].add(index)
        for place, name in enumerate(names):
            candidates = set().union(*(holders[key] for key in keys(name)))
            if found[place] is None and len(candidates) == 1:
                found[place] = candidates.pop()
    # Where the model's own names are numbers, a number that it lacks is another class and not an index.
    if all(whole_number(label) is None for label in labels):
        for place, name in enumerate(names):
            if (number := whole_number(name)) is not None and number < len(labels):
                found[place] = number
    return found


def some(names: Iterable[object], shown: int = 5) -> str:
    """The first few, for a message."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:shown]) + (f" and {len(texts) - shown} more" if len(texts) > shown else "")


def _folded(name: str) -> str:
    number = whole_number(name)
    return tidy(re.sub("[_-]", " ", name)).casefold() if number is None else str(number)


def _synonyms(name: str) -> list[str]:
    """ImageNet's labels are lists, such as "tench, Tinca tinca"."""
    return [key for synonym in name.split(",") if (key := _folded(synonym))]


_EVER_LOOSER: tuple[Callable[[str], list[str]], ...] = (
    lambda name: [name],
    lambda name: [_folded(name)],
    lambda name: _synonyms(name)[:1],
    _synonyms,
)
