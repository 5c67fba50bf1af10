"""The one way in which every verb writes its outputs.

A verb first claims its outputs: that checks that they may be written, and locks them. It writes each file as a draft,
which takes the place of the old file when it is whole. Only files that vitrail wrote, unchanged, are replaced.

    with outputs.claim(files=[table], inputs=images):
        ...
        with outputs.writing(table) as draft:
            draft.write_text(...)
"""

import os
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vitrail import seals
from vitrail.errors import UsageError, VitrailError
from vitrail.files import flush, remove

MODEL_DESCRIPTION = "vitrail.json"
MODEL_MARKER = ".vitrail"  # marks the folder of a run that has not written its model yet
DRAWINGS_MARKER = ".vitrail-drawings"  # tells a search for images to look for drawings among the folder's PNGs
_DATASET_SEAL = ".vitrail-dataset"
_DATASET_DRAFT = ".partial-dataset"
_LOCK = ".vitrail.lock"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".ipynb_checkpoints", DRAWINGS_MARKER, _LOCK}

_held_locks: set[tuple[int, int, Path]] = set()  # process, thread and lock file


@contextmanager
def claim(files: Collection[Path] = (), folders: Collection[Path] = (), inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Refuse unless all `files` may be written, and keep other runs from them and from `folders` during the block.

    Folders that this makes are removed again if they stay empty. The thread that holds a claim may claim again.
    """
    _check_inputs_stay(files, inputs)
    for folder in {*folders, *(file.parent for file in files)}:
        _check_can_be_folder(folder)
    for file in files:
        check_replaceable(file)
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(_locked(folder, _resolved(folder) / _LOCK))
        for file in files:
            # Pictures may be many thousands, so they share the lock of their folder.
            is_covered = file.suffix in (".png", ".mp4") and any(file.is_relative_to(folder) for folder in folders)
            if not is_covered and not _is_stream(file):
                target = _resolved(file)
                stack.enter_context(_locked(file, target.with_name(f".{target.name}{_LOCK}")))
        yield


@contextmanager
def claim_model(folder: Path, pictures: Collection[str] = ()) -> Iterator[None]:
    """Claim a folder that is new, empty or a model's. `pictures` names those that the run may draw or remove there."""
    if folder.exists() and not is_model_folder(folder):
        if not folder.is_dir():
            raise UsageError(f"{folder} is a file, and a model is saved as a folder: choose another name")
        if any(entry.name not in _LITTER for entry in folder.iterdir()):
            raise UsageError(f"{folder} holds something other than a vitrail model: choose a new or empty folder")
    with claim([folder / name for name in pictures], [folder]):
        marker = folder / MODEL_MARKER
        was_marked = is_model_folder(folder)
        if not was_marked:
            marker.touch()
        try:
            yield
        finally:
            if not was_marked and all(entry == marker or entry.name in _LITTER for entry in folder.iterdir()):
                marker.unlink()


@contextmanager
def claim_dataset(folder: Path, inputs: Collection[Path]) -> Iterator[None]:
    """Claim a folder that is new, empty, or an unchanged data set that vitrail wrote from some of the same inputs.

    A data set of other inputs stays, since it may hold the last copies of them.
    """
    if folder.is_dir():
        place = _resolved(folder)
        if inside := next((path for path in inputs if _resolved(path).is_relative_to(place)), None):
            raise VitrailError(f"{inside} is one of the inputs, so it stays: choose another folder for the data set")
    with claim(folders=[folder]):
        if (sources := _unchanged_dataset_sources(folder)) and sources - set(map(seals.source_digest, inputs)):
            raise VitrailError(f"{folder} holds a data set of other images, so it stays: choose a new folder")
        yield


@contextmanager
def writing_dataset(folder: Path, sources: Collection[Path]) -> Iterator[Path]:
    """Yield an empty folder, whose content takes the place of that of the claimed `folder` if the block succeeds.

    By then `sources` holds the inputs that it has images of. The folder itself stays, since it may be the working
    folder or a mounted volume.
    """
    drafts = folder / _DATASET_DRAFT
    new = drafts / "new"
    old = drafts / "old"
    remove(drafts)
    try:
        new.mkdir(parents=True)
        old.mkdir()
        yield new
        digests = [seals.folder_digest(new, _dataset_files(new)), *sorted(map(seals.source_digest, sources))]
        (new / _DATASET_SEAL).write_text("\n".join(digests))
        for file in [*_dataset_files(new), new / _DATASET_SEAL]:
            flush(file)
        _unchanged_dataset_sources(folder)  # the user may have edited it since the claim
        for entry in list(folder.iterdir()):
            if entry != drafts and entry.name not in _LITTER:
                entry.rename(old / entry.name)
        for entry in list(new.iterdir()):
            entry.rename(folder / entry.name)
    finally:
        remove(drafts)


def is_dataset_folder(folder: Path) -> bool:
    """Whether vitrail has written a data set there. The user may have changed it since."""
    return (folder / _DATASET_SEAL).is_file()


def is_model_folder(folder: Path) -> bool:
    """Whether the folder holds a model, or a run that is to write one."""
    return (folder / MODEL_DESCRIPTION).exists() or (folder / MODEL_MARKER).exists()


def check_replaceable(path: Path) -> None:
    """Raise if writing to `path` would lose anything but an unchanged output of vitrail."""
    if not path.exists() or _is_stream(path):
        return
    if path.is_dir():
        raise VitrailError(f"{path} is a folder, and this output is a file: choose another path")
    if path.stat().st_size and not seals.is_intact(_resolved(path)):
        raise VitrailError(
            f"{path} exists and is not an unchanged output of vitrail, so it stays: choose another path, or delete it"
        )


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block succeeds."""
    if _is_stream(path):
        yield path
        return
    with writing_together([path]) as drafts:
        yield drafts / path.name


@contextmanager
def writing_together(paths: Sequence[Path]) -> Iterator[Path]:
    """Yield a folder in which to write a draft under the name of each path. All are put in place if the block succeeds.

    The last path is the file that programs open. It goes first and comes back last, so that it is never beside the
    other files of a different output.
    """
    targets = [_resolved(path) for path in paths]
    with _draft_folder(targets[-1]) as drafts:
        yield drafts
        for path in paths:
            check_replaceable(path)  # the user may have edited it since the claim
        moves = [(drafts / path.name, target) for path, target in zip(paths, targets, strict=True)]
        for draft, target in moves:
            seals.seal(draft, target)
            flush(draft)
            if seals.is_drawing(draft) and not is_model_folder(target.parent):
                (target.parent / DRAWINGS_MARKER).touch()
        if len(targets) > 1:
            targets[-1].unlink(missing_ok=True)
        for draft, target in moves:
            draft.replace(target)


@contextmanager
def _draft_folder(target: Path) -> Iterator[Path]:
    """A hidden folder beside `target`. Its name follows from the target's, so a run clears what a killed one left."""
    drafts = target.with_name(f".partial-{zlib.crc32(os.fsencode(target.name)):08x}")
    with _made(target.parent):
        remove(drafts)
        drafts.mkdir()
        try:
            yield drafts
        finally:
            remove(drafts)


def _dataset_files(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if entry.name in _LITTER or entry.name in (_DATASET_SEAL, _DATASET_DRAFT):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _dataset_files(entry)
        else:
            yield entry


def _unchanged_dataset_sources(folder: Path) -> set[str]:
    """The digests of the inputs of the data set in `folder`. Raises if the folder holds anything of the user's."""
    if not any(_dataset_files(folder)):
        return set()
    if not is_dataset_folder(folder):
        raise VitrailError(f"{folder} holds files that vitrail did not write as a data set: choose a new folder")
    digest, *sources = (folder / _DATASET_SEAL).read_text("ascii", "replace").split("\n")
    if digest != seals.folder_digest(folder, _dataset_files(folder)):
        raise VitrailError(
            f"the data set in {folder} has changed since vitrail wrote it, so it stays: choose a new folder"
        )
    return set(sources)


def _check_inputs_stay(files: Collection[Path], inputs: Iterable[Path]) -> None:
    existing = {_identity(file): file for file in files}
    existing.pop(None, None)
    if not existing:
        return
    for path in inputs:
        if file := existing.get(_identity(path)):
            raise VitrailError(f"{file} is one of the inputs, so it stays: choose another path for the output")


def _check_can_be_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not _resolved(nearest).is_dir():
        raise VitrailError(f"{nearest} is not a folder, so the output cannot go there: choose another path")


@contextmanager
def _locked(output: Path, lock_file: Path) -> Iterator[None]:
    """Lock `output` during the block. The operating system releases the lock if the process is killed."""
    from filelock import FileLock, Timeout

    holder = (os.getpid(), threading.get_ident(), lock_file)
    if holder in _held_locks:
        yield
        return
    with _made(lock_file.parent):
        lock = FileLock(lock_file, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise VitrailError(f"another run is writing to {output}: wait for it, or choose another path") from None
        _held_locks.add(holder)
        try:
            yield
        finally:
            _held_locks.remove(holder)
            with suppress(OSError):  # Windows cannot delete an open file
                lock_file.unlink()
            lock.release()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make a folder and its parents. Those that are new and still empty after the block are removed."""
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in new:
            with suppress(OSError):
                path.rmdir()


def _resolved(path: Path) -> Path:
    """Where a link leads, so that an output is written through it. Path.resolve raises for a link to itself."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, int] | None:
    """The device and inode, which all names of one file share. None where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device. These hold nothing that could be lost, and are written directly."""
    return path.is_fifo() or path.is_char_device()
