"""How many threads to run, and how they wait. Nothing here imports NumPy or torch."""

import ctypes
import math
import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from itertools import groupby
from pathlib import Path

_SECONDS_BETWEEN_CHECKS = 0.2
_BUSY_SHARE = 0.15  # the cores are busy when this process's threads wait for one this share of the time
_OMP_PAUSE_SOFT = 1


def cores() -> int:
    """How many cores this process may use, by its affinity and its CPU quota."""
    return quota() or _affinity()


def quota() -> int | None:
    """The CPU quota of a container or a batch job, in cores. None unless it is less than the affinity allows."""
    limits = []
    for folder in cgroup_folders("cpu"):
        with suppress(OSError, ValueError):  # no such file, or a quota of "max"
            if (folder / "cpu.max").exists():  # version 2
                time, period = (folder / "cpu.max").read_text().split()
            else:
                time, period = ((folder / f"cpu.cfs_{name}_us").read_text() for name in ("quota", "period"))
            if int(time) > 0:
                limits.append(math.ceil(int(time) / int(period)))
    return min((limit for limit in limits if limit < _affinity()), default=None)


@cache
def cgroup_folders(controller: str, process: Path = Path("/proc/self")) -> list[Path]:
    """The folders of this process's control groups for `controller`, and of all the groups above them."""
    if not (process / "cgroup").exists():
        return []
    groups = {}
    for line in os.fsdecode((process / "cgroup").read_bytes()).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:
            groups["cgroup2"] = Path(path)
        elif controller in controllers.split(","):
            groups["cgroup"] = Path(path)
    folders = []
    for line in os.fsdecode((process / "mountinfo").read_bytes()).split("\n")[:-1]:
        _, _, _, root, mount_point, *_, kind, _, options = line.split(" ")
        if kind in groups and (kind == "cgroup2" or controller in options.split(",")):
            # A container sees only the part of the hierarchy from `root` down.
            group = groups[kind].relative_to(root) if groups[kind].is_relative_to(root) else Path()
            folders += [mount_point / part for part in (group, *group.parents)]
    return folders


def set_up_process() -> None:
    """For a program of our own, before it imports NumPy or torch. The user's own settings are kept."""
    if limit := quota():
        os.environ.setdefault("OMP_NUM_THREADS", str(limit))
    os.environ.setdefault("KMP_BLOCKTIME", "1")  # on Windows and macOS, OpenMP otherwise spins for 200 ms


@contextmanager
def within_quota() -> Iterator[None]:
    """In this block, and on this thread alone, torch runs no more threads than the CPU quota has cores."""
    limit = quota()
    openmp = _openmp()
    if not (limit and openmp) or (before := sys.modules["torch"].get_num_threads()) <= limit:
        yield
        return
    set_mkl_threads = getattr(openmp, "MKL_Set_Num_Threads_Local", lambda _: 0)  # there is no MKL on Arm
    mkl_before = set_mkl_threads(limit)
    openmp.omp_set_num_threads(limit)
    try:
        yield
    finally:
        set_mkl_threads(mkl_before)
        openmp.omp_set_num_threads(before)


@contextmanager
def sharing_cores() -> Iterator[None]:
    """In this block, torch's threads sleep instead of spinning whenever other programs compete for the cores.

    A thread that finishes its part of an operation spins for milliseconds until the others have finished theirs. That
    is fastest on an idle machine. On a busy one it uses up the thread's time slice, and work slows a hundredfold.
    """
    done = threading.Event()
    watcher = threading.Thread(target=_stop_spinning_while_busy, args=(done,), name="vitrail-watch", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()


def _stop_spinning_while_busy(done: threading.Event) -> None:
    """GNU OpenMP reads its wait policy only once, but it hardly spins while it has more threads than there are cores.

    So a spare thread starts a team that is that large. The team sleeps, and it ends when the spare thread does.
    """
    for busy, checks in groupby(_busy_checks(done)):
        if busy and (openmp := _openmp()):
            with ThreadPoolExecutor(1) as spare:
                do_nothing = ctypes.CDLL(None).getpid
                spare.submit(openmp.GOMP_parallel, do_nothing, None, _affinity() + 1, 0)
                deque(checks, maxlen=0)  # returns at the first check that finds the cores free


def _busy_checks(done: threading.Event) -> Iterator[bool]:
    """At intervals until `done`, whether torch is loaded and this process has had to wait for cores."""
    before = None
    while not done.wait(_SECONDS_BETWEEN_CHECKS) and threading.main_thread().is_alive():
        now = _seconds_waited()
        if before is not None:
            waited = sum(seconds - before.get(thread, 0) for thread, seconds in now.items())
            yield waited > _BUSY_SHARE * _SECONDS_BETWEEN_CHECKS and _openmp() is not None
        before = now


def _seconds_waited() -> dict[Path, float]:
    """How long each thread of this process has been ready to run but without a core. Only Linux says."""
    seconds = {}
    with suppress(OSError):  # a thread has just ended
        for path in Path("/proc/self/task").glob("*/schedstat"):
            seconds[path] = int(path.read_text().split()[1]) / 1e9
    return seconds


def _affinity() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _openmp() -> ctypes.CDLL | None:
    """The functions of torch's OpenMP and MKL, if torch has been imported on Linux."""
    path = getattr(sys.modules.get("torch._C"), "__file__", None)
    if not path or sys.platform != "linux":
        return None
    library = ctypes.CDLL(path)
    return library if hasattr(library, "GOMP_parallel") else None


def _end_team_before_fork() -> None:
    """Threads do not survive a fork, and the child would wait for them for ever. OpenMP starts new ones on demand."""
    openmp = _openmp()
    if openmp and hasattr(openmp, "omp_pause_resource_all"):
        openmp.omp_pause_resource_all(_OMP_PAUSE_SOFT)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_end_team_before_fork)
