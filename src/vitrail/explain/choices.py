"""The user's options, checked against the model."""

import math
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral

from vitrail.data.frame import Frame
from vitrail.data.labels import match_labels, some
from vitrail.errors import UsageError
from vitrail.planning.layers import layers
from vitrail.spec import BackboneSpec, Spec

DEFAULT = "libra"
_OPTIONS = {DEFAULT: (), "gradcam": (), "rollout": ("point",), "attention": ("layer", "head", "point")}


@dataclass(frozen=True)
class Query:
    """Which attention to show. Layers and heads count from 0, and `point` is (x, y) on the upright original."""

    layer: int | None = None
    head: int | None = None
    point: tuple[float, float] | None = None

    def check(self, methods: list[str], spec: BackboneSpec) -> None:
        for name, value in vars(self).items():
            if value is not None and not any(name in _OPTIONS[method] for method in methods):
                suitable = " or ".join(method for method, options in _OPTIONS.items() if name in options)
                raise UsageError(f"{methods[0]} takes no --{name}: that is for --method {suitable}")
        heads = _heads_by_layer(spec)
        if self.layer is not None and self.layer not in range(-len(heads), len(heads)):
            raise UsageError(f"there is no layer {self.layer}: choose from 0 to {len(heads) - 1}, or -1 for the last")
        if self.head is not None and self.head not in range(count := heads[self.layer_or_last]):
            raise UsageError(f"there is no head {self.head} in that layer: choose from 0 to {count - 1}")

    @property
    def layer_or_last(self) -> int:
        return -1 if self.layer is None else self.layer

    def pixel(self, frame: Frame) -> tuple[int, int] | None:
        """The row and column of `point` in the model's input."""
        if self.point is None:
            return None
        x, y = self.point
        height, width = frame.original
        if not (0 <= x < width and 0 <= y < height):
            raise UsageError(f"the point {x:g},{y:g} is outside the image, which is {width} wide and {height} high")
        left, top, right, bottom = frame.boxes_to_input([int(x), int(y), int(x) + 1, int(y) + 1])
        row = math.floor((top + bottom) / 2)
        column = math.floor((left + right) / 2)
        if not (0 <= row < frame.size[0] and 0 <= column < frame.size[1]):
            raise UsageError(f"the model's crop cuts off the point {x:g},{y:g}: move it inwards, or use --size native")
        return row, column


def methods_of(spec: Spec) -> list[str]:
    """The methods that apply to a model, the default first."""
    if spec.task != "classify":
        raise UsageError(f"only a classifier can be explained, and this model is made to {spec.task}")
    return list(_OPTIONS) if _heads_by_layer(spec.backbone) else [DEFAULT, "gradcam"]


def check_method(method: str, spec: Spec) -> str:
    """The usual spelling of `method`, if it applies to the model."""
    methods = methods_of(spec)
    name = method.lower().replace("-", "").replace("_", "")
    if name in methods:
        return name
    cause = f"there is no method {method!r}"
    if name in _OPTIONS:
        cause = f"a {spec.backbone.family} has no attention, so {name} does not apply"
    raise UsageError(f"{cause}: choose from {', '.join(methods)}")


def class_index(target: str | int, labels: tuple[str, ...]) -> int:
    """A string is a label, or one of its synonyms, before it is an index."""
    if isinstance(target, Integral):
        if not 0 <= int(target) < len(labels):
            raise UsageError(f"there is no class {target}: choose from 0 to {len(labels) - 1}")
        return int(target)
    name = str(target)
    (index,) = match_labels([name], labels)
    if index is not None:
        return index
    near = [label for label in labels if name.casefold() in label.casefold()] or get_close_matches(name, labels)
    listed = some(f"{index} ({label})" for index, label in enumerate(labels) if label in near or not near)
    raise UsageError(f"{name!r} does not name one class: give a label or an index, such as {listed}")


def _heads_by_layer(spec: BackboneSpec) -> list[int]:
    return [layer.heads for layer in layers(spec, (224, 224)) if layer.heads]  # the same at any size
