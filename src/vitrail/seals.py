"""How vitrail recognises the files that it wrote, and sees that they are unchanged.

A seal is the SHA-256 of a file. A PNG carries its own, in a text chunk right after the header, so folders of masks
hold nothing else. Any other file's seal is in a hidden file beside it: `.answers.csv.vitrail` for `answers.csv`.
A data set has one seal for all its files, which leaves them to be read as data.
"""

import hashlib
import mmap
import os
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

from vitrail.files import atomic

PRODUCER = "vitrail"

_SUFFIX = ".vitrail"
_PNG_HEADER_BYTES = 33
_PNG_COLOUR_TYPE_OFFSET = 25
_PNG_TRUE_COLOUR_TYPES = (2, 6)  # RGB and RGBA. Masks have a palette.
_PNG_SOFTWARE = f"Software\0{PRODUCER}".encode()


def sealed_name(name: str) -> str:
    """The name of the file whose seal the hidden file `name` holds, or "" if it holds no seal."""
    return name[1:].removesuffix(_SUFFIX) if name.endswith(_SUFFIX) else ""


def seal(draft: Path, target: Path) -> None:
    """Seal a finished draft that is about to replace `target`."""
    if target.suffix.lower() == ".png":
        draft.write_bytes(_sealed_png(draft.read_bytes()))
        return
    digests = [_digest(draft)]
    if target.exists():
        digests.append(_digest(target))  # the old file stays sealed, in case the run ends before it is replaced
    with atomic(_record_of(target)) as record:
        record.write_text("".join(f"{digest}\n" for digest in digests))


def is_intact(path: Path) -> bool:
    """Whether vitrail wrote this file, and it has not changed since."""
    if path.suffix.lower() == ".png":
        png = path.read_bytes()
        return png == _sealed_png(_without_first_chunk(png)) or _is_signed_png(png)
    record = _record_of(path)
    if record.exists():
        return _digest(path).encode() in record.read_bytes().split()
    return _is_signed_export(path)


def folder_digest(folder: Path, files: Iterable[Path]) -> str:
    """The seal of `files` below `folder`, which changes if one of them is edited, moved, added or removed."""
    listed = sorted((file.relative_to(folder).as_posix(), _digest(file) if file.is_file() else "") for file in files)
    return hashlib.sha256(ascii(listed).encode()).hexdigest()


def source_digest(file: Path) -> str:
    """A hash of an input's name and size, which stays the same wherever the file is moved."""
    size = os.path.getsize(file) if os.path.isfile(file) else None  # noqa: PTH113, PTH202 (a long name never raises)
    return hashlib.sha256(ascii((file.name, size)).encode()).hexdigest()


def is_drawing(path: str | Path) -> bool:
    """Whether this is a picture that vitrail drew for people to look at. A mask is not one. Reads only a few bytes."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            start = os.read(descriptor, 64)
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return b"tEXt" + _PNG_SOFTWARE in start and start[_PNG_COLOUR_TYPE_OFFSET] in _PNG_TRUE_COLOUR_TYPES


def _record_of(path: Path) -> Path:
    return path.with_name(f".{path.name}{_SUFFIX}")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sealed_png(png: bytes) -> bytes:
    text = _PNG_SOFTWARE + f", sha256 {hashlib.sha256(png).hexdigest()}".encode()
    return png[:_PNG_HEADER_BYTES] + _text_chunk(text) + png[_PNG_HEADER_BYTES:]


def _text_chunk(text: bytes) -> bytes:
    body = b"tEXt" + text
    return struct.pack(">I", len(text)) + body + struct.pack(">I", zlib.crc32(body))


def _without_first_chunk(png: bytes) -> bytes:
    """Remove the chunk after the header: 4 bytes of length, 4 of type, the data, and 4 of checksum."""
    length = int.from_bytes(png[_PNG_HEADER_BYTES : _PNG_HEADER_BYTES + 4])
    return png[:_PNG_HEADER_BYTES] + png[_PNG_HEADER_BYTES + 4 + 4 + length + 4 :]


# vitrail 0.1 signs its pictures and exports, without a seal.


def _is_signed_png(png: bytes) -> bool:
    """Whether it has the signature and is unedited: editors compress harder than vitrail, or add chunks."""
    if not png.startswith(_text_chunk(_PNG_SOFTWARE), _PNG_HEADER_BYTES):
        return False
    rest = _without_first_chunk(png)
    next_chunk = rest[_PNG_HEADER_BYTES + 4 : _PNG_HEADER_BYTES + 8]
    is_chart = next_chunk == b"pHYs" and png[_PNG_COLOUR_TYPE_OFFSET] == 6
    return is_chart or (next_chunk in (b"PLTE", b"IDAT") and b"IDAT\x78\x01" in rest[:1024])  # zlib's fastest level


def _is_signed_export(path: Path) -> bool:
    if path.suffix == ".bin":
        return _is_signed_export(path.with_suffix(".xml"))
    if path.name == "model.safetensors":
        return _is_signed_export(path.with_name("config.json"))
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if path.suffix.lower() == ".xml":
            return content.find(f"<{PRODUCER}>".encode()) >= 0
        if path.name == "config.json":
            return content.find(f'"exported_by": "{PRODUCER}"'.encode()) >= 0
        # ONNX: vitrail appends its producer_name field after the graph. Saving the file again moves it to the start.
        return path.suffix.lower() == ".onnx" and content.rfind(b"\x12\x07" + PRODUCER.encode() + b"\x1a") > 64
