"""Names for the files and folders of a data set, which every system and labelling tool takes."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path

from vitrail.data.layouts.words import is_generic, parts_among
from vitrail.data.scan import SYSTEM_FOLDERS

_UNSAFE = re.compile(r'[<>:"/\\|?*]|^[.#\s]|[.\s]$')  # a list of images takes a line that starts with # as a comment
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_BYTES = 200


class Names:
    """Gives out safe names, no two of which are one file on any system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(folded, taken))

    def take(self, wanted: str) -> str:
        safe = _safe(wanted)
        candidates = chain([safe], (f"{safe}-{number}" for number in count(2)))
        name = next(name for name in candidates if folded(name) not in self._taken)
        self._taken.add(folded(name))
        return name


def class_folders(labels: Sequence[str]) -> list[str]:
    """A folder's name for each label. One that a reader would not take for a class, such as "test", gets its index."""
    safe = list(map(_safe, labels))
    parts = parts_among(safe)
    names = Names()
    folders = []
    for index, name in enumerate(safe):
        is_misleading = name in parts or is_generic(name) or name.lower() in SYSTEM_FOLDERS
        folders.append(names.take(f"{name} (class {index})" if is_misleading else name))
    return folders


def folded(name: str | Path) -> str:
    """A key that is equal for names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def _safe(name: str) -> str:
    name = "".join(char if char.isprintable() else "_" for char in name)
    name = name.encode()[-_LONGEST_BYTES:].decode(errors="ignore")
    name = _UNSAFE.sub("_", name) or "_"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name
