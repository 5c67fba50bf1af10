"""Every file that `predict` writes, from the refusals before it starts to the last result."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from vitrail import outputs, seals
from vitrail.data.decode import image_size
from vitrail.data.video import is_video
from vitrail.errors import UnreadableImage, UsageError
from vitrail.results.base import Origin, Result
from vitrail.results.coco import Coco, coco_file
from vitrail.results.dataset import DatasetWriter, dataset_folder
from vitrail.results.files import Record, prediction_file, relative_name
from vitrail.results.formats import FORMATS
from vitrail.results.pictures import Originals, Pictures
from vitrail.spec import Preprocess

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Targets:
    """The options of `predict` that say what to write."""

    output: Path | None
    draw: Path | None
    masks: Path | None
    dataset: Path | None
    format: str | None

    def check(self) -> None:
        if self.output and self.output.suffix.lower() not in (".csv", ".jsonl", ".json"):
            raise UsageError(f"--output is a .csv, a .jsonl or a .json file, not {self.output}")
        if self.format and not self.dataset:
            raise UsageError("--format is that of a data set: give --dataset DIR too")
        if self.format not in (None, *FORMATS):
            raise UsageError(f"--format is {' or '.join(FORMATS)}, not {self.format!r}")
        for other in (self.output, self.draw, self.masks):
            if other and _is_inside(other, self.dataset):
                raise UsageError(f"--dataset needs a folder of its own, and {other} is in it")

    def is_earlier_output(self, file: Path) -> bool:
        """Whether `file` is a mask or a data set's image that this run will replace, and so must not take as input."""
        if self.dataset and outputs.is_dataset_folder(self.dataset) and _is_inside(file.parent, self.dataset):
            return True
        return _is_inside(file.parent, self.masks) and file.is_file() and seals.is_intact(file)


class Writers:
    """Writes the results for the `inputs` that were found in `paths`."""

    def __init__(
        self, targets: Targets, paths: Sequence[Path], inputs: Sequence[Path], every: int, top: int | None
    ) -> None:
        self._targets = targets
        self._paths = paths
        self._inputs = inputs
        self._top = top
        self._originals = Originals(every)
        self._pictures = Pictures(paths, inputs, targets.draw, targets.masks)
        self._preprocess = Preprocess()
        self._dataset: DatasetWriter | None = None
        self._coco: Coco | None = None
        self._write_row: Callable[[Record], object] | None = None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuse any output that may not be written, and lock the others during the block."""
        targets = self._targets
        files = self._pictures.files() + ([targets.output] if targets.output else [])
        folders = [folder for folder in (targets.draw, targets.masks) if folder]
        with outputs.claim(files, folders, self._inputs), ExitStack() as stack:
            if targets.dataset:
                stack.enter_context(outputs.claim_dataset(targets.dataset, self._inputs))
            yield

    @contextmanager
    def opened(self, columns: Sequence[str], preprocess: Preprocess) -> Iterator[None]:
        """`write` may be called within the block. The files are put in place when it succeeds."""
        targets = self._targets
        self._preprocess = preprocess
        with closing(self._originals), self._pictures.open_video, ExitStack() as stack:
            if targets.output and targets.output.suffix.lower() == ".json":
                self._coco = stack.enter_context(coco_file(stack.enter_context(outputs.writing(targets.output))))
            elif targets.output:
                frame_columns = ("frame", "time") if any(map(is_video, self._inputs)) else ()
                self._write_row = stack.enter_context(prediction_file(targets.output, (*frame_columns, *columns)))
            if targets.dataset:
                dataset = dataset_folder(targets.dataset, targets.format, self._paths, preprocess)
                self._dataset = stack.enter_context(dataset)
            yield
        if self._dataset:
            log.info("Wrote a data set of %d images to %s", self._dataset.count, targets.dataset)

    def write(self, origin: Origin, result: Result | UnreadableImage) -> Record:
        """Write one result and return its row. The row is an error if the image cannot be read again for drawing."""
        try:
            if isinstance(result, UnreadableImage):
                raise result
            self._write_result(origin, result)
            record = origin.row() | result.row(self._top)
        except UnreadableImage as error:
            record = origin.row() | {"error": str(error)}
            if self._coco:
                self._coco.errors.append(record)
        if self._write_row:
            self._write_row(record)
        return record

    def _write_result(self, origin: Origin, result: Result) -> None:
        assert origin.path
        if self._dataset or self._coco:
            annotation = result.annotation(self._top)  # first, since it refuses a result that has none
        if self._dataset:
            self._dataset.add(origin, self._originals.image(origin), annotation)
        self._pictures.add(origin, result, self._originals, self._preprocess)
        if self._coco and self._targets.output:
            name = relative_name(origin.path, self._targets.output.parent).as_posix()
            details = {key: value for key, value in origin.row().items() if key != "path"}
            self._coco.add(name, origin.size or image_size(origin.path), annotation, details)


def _is_inside(path: Path, folder: Path | None) -> bool:
    return folder is not None and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
