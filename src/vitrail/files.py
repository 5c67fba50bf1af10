"""Writes that either complete or leave what was there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, with the same suffix, that takes its place when the block succeeds.

    The block makes a file or a folder there. A folder replaces only a missing or empty one.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        for file in draft.rglob("*") if draft.is_dir() else [draft]:
            if file.is_file():
                flush(file)
        draft.replace(path)
    finally:
        remove(draft)


def flush(file: Path) -> None:
    """Wait until a file is on the disk, so that a power cut after a rename cannot leave it empty."""
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
