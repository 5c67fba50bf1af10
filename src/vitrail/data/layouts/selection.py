"""Asking every layout for its readings of a folder, for the task that the user or the model implies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vitrail.data.dataset import Dataset, DataTask, Sample
from vitrail.data.labels import some
from vitrail.data.layouts import (
    coco,
    cvat,
    file_names,
    folders,
    label_studio,
    label_tables,
    labelme,
    segmentation,
    voc,
    yolo,
)
from vitrail.data.layouts.choose import choose
from vitrail.data.layouts.clutter import is_annotation
from vitrail.data.layouts.doubles import second_copies
from vitrail.data.layouts.lists import listed_split
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.mask_files import Masks, find_masks
from vitrail.data.layouts.mask_tables import listed_masks
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.table import Table, find_tables
from vitrail.data.layouts.tree import Tree
from vitrail.errors import UsageError, VitrailError
from vitrail.registry import all_tasks, task_for_data, task_of
from vitrail.spec import Spec

_SHAPE_LAYOUTS = (coco, voc, yolo, labelme, cvat, label_studio)


@dataclass(frozen=True)
class Files:
    """What is known of a folder before any reading."""

    tree: Tree  # its images are the photos, without the masks
    lookup: Lookup
    masks: Masks
    tables: list[Table]
    table_errors: dict[str, VitrailError]


def find_files(path: Path, task: DataTask | None, notes: Notes) -> Files:
    tree = Tree.of(path)
    copies = second_copies(tree)
    notes.leave_out(sorted(copies), "in a second copy of the data set")
    tree = tree.without(copies)
    masks = listed_masks(Lookup(tree))
    if not masks.files:
        masks = find_masks(tree, task)
    files = _with_tables(tree, masks, task)
    if masks.doubtful and any(table.missing for table in files.tables):  # a table labels them as photos
        return _with_tables(tree, Masks(), task)
    return files


def _with_tables(tree: Tree, masks: Masks, task: DataTask | None) -> Files:
    tree = tree.without(masks.files)
    lookup = Lookup(tree)
    return Files(tree, lookup, masks, *find_tables(lookup, is_strict=task != "unlabelled"))


def select_reading(files: Files, task: DataTask | None, classes: str | None, model: Spec | None) -> Reading:
    """Where nothing labels the images and no labels are asked for, the reading is that they have none."""
    tree = files.tree
    model_labels = model.labels if model and model.task == "classify" else ()
    listed_parts = listed_split(tree, files.tables, tree.stems).parts
    reading = None
    wanted = None
    for wanted in [task] if task else _implied_tasks(model, classes):
        if wanted == "unlabelled":
            break
        proposals = _proposals(files, wanted, classes, model_labels)
        if readings := [each for each in proposals if wanted in (None, each.task)]:
            reading = choose(tree, readings, listed_parts, bool(wanted or tree.chosen), model_labels)
            break

    if files.table_errors and wanted != "unlabelled" and (not reading or reading.evidence < Evidence.CLASS_FOLDERS):
        raise next(iter(files.table_errors.values()))
    are_labels_missing = not reading or reading.evidence == Evidence.BATCH_FOLDERS
    may_classify = wanted == "classify" or (wanted is None and not _unread_annotations(files))
    if are_labels_missing and may_classify and not classes and not tree.chosen:
        reading = file_names.propose(tree) or reading
    if reading:
        if wanted is None:
            _check_batches_are_classes(files, reading)
            _check_masks_are_no_class(files, reading)
        return reading
    if tree.chosen and wanted is None:
        raise VitrailError(f"{tree.path(tree.chosen)} is in no format that vitrail reads, or names no image near it")
    if not tree.images:
        raise VitrailError(f"{tree.root} holds no images")
    if task and task != "unlabelled":
        raise VitrailError(f"{tree.root} lacks the labels for this task: it needs {task_for_data(task).needs}")
    return _unlabelled(tree)


def _implied_tasks(model: Spec | None, classes: str | None) -> list[DataTask | None]:
    """The tasks to look for in turn, where the user has named none. None is any."""
    if classes:
        return ["classify", None]
    return [*task_of(model).reads, None] if model else [None]


def _proposals(
    files: Files, task: DataTask | None, classes: str | None, model_labels: Sequence[str]
) -> Iterator[Reading]:
    yield from label_tables.propose(files.tree, files.tables, task, files.masks)
    if task in (None, "segment"):
        yield from segmentation.propose(files.tree, files.masks)
    if task != "match":
        for layout in _SHAPE_LAYOUTS:
            yield from layout.propose(files.lookup, task)
    if not files.tree.chosen:
        yield from folders.propose(files.tree, files.tables, classes, model_labels)
    for each in all_tasks():
        if task in (None, each.name):
            yield from each.readings(files.lookup, files.tables)


def _check_batches_are_classes(files: Files, reading: Reading) -> None:
    """Beside annotations in a format that is not read, monday/ and tuesday/ are hardly the classes."""
    if reading.evidence != Evidence.BATCH_FOLDERS or len(reading.labels) < 2:
        return
    if unread := _unread_annotations(files):
        raise UsageError(
            f"the labels of {files.tree.root} could be its folders ({some(reading.labels, 3)}), or in files that are "
            f"not read ({some(unread, 2)}): give --task classify for the folders, or convert the files to COCO JSON"
        )


def _check_masks_are_no_class(files: Files, reading: Reading) -> None:
    if reading.task == "segment" and files.masks.doubtful:
        raise UsageError(
            f"{files.tree.path(files.masks.doubtful)} and the files like it could be masks or a class of drawings: "
            "give --task segment for masks, or --task classify for classes"
        )


def _unread_annotations(files: Files) -> list[str]:
    lists = {table.file for table in files.tables if not table.columns}
    return [file for file in files.tree.others if is_annotation(file) and file not in lists]


def _unlabelled(tree: Tree) -> Reading:
    def load(images: Sequence[str], notes: Notes) -> Loaded:
        return Loaded(Dataset("unlabelled"), [(image, Sample(tree.path(image))) for image in images])

    images = {image: tree.part(image) for image in tree.images}
    return Reading(task="unlabelled", source="", evidence=Evidence.HINT, images=images, load=load)
