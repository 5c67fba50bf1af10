"""Reading a data set: every layout proposes readings, one is chosen, and every file is accounted for."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vitrail.data.account import Account, account_for_files
from vitrail.data.dataset import TASK_OPTIONS, Dataset, DataTask, Sample
from vitrail.data.labels import natural_order, some, spelling_key, tidy
from vitrail.data.layouts import coco, cvat, folders, label_studio, labelme, segmentation, tables, voc, yolo
from vitrail.data.layouts.choose import choose
from vitrail.data.layouts.doubles import second_copies
from vitrail.data.layouts.lists import listed_split
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.mask_files import Masks, find_masks
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.table import Table, find_tables
from vitrail.data.layouts.tree import Tree
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import Spec

log = logging.getLogger(__name__)

_SHAPE_LAYOUTS = (coco, voc, yolo, labelme, cvat, label_studio)
_NEEDS = {
    "classify": "one folder a class, or a table with the columns file and label",
    "segment": "a mask for each image, or polygons",
    "detect": "boxes as COCO, Pascal VOC, YOLO, LabelMe, CVAT or Label Studio files, or in a table",
    "match": "a captions.csv with the columns file and caption",
}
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
    tree = Tree.of(Path(path))
    copies = second_copies(tree)
    notes.leave_out(sorted(copies), "in a second copy of the data set")
    tree = tree.without(copies)
    masks = find_masks(tree)
    if asked == "classify" and not any(series.is_named for series in masks.series):
        masks = Masks()  # sketches may look like the masks of the photos that they are named after
    tree = tree.without(masks.files)
    lookup = Lookup(tree)
    found_tables, table_errors = find_tables(lookup, is_strict=asked != "unlabelled")

    reading = _reading(lookup, masks, found_tables, asked, classes, model)
    if table_errors and asked != "unlabelled" and (not reading or reading.evidence < Evidence.CLASS_FOLDERS):
        raise next(iter(table_errors.values()))
    if not reading and not tree.images:
        raise VitrailError(f"{tree.root} holds no images")
    if not reading and asked in _NEEDS:
        raise VitrailError(f"{path} lacks the labels for this task: it needs {_NEEDS[asked]}")
    if not reading and tree.chosen and asked is None:
        raise VitrailError(f"{path} is in no format that vitrail reads, or names no image in {tree.root}")
    reading = reading or _unlabelled(tree)

    split = listed_split(tree, found_tables, reading.images)
    parts = {**reading.images, **split.parts, **reading.stated_parts}
    images = list(reading.images)
    if quick and len(images) > _QUICK_IMAGES.get(reading.task, len(images)):
        images = _spread(images, parts, _QUICK_IMAGES[reading.task])
    is_sample = len(images) < len(reading.images)
    loaded = reading.load(images, notes)
    if not loaded.samples:
        reason = next((notes.left_out[image] for image in images if image in notes.left_out), "they have no labels")
        raise VitrailError(f"no image in {tree.root} is both readable and labelled: {reason}")
    part_of = _part_names({parts[image] for image, _ in loaded.samples})
    dataset = _divided(loaded, parts, part_of)
    if dataset.task in ("classify", "detect"):
        keeps_all = is_sample or model is not None
        dataset = _with_sorted_labels(dataset, loaded, keeps_all, notes)

    counts = {"train": len(dataset.train), "val": len(dataset.val), "test": len(dataset.test)}
    if is_sample:
        notes.remarks.append(f"the classes and problems are those of {len(images):,} images: without --quick, of all")
        counted = Counter(part_of[parts[image]] for image in reading.images if image not in notes.left_out)
        counts = {part: counted[part] for part in counts}
    lists = [table.file for table in found_tables if not table.columns]
    account_for_files(tree, reading, masks, {*split.files, *lists}, table_errors, notes)
    return Account(tree.root, dataset, reading.source, counts, notes.remarks, notes.problems, notes.left_out)


def _data_task(option: str | None) -> DataTask | None:
    if option == "regress":
        raise UsageError("--task regress is not available yet: --task classify takes each value as a class")
    for task, word in TASK_OPTIONS.items():
        if option == word:
            return task
    if option is not None:
        raise UsageError(f"--task is one of {', '.join(TASK_OPTIONS.values())}, not {option!r}")
    return None


def _reading(
    lookup: Lookup, masks: Masks, found: list[Table], asked: DataTask | None, classes: str | None, model: Spec | None
) -> Reading | None:
    """None where the images have no labels, or none are wanted."""
    tree = lookup.tree
    labels = model.labels if model and model.task == "classify" else ()

    def proposals(task: DataTask | None) -> Iterator[Reading]:
        yield from tables.propose(tree, found, task)
        if task in (None, "segment"):
            yield from segmentation.propose(tree, masks)
        if task != "match":
            for layout in _SHAPE_LAYOUTS:
                yield from layout.propose(lookup, task)
        if not tree.chosen:
            yield from folders.propose(tree, found, classes, labels)

    for task in [asked] if asked else _tasks_for(model, classes):
        if task == "unlabelled":
            return None
        readings = [reading for reading in proposals(task) if task in (None, reading.task)]
        if readings:
            return choose(tree, readings, bool(task or tree.chosen), labels)
    return None


def _tasks_for(model: Spec | None, classes: str | None) -> list[DataTask | None]:
    """The tasks to look for in turn, where the user has named none. None is any."""
    if classes:
        return ["classify", None]
    if model is None:
        return [None]
    if model.task in ("embed", "reconstruct"):
        return ["unlabelled"]
    return ["match", "classify", None] if model.task == "match" else [model.task, None]


def _unlabelled(tree: Tree) -> Reading:
    def load(images: Sequence[str], notes: Notes) -> Loaded:
        return Loaded(Dataset("unlabelled"), [(image, Sample(tree.path(image))) for image in images])

    images = {image: tree.part(image) for image in tree.images}
    return Reading(task="unlabelled", source="", evidence=Evidence.HINT, images=images, load=load)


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


def _with_sorted_labels(dataset: Dataset, loaded: Loaded, keeps_all: bool, notes: Notes) -> Dataset:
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


def _class_counts(samples: Sequence[Sample]) -> Counter[int]:
    return Counter(index for sample in samples for index in sample.classes)
