"""A whole model: backbone, head, preprocessing and labels."""

from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from vitrail.spec.backbones import BackboneSpec
from vitrail.spec.preprocess import Preprocess, Size


class HeadSpec(Protocol):
    """A frozen dataclass that describes a head. Its task lists it in `heads`."""

    @property
    def task(self) -> str:
        """The name of that task."""


@dataclass(frozen=True, kw_only=True)
class ClassifierSpec:
    """A linear layer on the pooled vector."""

    task: ClassVar[str] = "classify"
    multi_label: bool = False  # a sigmoid for each label, in place of one softmax


@dataclass(frozen=True, kw_only=True)
class ShortcutSpec:
    """The quick pass of a classifier: a cheaper copy of it that answers first. "Shortcut" is its stored name."""

    backbone: BackboneSpec
    crop: float = 1.0  # the share of each side that it looks at, around the centre
    size: Size  # to which that part is resized
    margin: float = 0.0  # the full pass follows when the top two probabilities are closer than this


@dataclass(frozen=True, kw_only=True)
class Spec:
    """All that is needed, beside the tensors, to answer for a picture."""

    backbone: BackboneSpec
    head: HeadSpec | None = None  # None: a bare encoder, which only embeds
    preprocess: Preprocess = field(default_factory=Preprocess)
    labels: tuple[str, ...] = ()
    int8: tuple[str, ...] = ()  # the layers that compute on integers
    shortcut: ShortcutSpec | None = None  # the quick pass
    fp8: bool = False  # a GPU that has 8-bit floats may use them in the linear layers

    @property
    def task(self) -> str:
        return self.head.task if self.head else "embed"

    @property
    def multi_label(self) -> bool:
        """Whether each label has its own sigmoid. A single output always has: its softmax would be 1."""
        return isinstance(self.head, ClassifierSpec) and (self.head.multi_label or len(self.labels) == 1)

    @property
    def approximate(self) -> bool:
        """Whether the model is quantised or skips work, so that two correct engines can differ visibly."""
        return bool(self.int8 or self.fp8 or self.shortcut or self.backbone.approximation)
