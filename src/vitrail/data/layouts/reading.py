"""A reading: one way to understand the files of a folder as a data set."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from vitrail.data.dataset import Dataset, DataTask, Sample


class Evidence(IntEnum):
    """How strongly files say that they are labels. Of two readings that explain the images, the stronger wins."""

    BATCH_FOLDERS = 1  # folders that are named like batches, such as day1 and day2
    HINT = 2  # a table with no heading that means "label", or masks that may lie in class folders
    CLASS_FOLDERS = 3
    ANNOTATIONS = 4


@dataclass
class Notes:
    """What the user is told about a reading."""

    remarks: list[str] = field(default_factory=list)  # choices that it made, such as what 255 means in a mask
    problems: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each file

    def leave_out(self, files: Iterable[str], reason: str) -> None:
        """A file keeps the first reason that it is given."""
        for file in files:
            self.left_out.setdefault(file, reason)


@dataclass(frozen=True)
class Loaded:
    """The samples, each with its image, before they are divided into parts."""

    dataset: Dataset  # without samples
    samples: list[tuple[str, Sample]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Reading:
    """A proposal for how to read a folder. It is cheap to make: `load` does the slow work, for the images given."""

    task: DataTask
    source: str  # where the labels are, for messages: "class folders"
    evidence: Evidence
    images: Mapping[str, str | None]  # those that it explains, in order, each with the part that its place implies
    load: Callable[[Sequence[str], Notes], Loaded]
    files: Collection[str] = ()  # the annotation files and masks that it uses
    stated_parts: Mapping[str, str] = field(default_factory=dict)  # for the images whose annotation states one
    lacking: str = "no label"  # the reason to report for the images that it does not explain
    is_complete: bool = False  # its annotation says which images belong to the data set, so the others do not count
    option: str = ""  # what chooses it over other readings of the same task
    labels: Collection[str] = ()  # given where they may decide between such readings
