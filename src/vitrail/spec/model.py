"""A whole model: backbone, head, preprocessing and labels."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Protocol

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
class KernelHeadSpec:
    """A quick pass's own head, which compares an image's vector with those of stored examples."""

    depth: int  # how many of the backbone's blocks run before it
    examples: int


@dataclass(frozen=True, kw_only=True)
class ShortcutSpec:
    """A quick pass of a classifier: a cheaper copy of it that answers first. "Shortcut" is its stored name."""

    backbone: BackboneSpec
    crop: float = 1.0  # the share of each side that it looks at, around the centre
    size: Size  # to which that part is resized
    # The module resizes the full pass's input: "bicubic" without antialiasing, the others with it.
    # With "decoded", an engine skips that step, and decodes each file straight to `size`.
    resize: Literal["bicubic", "antialiased", "decoded"] = "bicubic"
    head: KernelHeadSpec | None = None  # None: all the blocks and the backbone's own head
    margin: float = 0.0  # the next pass follows when the top two probabilities are closer than this
    medium: "ShortcutSpec | None" = None  # a second quick pass, between this one and the full one

    def preprocess(self, full: Preprocess) -> Preprocess:
        """How an engine prepares an image for this pass, if the full pass prepares it by `full`."""
        if self.resize != "decoded":
            return full
        fraction = full.crop_fraction * self.crop
        return replace(full, size=self.size, crop_fraction=fraction, filter="bicubic", coarse_decoding=True)

    def as_exported(self) -> "ShortcutSpec":
        """An export has one input, of the full size, which each pass resizes for itself."""
        resize = "antialiased" if self.resize == "decoded" else self.resize
        return replace(self, resize=resize, medium=self.medium and self.medium.as_exported())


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
    def quick_passes(self) -> dict[str, ShortcutSpec]:
        """The passes before the full one, in order, by the name of the module's method that runs each."""
        passes = {"quick": self.shortcut, "medium": self.shortcut and self.shortcut.medium}
        return {method: shortcut for method, shortcut in passes.items() if shortcut}

    @property
    def approximate(self) -> bool:
        """Whether the model is quantised or skips work, so that two correct engines can differ visibly."""
        return bool(self.int8 or self.fp8 or self.shortcut or self.backbone.approximation)
