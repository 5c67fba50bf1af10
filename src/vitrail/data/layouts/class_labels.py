"""From the labels of each image, as they are written, to a data set of classes."""

import re
from collections.abc import Collection, Mapping

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import natural_order, some, spelling_key, whole_number
from vitrail.data.layouts.reading import Loaded, Notes
from vitrail.data.layouts.tree import Tree

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?", re.IGNORECASE)


def classified(tree: Tree, written: Mapping[str, list[str]], notes: Notes) -> Loaded:
    """The data set is multi-label if an image has several labels. An image with none is then an example too."""
    distinct = {name for names in written.values() for name in names}
    numbers = {name: whole_number(name) for name in distinct}
    are_indices = None not in numbers.values()
    spelling = {name: str(numbers[name]) if are_indices else name for name in distinct}
    keys = {name: spelling_key(spelling[name]) for name in distinct}
    several = [image for image, names in written.items() if len(names) > 1 and len({keys[name] for name in names}) > 1]
    if several:
        notes.remarks.append(f"several labels on {some(several, 1)}")
    labels = sorted(set(spelling.values()), key=natural_order)
    places = {label: index for index, label in enumerate(labels)}
    indices = {name: places[spelling[name]] for name in distinct}
    samples = []
    for image, names in written.items():
        if names or several:
            samples.append((image, Sample(tree.path(image), tuple(map(indices.__getitem__, names)))))
        else:
            notes.leave_out([image], "the label is empty")
    return Loaded(Dataset("classify", tuple(labels), multi_label=bool(several)), samples)


def are_numbers(values: Collection[str]) -> bool:
    return all(_NUMBER.fullmatch(value) for value in values)


def are_measurements(values: Collection[str]) -> bool:
    """Whether all are numbers, and some are not whole."""
    return are_numbers(values) and any(re.search(r"[.,]\d*[1-9]", value) for value in values)


def are_amounts(values: Collection[str]) -> bool:
    """Whether they are many whole numbers with gaps between them, as ages are and the indices of classes are not."""
    numbers = [number for value in values if (number := whole_number(value)) is not None]
    return len(numbers) == len(values) > 10 and max(numbers) > len(numbers)


def split_cells(cells: Collection[str], is_plural: bool) -> dict[str, list[str]]:
    """The labels in each of the different cells of a column. `is_plural`: its heading is like "tags".

    Semicolons and bars always separate labels. Commas and spaces occur in names too, so the whole column decides.
    """
    labels = {cell: _listed(cell) for cell in cells}
    values = {value for values in labels.values() for value in values}
    if are_measurements(values):
        return labels
    for separator, joins in ((",", _commas_join(values, is_plural)), (" ", _spaces_join(values, is_plural))):
        if joins:
            return {cell: _pieces(separator.join(values), separator) for cell, values in labels.items()}
    return labels


def _listed(cell: str) -> list[str]:
    if re.fullmatch(r"""\[('.*'|".*"|[0-9, ]*)\]""", cell):  # a list, as pandas and JSON write it
        return [name.strip("'\"") for name in _pieces(cell[1:-1], ",")]
    return _pieces(cell, "[;|]")


def _pieces(cell: str, separator: str) -> list[str]:
    return [piece.strip() for piece in re.split(separator, cell) if piece.strip()]


def _commas_join(values: set[str], is_plural: bool) -> bool:
    """Whether commas separate labels: in "cat, dog" beside "cat" and "dog", but not in "tench, Tinca tinca"."""
    joined = [value for value in values if "," in value and whole_number(value) is None]
    if any(values.issuperset(_pieces(value, ",")) for value in joined):
        return True
    return bool(joined) and _are_combinations({frozenset(_pieces(value, ",")) for value in values}, is_plural)


def _spaces_join(values: set[str], is_plural: bool) -> bool:
    """Whether spaces separate labels: in "rust scab" beside "rust" and "scab", but not in "golden retriever"."""
    sets = {frozenset(value.split()) for value in values}
    joined = [words for words in sets if len(words) > 1]
    if not joined:
        return False
    if all(word.isdigit() for words in sets for word in words) or all(words <= values for words in joined):
        return True
    return _are_combinations(sets, is_plural)


def _are_combinations(sets: set[frozenset[str]], is_plural: bool) -> bool:
    """Whether most cells are another cell with one piece more or less, as sets of tags are and names are not."""
    related = set()
    for pieces in sets:
        for piece in pieces:
            if pieces - {piece} in sets:
                related |= {pieces, pieces - {piece}}
    joined = {pieces for pieces in sets if len(pieces) > 1}
    vocabulary = frozenset().union(*sets)
    share = len(joined & related) / len(joined) if len(joined) > 1 else 0
    if len(sets) > len(vocabulary):
        return share > (0.25 if is_plural else 0.5)
    # Tags recur. In "hot dog" beside "dog", "hot" is in no other cell.
    uses = sum(map(len, sets))
    return is_plural and share > 0.5 and uses > 1.75 * len(vocabulary)
