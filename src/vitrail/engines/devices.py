"""Which device and precision to use. Deciding for a CPU does not import torch."""

import ctypes
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from vitrail.errors import UsageError

PRECISIONS = ("auto", "fp32", "bf16")


def choose_device(device: str = "auto") -> str:
    """One of "cpu", "cuda:N" or "mps". Under torchrun each process takes the GPU of its local rank."""
    device = str(device).lower()
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return "cpu"
    import torch

    usable = _gpus()
    if usable and device in ("auto", "cuda"):
        return usable[int(os.environ.get("LOCAL_RANK", 0)) % len(usable)]
    usable += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    if device not in ("auto", *usable):
        raise UsageError(f"there is no device {device!r} here: choose from {', '.join(usable)}")
    return usable[0] if device == "auto" else device


def check_precision(precision: str) -> str:
    if precision not in PRECISIONS:
        raise UsageError(f"there is no precision {precision!r}: choose from {', '.join(PRECISIONS)}")
    return precision


@contextmanager
def autocast(device: str, precision: str) -> Iterator[None]:
    """In this block PyTorch computes at `precision`. "auto" is bf16 where the hardware has it."""
    import torch

    from vitrail.engines.convolutions import NarrowMapsInFP32

    kind = torch.device(device).type
    if check_precision(precision) != "auto":
        in_bf16 = precision == "bf16"
    elif kind == "cuda":
        in_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        in_bf16 = kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
    learns_on_cpu = kind == "cpu" and torch.is_grad_enabled()
    convolutions = NarrowMapsInFP32() if in_bf16 and learns_on_cpu else nullcontext()
    with torch.autocast(kind, torch.bfloat16, enabled=in_bf16), convolutions:
        yield


def _gpus() -> list[str]:
    """The GPUs that this build of PyTorch can use. `device_count` also counts cards that are too old for it."""
    from torch import cuda

    if not cuda.is_available():
        return []
    built_for = [divmod(int(number), 10) for number in re.findall(r"sm_(\d+)", " ".join(cuda.get_arch_list()))]
    oldest = min(built_for, default=(0, 0))
    return [f"cuda:{index}" for index in range(cuda.device_count()) if cuda.get_device_capability(index) >= oldest]


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
