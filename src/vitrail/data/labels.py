"""Class names: sorting them, normalising their spelling, and matching a data set's names to a model's labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from vitrail.errors import VitrailError

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\ufeff\u200b]")
_WORDNET_ID = re.compile(r"\bn[0-9]{8}(?![0-9])")


class Numbering(dict[str, int]):
    """Gives each name the next index when it is first looked up."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10."""
    pieces = re.split(r"([0-9]{1,18})", name.casefold())  # text and numbers alternate
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)], name


def tidy(name: str) -> str:
    """Remove the differences that cannot be seen: spacing, control codes, and how accents are composed."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())


def spelling_key(name: str) -> str:
    """A key that is equal for "Cat" and "cat". Single letters keep their case, for data sets of characters."""
    name = tidy(name)
    return name.casefold() if len(name) > 1 else name


def whole_number(text: str) -> int | None:
    """3 for "3", and for "3.0" as spreadsheets write it. None for any other kind of text."""
    match = re.fullmatch(r"([0-9]{1,18})(?:[.,]0{1,2})?", text)
    return int(match[1]) if match else None


def counted(number: int, one: str, many: str) -> str:
    """A number with its noun, for a message."""
    return f"{number:,} {one if number == 1 else many}"


def some(names: Iterable[object], shown: int = 5) -> str:
    """List the first few names, for a message."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:shown]) + (f" and {len(texts) - shown} more" if len(texts) > shown else "")


def match_labels(names: Sequence[str], labels: Sequence[str]) -> list[int | None]:
    """The index in `labels` of each name, or None where the name matches no label or several."""
    matches = _match_by_spelling(names, labels) | _names_as_indices(names, labels)
    return [matches.get(name) for name in names]


def match_positive_class(names: Sequence[str], label: str) -> list[int | None]:
    """For a model with one output, named `label`: 0 for the class whose probability it gives, None for the others."""
    numbers = [whole_number(name) for name in names]
    if set(numbers) <= {0, 1}:  # binary targets, where the sigmoid is the probability of 1
        return [0 if number == 1 else None for number in numbers]
    matches = _match_by_spelling(names, [label])
    if not matches:
        raise VitrailError(
            f"the model has one output, {label}, which is none of the data's classes ({some(names)}): "
            "name the class that it detects 1, and the other 0"
        )
    return [matches.get(name) for name in names]


def _match_by_spelling(names: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """The label's index for each name that matches exactly one. Stricter comparisons are tried first."""
    comparisons: list[Callable[[str], list[str]]] = [
        lambda name: [name],
        lambda name: [_normalised(name)],
        lambda name: _synonyms(name)[:1],
        _synonyms,
    ]
    matches: dict[str, int] = {}
    for keys_of in comparisons:
        indices_by_key = defaultdict(set)
        for index, label in enumerate(labels):
            for key in keys_of(label):
                indices_by_key[key].add(index)
        for name in names:
            candidates = {index for key in keys_of(name) for index in indices_by_key[key]}
            if len(candidates) == 1:
                matches.setdefault(name, candidates.pop())
    return matches


def _names_as_indices(names: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """The names that state a class's index: numbers, and for an ImageNet model WordNet ids such as n01440764."""
    if any(whole_number(label) is not None for label in labels):
        return {}  # the model's own labels are numbers, so a number is a name and not an index
    indices = {}
    is_imagenet = _is_imagenet(labels)
    for name in names:
        index = whole_number(name)
        if is_imagenet and (wordnet_id := _WORDNET_ID.match(name)):
            index = _imagenet_indices().get(wordnet_id[0])
        if index is not None and index < len(labels):
            indices[name] = index
    return indices


def _is_imagenet(labels: Sequence[str]) -> bool:
    """Whether these are ImageNet's classes in their usual order. Libraries spell them differently, so three decide."""
    landmarks = {0: "tench", 500: "cliff dwelling", 999: "toilet "}  # "toilet tissue" or "toilet paper"
    return len(labels) == 1000 and all(word in _normalised(labels[index]) for index, word in landmarks.items())


@cache
def _imagenet_indices() -> dict[str, int]:
    ids = _WORDNET_ID.findall(Path(__file__).with_name("imagenet_ids.txt").read_text())
    return {wordnet_id: index for index, wordnet_id in enumerate(ids)}


def _normalised(name: str) -> str:
    number = whole_number(name)
    return tidy(re.sub("[_-]", " ", name)).casefold() if number is None else str(number)


def _synonyms(name: str) -> list[str]:
    """Split a label that is a list, as ImageNet's are: "tench, Tinca tinca"."""
    return [key for synonym in name.split(",") if (key := _normalised(synonym))]
