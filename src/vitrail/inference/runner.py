"""A checkpoint on a device."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from pathlib import Path

import numpy as np

from vitrail.checkpoints import Checkpoint
from vitrail.data.decode import ImageLike, image_size
from vitrail.data.frame import Frame
from vitrail.engines.base import Answer, Engine
from vitrail.engines.cascade import CascadeEngine, DecodingCascadeEngine
from vitrail.engines.choose import choose_engine
from vitrail.engines.devices import check_precision, choose_device
from vitrail.errors import UnreadableImage, UsageError, VitrailError
from vitrail.planning import check_fits
from vitrail.ranks import Ranks
from vitrail.registry import task_of
from vitrail.results.base import Result
from vitrail.threads import cores

_LARGEST_CHUNK = 2048  # images that take a quick pass in a row


@dataclass(frozen=True)
class Request:
    """The options of a prediction. A task lists those that it uses in `accepts`."""

    labels: tuple[str, ...] | None = None
    threshold: float | None = None


class Runner:
    """Makes an engine for each method of the module when it is first needed, and passes images to the task."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        device: str = "auto",
        precision: str = "auto",
        ranks: Ranks = Ranks(),
        make_engine: Callable[[Checkpoint, str, str, str], Engine] = choose_engine,
    ) -> None:
        self.checkpoint = checkpoint
        self.spec = checkpoint.spec
        self.task = task_of(checkpoint.spec)
        self.device = choose_device(device)
        self.precision = check_precision(precision)
        self.ranks = ranks
        self._make_engine = make_engine
        self._engines: dict[str, Engine] = {}

    def engine(self, method: str = "forward") -> Engine:
        if method not in self._engines:
            self._engines[method] = self._new_engine(method)
        return self._engines[method]

    def answer(self, images: Iterable[ImageLike], method: str = "forward") -> Iterator[Answer | UnreadableImage]:
        preprocess = self.spec.preprocess
        engine = self.engine(method)
        if preprocess.fixed_size:
            return engine.answer(images, preprocess)
        ahead, checked = tee(map(self._check_size, images))
        answers = engine.answer((image for image in ahead if not isinstance(image, UnreadableImage)), preprocess)
        return (image if isinstance(image, UnreadableImage) else next(answers) for image in checked)

    def predict(self, images: Iterable[ImageLike], request: Request = Request()) -> Iterator[Result | UnreadableImage]:
        for name, value in vars(request).items():
            if value is not None and name not in self.task.accepts:
                raise UsageError(f"{self.task.noun} takes no --{name}: leave it out")
        return self.ranks.share(partial(self.task.predict, self, request=request), images)

    def embed(self, images: Iterable[ImageLike]) -> Iterator[np.ndarray | UnreadableImage]:
        for answer in self.ranks.share(partial(self.answer, method="embed"), images):
            yield answer.outputs[0] if isinstance(answer, Answer) else answer

    def __getstate__(self) -> dict[str, object]:
        """Engines cannot be pickled. The copy makes its own."""
        return vars(self) | {"_engines": {}}

    def _check_size(self, image: ImageLike) -> ImageLike | UnreadableImage:
        """`image`, or an error if its own size is more than the model can take here."""
        try:
            size = Frame.of(image_size(image), self.spec.preprocess).size
            check_fits(self.spec, size, training=False, batch=1, device=self.device)
        except UnreadableImage as error:
            return error.with_traceback(None)
        except VitrailError as error:
            return UnreadableImage(f"{image if isinstance(image, Path) else 'the image'} is too large: {error}")
        return image

    def _new_engine(self, method: str) -> Engine:
        if size := self.spec.preprocess.fixed_size:
            check_fits(self.spec, size, training=False, batch=1, device=self.device)
        passes = self.spec.quick_passes
        if method == "forward" and passes:
            return self._cascade(list(passes))
        checkpoint = self.checkpoint
        if method in passes:
            preprocess = passes[method].preprocess(self.spec.preprocess)
            checkpoint = replace(checkpoint, spec=replace(self.spec, preprocess=preprocess))
        return self._make_engine(checkpoint, method, self.device, self.precision)

    def _cascade(self, methods: list[str]) -> Engine:
        """These quick passes, and then the full one. A later pass is prepared when an image first needs it."""
        if not methods:
            return self.engine("full")
        first, *later = methods
        shortcut = self.spec.quick_passes[first]
        chunk = min(128 * cores(), _LARGEST_CHUNK) if self.device == "cpu" else _LARGEST_CHUNK
        kind = DecodingCascadeEngine if shortcut.resize == "decoded" else CascadeEngine
        return kind(self.engine(first), partial(self._cascade, later), shortcut, chunk)
