"""The account of a reading: what it found, and why each file that it does not use is left out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from vitrail.data.dataset import Dataset
from vitrail.data.labels import counted, some
from vitrail.data.layouts.clutter import is_annotation, is_clutter
from vitrail.data.layouts.reading import Notes, Reading
from vitrail.data.layouts.selection import Files
from vitrail.registry import task_for_data

_UNUSED_ANNOTATION = "annotations that this reading does not use"
_UNUSED_MASK = "masks that this reading does not use"
_UNLABELLED_TEST = "test images without labels"
_UNREADABLE = "cannot be used"
_REASONS_SHOWN = 5


@dataclass(frozen=True)
class Account:
    root: Path
    dataset: Dataset
    source: str
    counts: dict[str, int]  # the number of samples in train, val and test
    remarks: list[str]
    problems: list[str]
    left_out: dict[str, str]  # the reason for each file, by its path from the root

    def summary(self) -> list[str]:
        """The reading in a line, and what it left out in another."""
        dataset = self.dataset
        title = task_for_data(dataset.task).title
        line = f"{title} from {self.source}" if title else "No labels"
        if dataset.multi_label:
            line = f"Multi-label {line[0].lower()}{line[1:]}"
        line += ": "
        if dataset.labels:
            line += f"{counted(len(dataset.labels), 'class', 'classes')} ({some(dataset.labels, 8)}); "
        unit = ("caption", "captions") if dataset.task == "match" else ("image", "images")
        parts = [f"{count:,} {part}" for part, count in self.counts.items() if count]
        line += f"{', '.join(parts)} {unit[1]}" if len(parts) > 1 else counted(self.counts["train"], *unit)
        lines = ["; ".join([line, *self.remarks])]
        if self.left_out:
            reasons = _by_reason(self.left_out).items()
            counts = [f"{counted(len(files), 'file', 'files')} ({reason})" for reason, files in reasons]
            lines.append(f"Left out {some(counts, _REASONS_SHOWN)}")
        return lines


def account_for_files(found: Files, reading: Reading, lists: Collection[str], notes: Notes) -> None:
    """Leave out, with a reason, each file that the reading does not use and that is not clutter."""
    tree = found.tree
    used = {*reading.files, *lists}
    for image in tree.images:
        if image not in reading.images:
            notes.leave_out([image], _UNLABELLED_TEST if tree.part(image) == "test" else reading.lacking)
    notes.leave_out(sorted(found.masks.files - used), _UNUSED_MASK)
    for file in tree.others:
        if file in used or is_clutter(file):
            continue
        if file in found.table_errors:
            notes.leave_out([file], str(found.table_errors[file]))
        elif is_annotation(file):
            notes.leave_out([file], _UNUSED_ANNOTATION)
        else:
            notes.leave_out([file], "of a kind that is not read")

    if found.masks.of_photo and reading.task != "segment":
        notes.remarks.append("--task segment uses the masks")
    for reason, files in _by_reason(notes.left_out).items():
        is_expected = reason == _UNLABELLED_TEST or (reason == _UNUSED_MASK and reading.task != "segment")
        if not is_expected:
            details = [notes.left_out[file] for file in files] if reason == _UNREADABLE else files
            notes.problems.append(f"{reason[0].upper()}{reason[1:]}: {some(details, 3)}")


def _by_reason(left_out: Mapping[str, str]) -> dict[str, list[str]]:
    """Error messages, each of which is about one file, count as one reason."""
    files = defaultdict(list)
    for file, reason in left_out.items():
        files[_UNREADABLE if ": " in reason else reason].append(file)
    return files
