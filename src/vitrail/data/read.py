"""Reading a data set: every layout proposes readings, one is chosen, and every file is accounted for."""

import logging
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vitrail.data.account import Account, account_for_files
from vitrail.data.dataset import Dataset, DataTask, Sample
from vitrail.data.labels import natural_order, some, spelling_key, tidy
from vitrail.data.layouts.lists import listed_split
from vitrail.data.layouts.reading import Loaded, Notes
from vitrail.data.layouts.selection import find_files, select_reading
from vitrail.errors import UsageError, VitrailError
from vitrail.registry import task_for_option, task_of
from vitrail.spec import Spec

log = logging.getLogger(__name__)

# How many images a quick reading opens, with their masks or boxes. The other tasks open none.
_QUICK_IMAGES = {"segment": 500, "detect": 1000}


def read_dataset(
    path: str | os.PathLike, task: str | None = None, classes: str | None = None, *, model: Spec | None = None
) -> Dataset:
    """Read a folder, or one annotation file and the images around it, and log how it was read.

    `task` and `classes` are the words of --task and --classes. `model` is the model that is to be measured on the
    data: its task and labels choose between readings.
    """
    account = read_account(path, task, classes, model=model)
    for line in account.summary():
        log.info("%s", line)
    for problem in account.problems:
        log.warning("%s", problem)
    return account.dataset


def read_account(
    path: str | os.PathLike,
    task: str | None = None,
    classes: str | None = None,
    *,
    model: Spec | None = None,
    quick: bool = False,
) -> Account:
    """The data set, with all that there is to say about it. If `quick`, a large one may hold only a sample."""
    asked = _data_task(task)
    if classes not in (None, "top", "leaf"):
        raise UsageError(f"--classes is top or leaf, not {classes!r}")
    notes = Notes()
    implied = "classify" if classes else task_of(model).reads[0] if model else None
    found = find_files(Path(path), asked or implied, notes)
    reading = select_reading(found, asked, classes, model)
    split = listed_split(found.tree, found.tables, reading.images)
    parts = {**reading.images, **split.parts, **reading.stated_parts}
    images = list(reading.images)
    if quick and len(images) > _QUICK_IMAGES.get(reading.task, len(images)):
        images = _spread(images, parts, _QUICK_IMAGES[reading.task])
    is_sample = len(images) < len(reading.images)

    loaded = reading.load(images, notes)
    if not loaded.samples:
        reason = next((notes.left_out[image] for image in images if image in notes.left_out), "they have no labels")
        raise VitrailError(f"no image in {found.tree.root} is both readable and labelled: {reason}")
    part_of = _part_names({parts[image] for image, _ in loaded.samples})
    dataset = _divided(loaded, parts, part_of)
    if dataset.task in ("classify", "detect"):
        dataset = _with_sorted_labels(dataset, loaded, notes, keeps_all=is_sample or model is not None)

    counts = {"train": len(dataset.train), "val": len(dataset.val), "test": len(dataset.test)}
    if is_sample:
        notes.remarks.append(f"the classes and problems are those of {len(images):,} images: without --quick, of all")
        counted = Counter(part_of[parts[image]] for image in reading.images if image not in notes.left_out)
        counts = {part: counted[part] for part in counts}
    account_for_files(found, reading, split.files, notes)
    return Account(found.tree.root, dataset, reading.source, counts, notes.remarks, notes.problems, notes.left_out)


def _data_task(option: str | None) -> DataTask | None:
    if option == "regress":
        raise UsageError("--task regress is not available yet: --task classify takes each value as a class")
    return None if option is None else task_for_option(option).reads[0]


def _spread(images: list[str], parts: Mapping[str, str | None], count: int) -> list[str]:
    """About `count` of the images, with one at least of each part."""
    firsts = {parts[image]: image for image in reversed(images)}
    chosen = {*images[:: len(images) // count + 1], *firsts.values()}
    return [image for image in images if image in chosen]


def _part_names(present: set[str | None]) -> dict[str | None, str]:
    """Where each part goes. An image of no part is for training, and so is the first part if none is."""
    names: dict[str | None, str] = {None: "train", "train": "train", "val": "val", "test": "test"}
    if present.isdisjoint({None, "train"}):
        names["val" if "val" in present else "test"] = "train"
    return names


def _divided(loaded: Loaded, parts: Mapping[str, str | None], part_of: dict[str | None, str]) -> Dataset:
    by_part = defaultdict(list)
    for image, sample in loaded.samples:
        by_part[parts[image]].append(sample)
    divided: dict[str, list[Sample]] = {"train": [], "val": [], "test": []}
    for part in ("train", None, "val", "test"):
        divided[part_of[part]] += by_part[part]
    return replace(
        loaded.dataset, train=tuple(divided["train"]), val=tuple(divided["val"]), test=tuple(divided["test"])
    )


def _with_sorted_labels(dataset: Dataset, loaded: Loaded, notes: Notes, keeps_all: bool) -> Dataset:
    """The classes that `train` has, or else all, sorted and each under its commonest spelling."""
    trained, validated, tested = map(_class_counts, (dataset.train, dataset.val, dataset.test))
    used = trained + validated + tested
    spellings: dict[str, str] = {}
    for index, _ in (used if keeps_all else trained).most_common():
        spellings.setdefault(spelling_key(dataset.labels[index]), tidy(dataset.labels[index]))
    if not spellings:
        raise VitrailError("no training image has a label or a box")
    labels = sorted(spellings.values(), key=natural_order)
    places = {spelling_key(label): place for place, label in enumerate(labels)}
    indices = [places.get(spelling_key(name)) for name in dataset.labels]

    moves = [(dataset.labels[old], indices[old]) for old in used]
    if merged := [f"{name} as {labels[new]}" for name, new in moves if new is not None and tidy(name) != labels[new]]:
        notes.problems.append(f"Some labels differ only in letter case. Read {some(merged)}")
    if alike := _alike(labels):
        notes.problems.append(f"Some classes may be one, misspelt: {some(alike, 3)}")
    for part, counts in (("validation", validated), ("test", tested)):
        unseen = [dataset.labels[old] for old in counts if indices[old] is None]
        if part == "validation" and len(unseen) == len(counts) > 0:
            raise VitrailError(f"the validation classes ({some(unseen)}) are not the training ones ({some(labels)})")
        if unseen:
            notes.problems.append(f"Left out the classes that only the {part} images have: {some(unseen)}")
    if dataset.task == "classify" and not dataset.multi_label and None in indices:
        lost = (image for image, sample in loaded.samples if indices[sample.classes[0]] is None)
        notes.leave_out(lost, "of a class that no training image has")
    return dataset.reindexed(labels, indices)


def _alike(labels: Sequence[str]) -> list[str]:
    """Labels that differ only in punctuation at their ends, in spaces, or in the width of their letters."""
    by_letters = defaultdict(list)
    for label in labels:
        letters = re.sub(r"^[.,:!?]+|[.,:!?]+$|[ _]", "", unicodedata.normalize("NFKC", label))
        by_letters[spelling_key(letters)].append(repr(label))
    return [" and ".join(alike) for letters, alike in by_letters.items() if letters and len(alike) > 1]


def _class_counts(samples: Sequence[Sample]) -> Counter[int]:
    return Counter(index for sample in samples for index in sample.classes)
