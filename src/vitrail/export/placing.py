"""Putting an export's files in place. They may replace only an earlier export."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from vitrail import outputs
from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError, VitrailError


@contextmanager
def exporting(checkpoint: Checkpoint, files: Sequence[Path], folder: Path | None = None) -> Iterator[Path]:
    """Yield a folder in which to write and check a draft of each of `files`, the last of which programs open.

    `folder` is given where the export is a folder of its own.
    """
    if folder and folder.is_dir() and not files[-1].exists() and any(folder.glob("[!.]*")):
        raise UsageError(f"{folder} holds something other than an earlier export: choose another path")
    source_files = [Path(checkpoint.name, file.name) for file in files]
    with ExitStack() as stack:
        try:
            stack.enter_context(outputs.claim(files, [folder] if folder else [], source_files))
        except VitrailError as error:
            raise UsageError(str(error)) from error
        yield stack.enter_context(outputs.writing_together(files))
