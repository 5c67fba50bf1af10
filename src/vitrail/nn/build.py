"""From a model's description to its module, with random weights."""

from torch import nn

from vitrail.nn.cascade import Cascade, Shortcut
from vitrail.nn.int8 import Int8
from vitrail.registry import task_of
from vitrail.spec import Spec


def build(spec: Spec) -> nn.Module:
    """A plain classifier or a bare encoder is a `Backbone`. Any other model holds one."""
    module = task_of(spec).module(spec)
    if spec.shortcut:
        shortcuts = [Shortcut(each, len(spec.labels), spec.multi_label) for each in spec.quick_passes.values()]
        module = Cascade(module, *shortcuts)
    for name in spec.int8:
        module.set_submodule(name, Int8(module.get_submodule(name)))
    return module
