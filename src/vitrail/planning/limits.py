"""Refusing a size that cannot work, before any time is spent on it."""

import math
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path

from vitrail.errors import VitrailError
from vitrail.planning.memory import activations, peak_memory
from vitrail.spec import Size, Spec, ViTSpec

MAX_TOKENS = 131_072  # that all attend to each other: 33 megapixels in patches of 16

_NEGLIGIBLE = 64 << 20  # bytes of activations for which the system is not even asked
_STEP = 32  # pixels between the sizes that are suggested


def check_fits(spec: Spec, size: Size, *, training: bool, batch: int, device: str) -> None:
    """Raise, naming a size that would do, if `batch` images of `size` pass the token limit or `device`'s memory."""
    backbone = spec.backbone

    def tokens(size: Size) -> int:
        return math.prod(-(-side // backbone.patch) for side in size) if isinstance(backbone, ViTSpec) else 0

    def needed(size: Size) -> int:
        return peak_memory(backbone, size, training=training, batch=batch)

    if batch * activations(backbone, size, training) < _NEGLIGIBLE and tokens(size) <= MAX_TOKENS:
        return
    room = memory_of(device)

    def too_large(size: Size) -> bool:
        return tokens(size) > MAX_TOKENS or needed(size) > room

    def scaled(steps: int) -> Size:
        return max(size[0] * steps * _STEP // max(size), 1), max(size[1] * steps * _STEP // max(size), 1)

    if not too_large(size):
        return
    if tokens(size) > MAX_TOKENS:
        cause = f"makes {tokens(size):,} tokens, and the limit is {MAX_TOKENS:,}"
    else:
        work = f"to train in batches of {batch}" if training else "of memory"
        cause = f"needs about {needed(size) / 1e9:,.1f} GB {work}, and {device} has {room / 1e9:.1f} GB free"
    steps = bisect_left(range(1, min(max(size) // _STEP, 1 << 20) + 1), True, key=lambda each: too_large(scaled(each)))
    fix = "--size {}x{} would fit".format(*scaled(steps)) if steps else "no size would fit, so choose a smaller model"
    raise VitrailError(f"a size of {size[0]}x{size[1]} {cause}: {fix}")


def memory_of(device: str) -> int:
    """The bytes that this process can fill on `device`, counting what it holds already."""
    if device.startswith("cuda"):
        from torch import cuda  # whoever chose a GPU has imported it

        return cuda.mem_get_info(device)[0] + cuda.memory_reserved(device)
    import psutil

    return min([psutil.virtual_memory().available + psutil.Process().memory_info().rss, *cgroup_limits()])


def cgroup_limits(membership: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")) -> list[int]:
    """The memory limits of this process's control groups and those above them, as in a container or a Slurm job."""
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1, version 2
        for folder in (Path(group), *Path(group).parents):
            with suppress(OSError, ValueError):  # not a memory controller, or "max"
                limits.append(int((root / controllers / folder.relative_to("/") / name).read_text()))
    return limits
