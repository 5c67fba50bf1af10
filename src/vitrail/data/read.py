"""Recognising a data set from its layout."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import natural_order, some, spelling_key, tidy
from vitrail.data.layouts import coco, folders, segmentation, tables, voc, yolo
from vitrail.data.layouts.tree import Tree
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import Spec

log = logging.getLogger(__name__)

# In the order in which they are tried. Each gives None for a tree that is not of its layout.
_LAYOUTS: tuple[tuple[str, Callable[[Tree], Dataset | None]], ...] = (
    ("classify", tables.read_labels),
    ("segment", segmentation.read),
    ("detect", coco.read),
    ("detect", voc.read),
    ("detect", yolo.read),
    ("match", tables.read_captions),
    ("classify", folders.read),
    ("unlabelled", lambda tree: Dataset("unlabelled", train=tuple(map(Sample, tree.images)))),
)
_NEEDS = {
    "classify": "one folder a class, or a labels.csv with the columns file and label",
    "segment": "the folders images and masks",
    "detect": "boxes as COCO JSON, Pascal VOC XML or YOLO text files",
    "match": "a captions.csv with the columns file and caption",
}


_TASKS = {"classify": "classify", "segment": "segment", "detect": "detect", "mae": "unlabelled", "clip": "match"}


def read_dataset(
    path: str | os.PathLike, task: str | None = None, classes: str | None = None, *, model: Spec | None = None
) -> Dataset:
    """Read a folder, or one annotation file and the images around it. `task` admits only that task's layouts."""
    if task not in (None, *_TASKS, *_TASKS.values()):
        raise UsageError(f"--task is one of {', '.join(_TASKS)}, not {task!r}")
    if classes not in (None, "top", "leaf"):
        raise UsageError(f"--classes is top or leaf, not {classes!r}")
    task = _TASKS.get(task or "", task)
    tree = Tree(Path(path))
    for layout_task, read in _LAYOUTS:
        if task in (None, layout_task) and (dataset := read(tree)):
            dataset = _divided(dataset, tree)
            return _in_order(dataset) if dataset.task in ("classify", "detect") else dataset
    raise VitrailError(f"{path} lacks the labels for this task: it needs {_NEEDS.get(str(task), 'a known layout')}")


def _divided(dataset: Dataset, tree: Tree) -> Dataset:
    parts = defaultdict(list)
    for sample in dataset.train:
        parts[tree.part(sample.path)].append(sample)
    if not parts:
        raise VitrailError(f"no image in {tree.root} is both readable and labelled")
    if len(parts) == 1:
        return dataset
    if dataset.task != "classify" or parts["train"] or tree.declares_parts:
        dataset = replace(dataset, test=tuple(parts["test"]))
    if dataset.task == "classify" and not parts["train"] and not tree.declares_parts:  # "valid" beside "invalid"
        return replace(dataset, train=(*parts[None], *parts["val"]))
    train, val = (*parts["train"], *parts[None]), tuple(parts["val"])
    return replace(dataset, train=train or val, val=val if train else ())


def _in_order(dataset: Dataset) -> Dataset:
    """The classes that `train` has, sorted, each under its commonest spelling."""
    trained, validated = (Counter(index for sample in part for index in sample.classes) for part in dataset.parts)
    spellings: dict[str, str] = {}
    for index, _ in trained.most_common():
        spellings.setdefault(spelling_key(dataset.labels[index]), tidy(dataset.labels[index]))
    if not spellings:
        raise VitrailError("no training image has a label or a box")
    labels = sorted(spellings.values(), key=natural_order)
    places = {spelling_key(label): place for place, label in enumerate(labels)}
    indices = [places.get(spelling_key(name)) for name in dataset.labels]

    used = [(dataset.labels[index], indices[index]) for index in trained | validated]
    if merged := [f"{name} as {labels[new]}" for name, new in used if new is not None and tidy(name) != labels[new]]:
        log.warning("Some labels differ only in letter case. Read %s", some(merged))
    if unseen := [name for name, new in used if new is None]:
        log.warning("Left out the classes that only the validation images have: %s", some(unseen))
    ordered = dataset.reindexed(labels, indices)
    if dataset.val and len(unseen) == len(validated) > 0:
        raise VitrailError(f"the validation classes ({some(unseen)}) are not the training ones ({some(labels)})")
    return ordered
