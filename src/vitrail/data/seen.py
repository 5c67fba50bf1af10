"""A model's record of the images that it has seen. It holds hashes only: no path, and nothing that shows a picture."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

import numpy as np

from vitrail.data.copies import Copies, Marks, file_hash
from vitrail.data.prefetch import prefetch
from vitrail.errors import VitrailError

# One image: a hash of its file, a mark that survives saving it again, and its role.
_ROW = np.dtype([("file", "<u8"), ("picture", "<u8"), ("role", "u1")])
_MAX_CHANGED_BITS = 6  # of the 64 in a fingerprint


class Role(IntEnum):
    """What an image did for a model. Of two roles the higher one counts. Models store these numbers."""

    NEW = 0
    HELD_OUT = 1
    PRETRAINED = 2  # an earlier model learnt from it without its label
    CHOSE_EPOCH = 3  # held out, and used to choose the weights to keep
    CHOSE_OPTIMISATION = 4  # not learnt from, but used by `optimize`
    COPY = 5  # a copy or near copy of an image that was learnt from
    LEARNT = 6

    @property
    def is_unseen(self) -> bool:
        return self < Role.COPY


@dataclass(frozen=True, eq=False)
class Seen:
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, _ROW))  # sorted by "file", each file once

    @classmethod
    def of(cls, roles: Mapping[Path, Role], copies: Copies) -> "Seen":
        """The record of the readable files among `roles`."""
        rows = []
        for path, role in roles.items():
            if marks := copies.marks.get(path):
                rows.append((marks.file_hash, marks.fingerprint if marks.distinctive else marks.pixel_hash, role))
        return cls() | cls(np.array(rows, _ROW))

    @classmethod
    def from_bytes(cls, stored: bytes | None) -> "Seen":
        if len(stored or b"") % _ROW.itemsize:
            raise VitrailError("the model's record of its images, seen.bin, is damaged: copy the model's folder again")
        return cls(np.frombuffer(stored or b"", _ROW))

    def to_bytes(self) -> bytes:
        return self.rows.tobytes()

    def __bool__(self) -> bool:
        return len(self.rows) > 0

    def __or__(self, other: "Seen") -> "Seen":
        rows = np.concatenate([self.rows, other.rows])
        rows = rows[np.argsort(rows["role"], kind="stable")[::-1]]
        _, highest = np.unique(rows["file"], return_index=True)
        return Seen(rows[highest])

    def without_labels(self) -> "Seen":
        """This record as it counts for a model that learns labels, where this model learnt from pixels alone."""
        rows = self.rows[self.rows["role"] >= Role.COPY]
        rows["role"] = Role.PRETRAINED
        return Seen(rows)

    def roles_of_files(self, paths: Iterable[Path]) -> dict[Path, Role]:
        """The role of each file, by its bytes alone."""
        paths = list(dict.fromkeys(paths))
        if not self:
            return dict.fromkeys(paths, Role.NEW)
        hashes = np.fromiter(prefetch(file_hash, paths), np.uint64)
        rows = self.rows[np.searchsorted(np.ascontiguousarray(self.rows["file"]), hashes) % len(self.rows)]
        roles = np.where(rows["file"] == hashes, rows["role"], Role.NEW)
        return dict(zip(paths, map(Role, roles.tolist()), strict=True))

    def with_copies(self, roles: Mapping[Path, Role], copies: Copies) -> dict[Path, Role]:
        """`roles`, in which a new file is recognised if it shows a known picture, or a near copy of a learnt one."""
        pictures = np.ascontiguousarray(self.rows["picture"])

        def recognise(marks: Marks) -> Role:
            alike = np.bitwise_count(pictures ^ np.uint64(marks.fingerprint)) <= _MAX_CHANGED_BITS
            alike |= pictures == np.uint64(marks.pixel_hash)
            return Role(min(self.rows["role"][alike].max(initial=Role.NEW), Role.COPY))

        new = [path for path, role in roles.items() if role == Role.NEW and path in copies.marks]
        found = {**roles, **{path: recognise(copies.marks[path]) for path in new if self}}
        learnt = {copies.groups[path] for path, role in found.items() if not role.is_unseen and path in copies.groups}
        return found | {path: Role.COPY for path in new if found[path].is_unseen and copies.groups[path] in learnt}
