"""The heads that segment and detect."""

from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True, kw_only=True)
class SegmenterSpec:
    task: ClassVar[Literal["segment"]] = "segment"


@dataclass(frozen=True, kw_only=True)
class DetectorSpec:
    task: ClassVar[Literal["detect"]] = "detect"


@dataclass(frozen=True, kw_only=True)
class DETRSpec:
    task: ClassVar[Literal["detect"]] = "detect"
