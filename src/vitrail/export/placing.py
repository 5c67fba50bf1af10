"""Where an export goes: onto nothing, or onto an earlier export."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from vitrail.errors import UsageError

PRODUCER = "vitrail"


def refuse_to_overwrite(path: Path, format: str) -> NoReturn:
    raise UsageError(f"{path} exists and is not an earlier export to {format}: choose another path")


def is_vacant(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and all(entry.name.startswith(".") for entry in folder.iterdir()))


@contextmanager
def drafting(files: Mapping[str, Path]) -> Iterator[Path]:
    """Yield a folder to write and check files in. If that succeeds, each name in `files` moves to its path.

    The last file is the one that programs open. It goes first and comes last, so it never meets another's weights.
    """
    *others, entry = files.values()
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=entry.parent, ignore_cleanup_errors=True) as draft:
        yield Path(draft)
        if others:
            entry.unlink(missing_ok=True)
        for name, path in files.items():
            Path(draft, name).replace(path)
