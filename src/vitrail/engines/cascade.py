"""The engine of a model with a shortcut: one engine for each pass, so that each keeps its fixed shapes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice, tee

import numpy as np

from vitrail.engines.base import Engine, Outputs


class CascadeEngine(Engine):
    """Both passes take `chunk` images at a time: enough to keep the device full while it changes between them."""

    def __init__(self, quick: Engine, full: Callable[[], Engine], margin: float, chunk: int) -> None:
        self.quick = quick
        self.full = cache(full)
        self.margin = margin
        self.chunk = chunk

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        pixels = iter(pixels)
        while True:
            drawn, kept = tee(islice(pixels, self.chunk))  # decoding goes on while the quick pass runs
            answers = list(zip(self.quick.run(drawn), kept, strict=True))
            if not answers:
                return
            unsure = [array for (_, margin), array in answers if margin < self.margin]
            again = iter(list(self.full().run(unsure)) if unsure else [])
            yield from (next(again) if margin < self.margin else (logits,) for (logits, margin), _ in answers)
