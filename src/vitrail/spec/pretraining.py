"""What MAE and CLIP add to an image encoder."""

from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True, kw_only=True)
class MAESpec:
    task: ClassVar[Literal["reconstruct"]] = "reconstruct"


@dataclass(frozen=True, kw_only=True)
class CLIPSpec:
    task: ClassVar[Literal["match"]] = "match"
