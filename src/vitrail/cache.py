"""The cache of things that can be made again, such as compiled graphs. Deleting it loses nothing."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path
from xxhash import xxh3_128

from vitrail.files import atomic, remove
from vitrail.version import __version__

T = TypeVar("T")
log = logging.getLogger(__name__)

LIMIT_BYTES = 4 << 30
_SECONDS_UNTIL_ABANDONED = 3600


def folder() -> Path:
    """The folder of the entries. It holds nothing else, so that eviction never meets a user's file."""
    return Path(os.environ.get("VITRAIL_CACHE") or user_cache_path("vitrail")) / "vitrail-entries"


@cache
def code_digest(package: Path = Path(__file__).parent) -> str:
    """A hash of the installed source. Two installs from git can share a version number but make different graphs."""
    digest = xxh3_128(__version__.encode())
    for path in sorted(package.rglob("[!.]*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def cached(key: str | None, make: Callable[[], T], write: Callable[[T, Path], object], read: Callable[[Path], T]) -> T:
    """What `make` returns, read from the cache if it has been made before under `key`. None is never cached.

    A damaged entry is made again, and a cache that cannot be written only costs time.
    """
    if key is None:
        return make()
    entry = folder() / hashlib.sha256(f"{code_digest()} {key}".encode()).hexdigest()[:32]
    if os.path.exists(entry):  # noqa: PTH110 (Path.exists raises in a folder that may not be read)
        try:
            value = read(entry)
        except Exception as error:
            log.debug("making the damaged cache entry %s again: %s", entry, error)
        else:
            with suppress(OSError):
                entry.touch()
            return value
    value = make()
    try:
        remove(entry)
        with atomic(entry) as draft:
            write(value, draft)
        _evict(keep=entry)
    except OSError as error:
        if not os.path.exists(entry):  # noqa: PTH110 (else another process has just made it)
            log.warning("cannot write to the cache, so the next start will be slow too: %s", error)
    return value


def cached_json(key: str, make: Callable[[], T]) -> T:
    """As `cached`, for a value that JSON can hold."""

    def write(value: T, entry: Path) -> None:
        entry.write_text(json.dumps(value))

    return cached(key, make, write, lambda entry: json.loads(entry.read_bytes()))


def _evict(keep: Path) -> None:
    """Delete the entries used longest ago until the rest fit, and the drafts that killed processes left."""
    total = 0
    for entry in sorted(keep.parent.iterdir(), key=lambda path: path.stat().st_mtime, reverse=True):
        if entry.name.startswith("."):
            if time.time() - entry.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                remove(entry)
            continue
        total += sum(file.stat().st_size for file in (entry.iterdir() if entry.is_dir() else [entry]))
        if total > LIMIT_BYTES and entry != keep:
            remove(entry)
