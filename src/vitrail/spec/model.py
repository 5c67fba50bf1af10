"""A whole model: backbone, head, preprocessing and labels."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from vitrail.spec.backbones import BackboneSpec, ViTSpec
from vitrail.spec.dense import DetectorSpec, DETRSpec, SegmenterSpec
from vitrail.spec.preprocess import Preprocess
from vitrail.spec.pretraining import CLIPSpec, MAESpec

Task = Literal["classify", "embed", "segment", "detect", "reconstruct", "match"]


@dataclass(frozen=True, kw_only=True)
class ClassifierSpec:
    """A linear layer on the pooled vector."""

    task: ClassVar[Literal["classify"]] = "classify"
    multi_label: bool = False  # a sigmoid for each label, in place of one softmax


HeadSpec = ClassifierSpec | SegmenterSpec | DetectorSpec | DETRSpec | MAESpec | CLIPSpec


@dataclass(frozen=True, kw_only=True)
class Spec:
    """All that is needed, beside the tensors, to answer for a picture."""

    backbone: BackboneSpec
    head: HeadSpec | None = None  # None: a bare encoder, which only embeds
    preprocess: Preprocess = field(default_factory=Preprocess)
    labels: tuple[str, ...] = ()
    int8: bool = False  # the linear layers carry activation ranges, so a CPU can run them on integers
    fp8: bool = False  # a GPU that has 8-bit floats may use them in the linear layers

    @property
    def task(self) -> Task:
        return self.head.task if self.head else "embed"

    @property
    def approximate(self) -> bool:
        """Whether the model rounds or picks tokens, so that two correct engines can differ visibly."""
        return self.int8 or (isinstance(self.backbone, ViTSpec) and bool(self.backbone.keep))
