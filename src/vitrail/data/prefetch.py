"""Work done ahead on threads. Pillow and NumPy release the interpreter's lock while they decode and resize."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from vitrail.errors import UnreadableImage
from vitrail.threads import cores

T = TypeVar("T")
R = TypeVar("R")

_AHEAD_PER_WORKER = 4


def prefetch(function: Callable[[T], R], items: Iterable[T], workers: int | None = None) -> Generator[R, None, None]:
    """`map`, in order, a few items ahead of its reader. An error is raised at its item's place."""
    workers = workers or cores()
    pool = ThreadPoolExecutor(workers, thread_name_prefix="vitrail-prefetch")
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= workers * _AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def prefetch_images(read: Callable[[T], R], images: Iterable[T]) -> Generator[R | UnreadableImage, None, None]:
    """As `prefetch`, but an image that cannot be read yields its error, and the others go on."""

    def attempt(image: T) -> R | UnreadableImage:
        try:
            return read(image)
        except UnreadableImage as error:
            return error.with_traceback(None)  # the traceback would keep the pixels in memory

    return prefetch(attempt, images)
