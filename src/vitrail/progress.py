"""Progress of long jobs, on standard error. It follows the `vitrail` logger: shown when that is at INFO."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 15
_SECONDS_BEFORE_BAR = 1


@contextmanager
def meter(description: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the fraction done. A terminal gets a bar, a log gets a line now and then."""
    start = last_line = time.monotonic()
    terminal = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
    drawn = False

    def report(done: float) -> None:
        nonlocal last_line, drawn
        now = time.monotonic()
        if done <= 0 or now - last_line < (_SECONDS_BEFORE_BAR if terminal else _SECONDS_BETWEEN_LINES):
            return
        last_line = now
        done = min(done, 1.0)
        minutes, seconds = divmod(round((now - start) * (1 - done) / done), 60)
        status = f"{done:.0%}, {minutes}:{seconds:02} left"
        if terminal:
            drawn = True
            print(f"\x1b[K{description} {'━' * round(24 * done):·<24} {status}", end="\r", file=sys.stderr, flush=True)
        else:
            log.info("%s: %s", description, status)

    try:
        yield report
    finally:
        if drawn:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield `items`, showing how many of `total` are done."""
    with meter(description) as report:
        for count, item in enumerate(items, 1):
            yield item
            report(count / total)
