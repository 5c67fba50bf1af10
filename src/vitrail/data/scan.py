"""Finding the files in folders, without hidden files and without vitrail's own models, reports and drawings."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from vitrail import seals
from vitrail.data.labels import some
from vitrail.data.npy import arrays_that_are_no_pictures
from vitrail.data.video import VIDEO_SUFFIXES, import_av, is_video
from vitrail.errors import VitrailError
from vitrail.outputs import DRAWINGS_MARKER, MODEL_DESCRIPTION, MODEL_MARKER

log = logging.getLogger(__name__)

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".webp", ".avif", ".heic", ".heif", ".hif"}
    | {".tif", ".tiff", ".gif", ".bmp", ".jp2", ".j2k", ".ppm", ".pgm", ".pbm", ".pnm", ".npy"}
)
FOLDER_LABELS = ".vitrail-labels.json"  # beside class folders: the labels that cannot be the names of folders
SYSTEM_FOLDERS = frozenset({"__macosx", "__pycache__", "@eadir", "$recycle.bin", "system volume information"})
_NEVER_DATA = (".onnx", ".bin", ".safetensors", ".npz")  # too large to check for changes in every search

Entry = os.DirEntry[str]


def find_images(paths: Iterable[str | Path]) -> list[Path]:
    """Files as they are given, even missing ones, and the images below each folder in sorted order."""
    found: list[Path] = []
    for path in map(Path, paths):
        found += _not_empty(_walk(path, IMAGE_SUFFIXES), path) if _is_directory(path) else [path]
    return found


def find_inputs(
    paths: Iterable[Path], with_videos: bool = False, is_output: Callable[[Path], bool] = lambda file: False
) -> list[Path]:
    """As `find_images`, with videos. A folder that holds images gives its videos too only `with_videos`.

    A camera's folder has a few videos among its photos, and their frames would outnumber the photos many times.
    """
    found: list[Path] = []
    for path in paths:
        if not _is_directory(path):
            found.append(path)
            continue
        held = _walk(path, IMAGE_SUFFIXES | VIDEO_SUFFIXES)
        files = _not_empty([file for file in held if not is_output(file)] or held, path)
        videos = list(filter(is_video, files))
        if not with_videos and 0 < len(videos) < len(files):
            log.warning("Left out the videos among the images (%s): name them, or give --every N", some(videos, 2))
            files = [file for file in files if not is_video(file)]
        found += files
    if any(map(is_video, found)):
        import_av()  # without it, stop before any work is done
    return found


def _walk(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files below `folder` that have one of the lower-case `suffixes`."""
    files = ["/".join((*folders, name)) for folders, name in listing(folder) if _suffix(name) in suffixes]
    no_pictures = arrays_that_are_no_pictures(folder, files)
    return [folder / file for file in files if file not in no_pictures]


def listing(folder: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each file below `folder`, in sorted order, as the names of the folders between them and its own name.

    Links are followed, unless they lead back up. The folder of a model is left out, unless it is `folder` itself.
    """
    return _listing(os.fspath(folder), (), (os.path.realpath(folder),))


def child(folder: Path, *names: str) -> Path | None:
    """What `folder` holds under the first of the lower-case `names` that it has, in any letter case."""
    held = {entry.name.lower(): entry.name for entry in _visible(_read_folder(os.fspath(folder)))}
    return next((folder / held[name] for name in names if name in held), None)


def _not_empty(files: list[Path], folder: Path) -> list[Path]:
    if files:
        return files
    if any(seals.is_drawing(file) for file in folder.rglob("*.png") if file.is_file()):
        raise VitrailError(f"{folder} holds no images but vitrail's own drawings: to read those, name each file")
    raise VitrailError(f"{folder} holds no images (JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF, BMP or .npy)")


def _is_directory(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a name that is too long)


def _listing(path: str, folders: tuple[str, ...], real_paths: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """`real_paths` has the path, without links, of each folder from the top of the search down to this one."""
    held = _read_folder(path)
    visible = _visible(held)
    if folders and _is_model_folder(held):
        if any(_suffix(entry.name) in IMAGE_SUFFIXES - {".npy"} for entry in visible):
            log.warning("Skipped the images in %s, which is a model's folder", path)
        return
    for entry in visible:
        if not _is_folder(entry):
            yield folders, entry.name
        elif not entry.is_symlink():
            real_path = os.path.join(real_paths[-1], entry.name)  # noqa: PTH118 (a Path for each of many is slow)
            yield from _listing(entry.path, (*folders, entry.name), (*real_paths, real_path))
        else:
            real_path = os.path.realpath(entry.path)
            if not any(Path(above).is_relative_to(real_path) for above in real_paths):
                yield from _listing(entry.path, (*folders, entry.name), (*real_paths, real_path))


def _read_folder(path: str) -> dict[str, Entry]:
    try:
        with os.scandir(path) as found:
            return {entry.name: entry for entry in sorted(found, key=attrgetter("name"))}
    except OSError as error:
        log.warning("Skipped the folder %s: %s", path, error.strerror)
        return {}


def _visible(held: dict[str, Entry]) -> list[Entry]:
    """A folder's entries without hidden files, those that operating systems leave, and vitrail's outputs."""
    outputs = _drawings(held) | _reports(held)
    return [
        entry
        for name, entry in held.items()
        if name[0] != "." and name.lower() not in SYSTEM_FOLDERS and name not in outputs
    ]


def _is_model_folder(held: dict[str, Entry]) -> bool:
    return MODEL_DESCRIPTION in held or (MODEL_MARKER in held and "training.json" in held)


def _drawings(held: dict[str, Entry]) -> set[str]:
    """Opening every PNG is slow, so that is done only where vitrail has drawn, or where the first PNG is a drawing."""
    pngs = (entry for name, entry in held.items() if name[-4:].lower() == ".png" and name[0] != ".")
    first = next(pngs, None)
    if first is None:
        return set()
    if DRAWINGS_MARKER in held or _is_model_folder(held) or _is_drawing(first):
        return {entry.name for entry in (first, *pngs) if _is_drawing(entry)}
    return set()


def _reports(held: dict[str, Entry]) -> set[str]:
    """The outputs of vitrail that are unchanged. An edited one, such as a table of corrected predictions, is data."""
    sealed = {seals.sealed_name(name) for name in held if name[0] == "."}
    reports = set()
    for name in sealed & held.keys():
        with suppress(OSError):
            if name.endswith(_NEVER_DATA) or seals.is_intact(Path(held[name].path)):
                reports.add(name)
    return reports


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _is_drawing(entry: Entry) -> bool:
    try:
        return entry.is_file() and seals.is_drawing(entry.path)
    except OSError:  # a link to itself
        return False


def _is_folder(entry: Entry) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
