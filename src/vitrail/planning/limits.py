"""Refusing a size that cannot work, before any time is spent on it."""

import math
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from vitrail.errors import VitrailError
from vitrail.planning.memory import activations, peak_memory
from vitrail.spec import BackboneSpec, Size, Spec
from vitrail.threads import cgroup_folders

MAX_TOKENS = 131_072  # for global attention: 33 megapixels in patches of 16

_NEGLIGIBLE = 64 << 20  # with fewer bytes of activations, the free memory is not looked up
_STEP = 32  # the long side of a suggested size is a multiple of this
_MAX_STEPS = 4096
_USABLE_SHARE = 0.7  # a suggested size may fill this share of the memory, because the estimate leaves out the runtime


def check_fits(spec: Spec, size: Size, *, training: bool, batch: int, device: str) -> None:
    """Raise, naming a size that would do, if `batch` images of `size` pass the token limit or `device`'s memory."""
    backbone = spec.backbone
    if batch * activations(backbone, size, training) < _NEGLIGIBLE and _tokens(backbone, size) <= MAX_TOKENS:
        return
    purpose = ("to train" if training else "to predict") + (f" in batches of {batch}" if batch > 1 else "")
    needed = partial(peak_memory, backbone, training=training, batch=batch, bf16=device.startswith("cuda"))
    _check(backbone, size, needed, purpose, device)


def check_explainable(spec: Spec, size: Size, device: str) -> None:
    """As `check_fits`, for a backward pass that computes no gradients of the weights."""

    def needed(size: Size) -> int:
        return peak_memory(spec.backbone, size) + activations(spec.backbone, size, training=True)

    _check(spec.backbone, size, needed, "to explain", device)


def _check(backbone: BackboneSpec, size: Size, needed: Callable[[Size], int], purpose: str, device: str) -> None:
    """Raise if `size` has too many tokens or its `needed` bytes do not fit, and suggest the largest size that does."""
    room = memory_of(device)
    if (tokens := _tokens(backbone, size)) > MAX_TOKENS:
        cause = f"makes {tokens:,} tokens, and the limit is {MAX_TOKENS:,}"
    elif needed(size) > room:
        cause = f"needs about {needed(size) / 1e9:,.1f} GB {purpose}, and {device} has room for {room / 1e9:.1f} GB"
    else:
        return

    def scaled(steps: int) -> Size:
        return max(size[0] * steps * _STEP // max(size), 1), max(size[1] * steps * _STEP // max(size), 1)

    def too_large(steps: int) -> bool:
        return _tokens(backbone, scaled(steps)) > MAX_TOKENS or needed(scaled(steps)) > _USABLE_SHARE * room

    steps = bisect_left(range(1, min(max(size) // _STEP, _MAX_STEPS) + 1), True, key=too_large)
    fix = "--size {}x{} would fit".format(*scaled(steps)) if steps else "no size would fit, so choose a smaller model"
    raise VitrailError(f"a size of {size[0]}x{size[1]} {cause}: {fix}")


def _tokens(backbone: BackboneSpec, size: Size) -> int:
    """The patches that all attend to each other."""
    return math.prod(backbone.grid_at(size)) if backbone.global_attention else 0


def memory_of(device: str) -> int:
    """The bytes that this process can fill on `device`, counting what it holds already."""
    if device.startswith("cuda"):
        from torch import cuda  # already imported wherever a GPU is in use

        return cuda.mem_get_info(device)[0] + cuda.memory_reserved(device)
    import psutil

    return min([psutil.virtual_memory().available + psutil.Process().memory_info().rss, *cgroup_limits()])


def cgroup_limits() -> list[int]:
    """The memory limits of this process's control groups and those above them, as in a container or a Slurm job."""
    limits = []
    for folder in cgroup_folders("memory"):
        for name in ("memory.limit_in_bytes", "memory.max"):  # version 1, version 2
            with suppress(OSError, ValueError):  # no such file, or a limit of "max"
                limits.append(int((folder / name).read_text()))
    return limits
