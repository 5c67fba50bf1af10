"""The clock of a run. Every phase of a timed run asks it how much time is left."""

import math
import time
from collections import deque
from statistics import fmean

_CPU_SECONDS_TO_FINISH = 2.0  # for writing the model, the pictures and the card, and for exiting
_TOLERATED_OVERRUN = 0.04  # of the whole time
_PROBE_CPU_SECONDS = 0.03  # several of the scheduler's time slices, so that other programs' turns count too
_SECONDS_BETWEEN_PROBES = 3.0
_CHANGE_OF_LOAD = (
    1.6  # a probe that differs by this factor from the last few replaces them, instead of joining their mean
)


class Clock:
    def __init__(self, started: float, minutes: float | None) -> None:
        self.started = started  # by `time.time`
        self.is_timed = minutes is not None
        self._seconds = math.inf if minutes is None else 60 * minutes
        self._deadline = started + self._seconds
        self._core_shares: deque[float] = deque(maxlen=3)
        self._last_probe = -math.inf

    def elapsed(self) -> float:
        return time.time() - self.started

    def left(self) -> float:
        """The seconds until the model must be ready to write. It is infinite in a run without a time limit."""
        time_to_finish = _CPU_SECONDS_TO_FINISH * self.slowdown()
        return self._deadline - time_to_finish - time.time()

    def left_at_most(self) -> float:
        """`left`, with the overrun that is allowed for finishing work that has begun."""
        return self.left() + _TOLERATED_OVERRUN * self._seconds

    def set_left(self, seconds: float) -> None:
        self._deadline += seconds - self.left()

    def slowdown(self) -> float:
        """How many seconds one second of CPU time has lately taken. Other programs raise it above 1."""
        if not self.is_timed:
            return 1.0
        if time.time() - self._last_probe > _SECONDS_BETWEEN_PROBES:
            share = _share_of_a_core()
            if self._core_shares and not 1 / _CHANGE_OF_LOAD < share / fmean(self._core_shares) < _CHANGE_OF_LOAD:
                self._core_shares.clear()
            self._core_shares.append(share)
            self._last_probe = time.time()
        return 1 / fmean(self._core_shares)


def _share_of_a_core() -> float:
    """The part of the wall time for which a busy thread gets to run."""
    wall = time.perf_counter()
    cpu = time.thread_time()
    while time.thread_time() - cpu < _PROBE_CPU_SECONDS:
        pass
    return min((time.thread_time() - cpu) / (time.perf_counter() - wall), 1.0)
