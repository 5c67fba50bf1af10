"""Finding the images in folders."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".webp", ".avif", ".heic", ".heif", ".hif"}
    | {".tif", ".tiff", ".gif", ".bmp", ".jp2", ".j2k", ".ppm", ".pgm", ".pbm", ".pnm"}
)
_SYSTEM_FOLDERS = frozenset({"__macosx", "__pycache__", "@eadir", "$recycle.bin", "system volume information"})


def find_images(paths: Iterable[str | Path]) -> list[Path]:
    """Files as they are given, even missing ones, and the images below each folder in sorted order."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            found.append(path)
        elif images := list(walk(path)):
            found += images
        else:
            raise VitrailError(f"{path} holds no images (JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP)")
    return found


def walk(folder: Path, suffixes: Collection[str] = IMAGE_SUFFIXES, above: tuple[str, ...] = ()) -> Iterator[Path]:
    """The files below `folder` that have one of `suffixes`. Links are followed, unless they lead back up."""
    real = os.path.realpath(folder)
    if any(Path(ancestor).is_relative_to(real) for ancestor in above):
        return
    for entry in entries(folder):
        if _is_folder(entry):
            yield from walk(folder / entry.name, suffixes, (*above, real))
        elif entry.name[entry.name.rfind(".") :].lower() in suffixes:
            yield folder / entry.name


def child(folder: Path, *names: str) -> Path | None:
    """What `folder` holds under the first of the lower-case `names` that it has, in any letter case."""
    held = {entry.name.lower(): entry.name for entry in entries(folder)}
    return next((folder / held[name] for name in names if name in held), None)


def entries(folder: Path) -> list[os.DirEntry[str]]:
    """What a folder holds, sorted, without hidden files and those that operating systems leave."""
    try:
        with os.scandir(folder) as listing:
            kept = [entry for entry in listing if entry.name[0] != "." and entry.name.lower() not in _SYSTEM_FOLDERS]
    except OSError as error:
        log.warning("Skipped the folder %s: %s", folder, error.strerror)
        return []
    return sorted(kept, key=lambda entry: entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
