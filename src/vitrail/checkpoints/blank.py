"""Build a module without initialising its weights, for when they are about to be loaded.

The meta device would do the same, but its first `normal_` imports torch's compiler, which takes seconds.
"""

from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from vitrail.nn.build import build
from vitrail.spec import Spec


class _SkipRandomInit(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "").endswith(("normal_", "uniform_")):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def build_blank(spec: Spec) -> nn.Module:
    with torch.random.fork_rng(devices=[]), torch.device("cpu"), _SkipRandomInit():
        return build(spec).float()
