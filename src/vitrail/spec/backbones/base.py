"""What the rest of vitrail may ask of a backbone without building it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from vitrail.spec.backbones.cost import Layer, downsampled
from vitrail.spec.preprocess import Size


class Stage(NamedTuple):
    """Consecutive blocks whose outputs have one resolution."""

    stride: int  # pixels between neighbouring tokens
    width: int
    depth: int  # entries of the module's `blocks`, with the one that lowers the resolution


class Setting(NamedTuple):
    """A setting that trades accuracy for speed. `optimize` searches its `values`, starting from two of them."""

    values: tuple[float, ...]
    strong: float  # the start for an input of full size
    mild: float  # the start for a smaller input


@dataclass(frozen=True, kw_only=True)
class BackboneSpec(ABC):
    """A subclass adds its fields and `stages`. Everything else has a default."""

    channels: int = 3  # of the input

    fine_tuning_rate: ClassVar[float] = 1e-4  # AdamW's peak learning rate at a batch of 16
    global_attention: ClassVar[bool] = False  # whether every token attends to all the others
    can_drop_patches: ClassVar[bool] = False  # whether the blocks can run on any subset of the patches
    any_size_graph: ClassVar[bool] = False  # whether one exported graph takes inputs of every size

    @property
    @abstractmethod
    def stages(self) -> tuple[Stage, ...]:
        """Finest first. The stem's output has the stride of the first."""

    @property
    def family(self) -> str:
        return type(self).__name__.removesuffix("Spec")

    @property
    def stride(self) -> int:
        """The side of a patch, in pixels."""
        return self.stages[0].stride

    @property
    def features(self) -> int:
        """The length of the pooled vector."""
        return self.stages[-1].width

    @property
    def pooled_depths(self) -> tuple[int, ...]:
        """After how many blocks the tokens are pooled. The vector has an equal part for each depth."""
        return (sum(stage.depth for stage in self.stages),)

    @property
    def prefix(self) -> int:
        """How many learned tokens stand before the patches."""
        return 0

    @property
    def class_tokens(self) -> int:
        """How many of the prefix tokens the pooling reads."""
        return 0

    @property
    def pools_patches(self) -> bool:
        """Whether the pooling reads the patches."""
        return True

    @property
    def cheaper_settings(self) -> tuple[Setting, ...]:
        """The arguments of `cheaper`."""
        return ()

    @property
    def approximation(self) -> str:
        """A phrase for what `cheaper` has approximated, or an empty string."""
        return ""

    def grid_at(self, size: Size) -> Size:
        """The rows and columns of patches in an input of `size`."""
        return downsampled(size, self.stride)

    def layers(self, size: Size) -> Iterable[Layer]:
        """The cost of each layer. If there are none, `vitrail.planning` measures the module, which imports torch."""
        return ()

    def dense_inputs(self, taps: int) -> list[tuple[int, int]]:
        """The stride and width of each map that the module's `dense_maps` returns."""
        return [(stage.stride, stage.width) for stage in self.stages]

    def useful_sides(self, smallest: int, largest: int, trained: int) -> list[int]:
        """The sides of square inputs that need no padding, in rising order, for weights `trained` at that side."""
        step = self.stages[-1].stride
        return [side for side in range(step, largest + 1, step) if side >= smallest] or [trained]

    def at_size(self, size: Size) -> Self:
        """The variant that suits inputs of `size` best. The module's `weights_for` gives any variant's weights."""
        return self

    def cheaper(self, *values: float) -> Self:
        """A faster variant, given a value for each of `cheaper_settings`."""
        return self

    def exact(self) -> Self:
        """The variant that undoes `cheaper`."""
        return self

    def for_classifier(self, *, teacher: bool, after_mae: bool) -> Self:
        """The variant to train on class labels, perhaps with a `teacher` or from a masked autoencoder's weights."""
        return self
