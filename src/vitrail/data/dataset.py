"""A data set, whatever its layout on disk."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from vitrail.data.labels import match_labels, match_positive_class, some
from vitrail.data.masks import IGNORED, Mask, mask_values
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

DataTask = str  # the name of the task that the labels are for, or "unlabelled"


@dataclass(frozen=True, eq=False)
class Boxes:
    xyxy: np.ndarray  # float32 (n, 4), in pixels of the upright original
    classes: np.ndarray  # int (n,)
    crowd: np.ndarray  # bool (n,): training ignores these, and a detector need not find them
    area: np.ndarray  # float32 (n,)
    # bool (n,): those of `crowd` that are one hard object, as in Pascal VOC, and not a region of many. Default: none.
    difficult: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    def __post_init__(self) -> None:
        if not len(self.difficult):
            object.__setattr__(self, "difficult", np.zeros(len(self), bool))

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, kept: np.ndarray) -> "Boxes":
        return Boxes(self.xyxy[kept], self.classes[kept], self.crowd[kept], self.area[kept], self.difficult[kept])


@dataclass(frozen=True)
class Sample:
    path: Path
    classes: tuple[int, ...] = ()  # its labels, or the classes that its mask or boxes hold
    mask: Mask | None = None  # Dataset.read_mask gives its pixels
    boxes: Boxes | None = None
    caption: str | None = None
    values: tuple[float, ...] = ()  # the numbers to predict


@dataclass(frozen=True)
class Dataset:
    task: DataTask
    labels: tuple[str, ...] = ()
    train: tuple[Sample, ...] = ()  # everything, where there is no split
    val: tuple[Sample, ...] = ()
    test: tuple[Sample, ...] = ()  # training never sees these
    multi_label: bool = False
    mask_classes: tuple[int, ...] = tuple(range(256))  # the class of each value in a mask file
    mask_colours: tuple[int, ...] = ()  # for masks in colour: the colour of each value, as 0xRRGGBB

    @property
    def evaluation(self) -> tuple[Sample, ...]:
        return self.val or self.test or self.train

    def read_mask(self, sample: Sample) -> np.ndarray:
        """The class of each pixel of the upright image, as uint8. 255 is ignored."""
        assert sample.mask
        return np.array(self.mask_classes, np.uint8)[mask_values(sample.mask, sample.path, self.mask_colours)]

    def relabelled(self, labels: Sequence[str]) -> "Dataset":
        """The same data under a model's labels. What belongs to a class that the model lacks is left out."""
        if self.task == "classify" and len(labels) == 1 and self.labels and not self.multi_label:
            # The model has one output, so the images of the other classes stay as its negatives.
            return replace(self, multi_label=True).reindexed(labels, match_positive_class(self.labels, labels[0]))
        if tuple(labels) == self.labels or not self.labels:
            return self
        indices = match_labels(self.labels, labels)
        lacking = [name for name, index in zip(self.labels, indices, strict=True) if index is None]
        dataset = self.reindexed(labels, indices)
        lost_part = not dataset.val if self.val else self.test and not dataset.test
        if len(lacking) == len(self.labels) or lost_part or not dataset.evaluation:
            raise VitrailError(
                f"the data's classes ({some(lacking)}) are not among the model's ({some(labels)}): "
                "use the model's names or indices, or train a model on this data"
            )
        if lacking:
            log.warning("Left out the classes that match no single label of the model: %s", some(lacking))
        return dataset

    def reindexed(self, labels: Sequence[str], indices: Sequence[int | None]) -> "Dataset":
        """Class `i` becomes `indices[i]` of `labels`, or is left out where that is None."""
        table = np.array([-1 if index is None else index for index in indices], np.int64)

        @cache
        def moved_classes(classes: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted({new for old in classes if (new := indices[old]) is not None}))

        def moved(sample: Sample) -> Sample:
            classes = moved_classes(sample.classes)
            boxes = sample.boxes
            if boxes is None and classes == sample.classes:
                return sample
            if boxes is not None:
                boxes = replace(boxes, classes=table[boxes.classes])
                boxes = boxes[boxes.classes >= 0]
            return Sample(sample.path, classes, sample.mask, boxes, sample.caption, sample.values)

        needs_class = self.task == "classify" and not self.multi_label

        def kept(part: tuple[Sample, ...]) -> tuple[Sample, ...]:
            return tuple(sample for sample in map(moved, part) if sample.classes or not needs_class)

        dataset = replace(self, labels=tuple(labels), train=kept(self.train), val=kept(self.val), test=kept(self.test))
        if self.task != "segment":
            return dataset
        if table.max() >= IGNORED:
            raise VitrailError(f"a mask holds at most {IGNORED} classes, and the model has {len(labels)}")
        known = {old: new for old, new in enumerate(indices) if new is not None}
        return replace(dataset, mask_classes=tuple(known.get(old, IGNORED) for old in self.mask_classes))
