"""`load` and `Model`: the Python interface to every command."""

import logging
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vitrail.catalog import DEFAULT
from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.checkpoints.exports import find_export
from vitrail.data.dataset import Dataset
from vitrail.data.decode import ImageLike
from vitrail.data.from_memory import dataset_in_memory, label_names
from vitrail.errors import UnreadableImage, UsageError
from vitrail.inference.inputs import embed_each, is_one, make_request, predict_each, split_at_commas
from vitrail.inference.runner import Runner
from vitrail.inference.scale import with_read_as
from vitrail.ranks import Ranks
from vitrail.results.base import Result
from vitrail.spec import SizeLike, Spec

if TYPE_CHECKING:
    from torch import nn

    from vitrail.data.transform import Transform
    from vitrail.results.heatmap import Heatmap

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Images = ImageLike | Iterable[ImageLike]


def load(
    source: PathLike = DEFAULT,
    *,
    labels: Iterable[str | int] | None = None,
    size: SizeLike | None = None,
    read_as: str | None = None,
    precision: str = "auto",
    device: str = "auto",
    arch: str | None = None,
    pretrained: bool = True,
    distributed: bool = False,
) -> "Model":
    """Open a short name, a Hugging Face repository, a checkpoint file, a model folder or an export.

    With `labels`, the model gets a new head for those classes, which you then train through its `module`.
    `read_as` tells a segmenter or a detector whether a picture of another size is a larger "area" or a sharper "view".
    With `distributed`, the processes of a torchrun share out the images of each call, and each gets all the results.
    """
    if pretrained and (export := find_export(source)):
        from vitrail.engines.exported import open_export

        if str(device).lower() not in ("auto", "cpu"):
            raise UsageError(f"an export runs on the CPU: for {device}, use the model that it came from")
        checkpoint = open_export(export)
        device = "cpu"
    else:
        checkpoint = open_checkpoint(source, arch, pretrained)
    if labels is not None:
        from vitrail.training.new_head import with_new_head

        checkpoint = with_new_head(checkpoint, label_names(split_at_commas(labels)))
    spec = replace(checkpoint.spec, preprocess=checkpoint.spec.preprocess.at(size))
    spec = with_read_as(spec, read_as)
    return Model(Runner(replace(checkpoint, spec=spec), device, precision, Ranks.join() if distributed else Ranks()))


def train(
    data: PathLike | Iterable[ImageLike],
    output: PathLike,
    *,
    labels: Iterable[Any] | None = None,
    resume: bool = False,
    device: str = "auto",
    precision: str = "auto",
    **options: Any,
) -> "Model":
    """Learn from `data`, write the folder `output`, and return its model. `options` are those of `vitrail train`.

    `data` is a folder or an annotation file, or else images, for each of which `labels` has a label or a list of them.
    """
    started = time.time()
    from vitrail.training import run
    from vitrail.training.options import Options

    plain = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in options.items()}
    settings = Options(**plain)
    source: AbstractContextManager[Path | Dataset]
    if isinstance(data, str | os.PathLike):
        if labels is not None:
            raise UsageError(f"the labels of {data} are read from its folders or files: leave out `labels`")
        source = nullcontext(Path(data))
    elif labels is None or settings.task not in (None, "classify") or not isinstance(data, Iterable):
        raise UsageError("images in memory train a classifier: give a list of them, and `labels` with one for each")
    else:
        source = dataset_in_memory(data, labels)
    with source as given:
        run.train(given, Path(output), settings, resume, device, precision, started)
    return load(Path(output), device=device, precision=precision)


def compare(
    data: PathLike,
    output: PathLike = "comparison",
    *,
    models: Sequence[str] | None = None,
    device: str = "auto",
    precision: str = "auto",
    **options: Any,
) -> dict[str, Any]:
    """Train each of `models` with the same `options`. Returns a row for each as `models`, and a `verdict`."""
    from vitrail.training.compare import compare
    from vitrail.training.options import Options

    return compare(Path(data), Path(output), models, Options(**options), device, precision)


class Model:
    """A model ready to answer. It is not a torch module: that is `module`."""

    def __init__(self, runner: Runner) -> None:
        self.report: dict[str, Any] = {}  # what `optimize` measured, on the model that it returns
        self._runner = runner
        self._module: nn.Module | None = None
        self._module_digest: object = None

    @property
    def spec(self) -> Spec:
        return self._runner.spec

    @property
    def labels(self) -> list[str]:
        return list(self.spec.labels)

    @property
    def device(self) -> str:
        return self._runner.device

    @property
    def module(self) -> "nn.Module":
        """The PyTorch module, on the model's device. If you train it, every other method follows its new weights."""
        import torch

        from vitrail.engines.placement import place, weights_digest

        if self._module is None:
            with torch.inference_mode(False):  # or a first use under inference_mode would leave it untrainable
                self._module = place(self._runner.checkpoint.module(), self._runner.device)
            self._module_digest = weights_digest(self._module)
        return self._module

    @property
    def transform(self) -> "Transform":
        """A function from an image to the tensor (C, H, W) that `module` reads. It can go to DataLoader workers."""
        from vitrail.data.transform import Transform

        return Transform(self.spec.preprocess)

    @property
    def runner(self) -> Runner:
        """The engines for the weights as they are now."""
        if self._module is not None:
            from vitrail.engines.placement import weights_digest

            if (now := weights_digest(self._module)) != self._module_digest:
                changed = Checkpoint.from_module(self.spec, self._module, self._runner.checkpoint.extras)
                self._runner = self._runner_for(replace(changed, seen=self._runner.checkpoint.seen))
                self._module_digest = now
        return self._runner

    def predict(
        self,
        images: Images,
        *,
        labels: Sequence[str] | None = None,
        threshold: float | None = None,
        every: int | None = None,
    ) -> Any:
        """One image gives one result. A folder, a video or many give a list, with an error for each unreadable one.

        `every` takes every Nth frame of a video, and also the videos in a folder that holds images.
        """
        results = list(self.stream(images, labels=labels, threshold=threshold, every=every))
        if is_one(images):
            return _value_or_raise(results[0])
        for result in results:
            if isinstance(result, UnreadableImage):
                log.warning("%s", result)
        return results

    def stream(
        self,
        images: Images,
        *,
        labels: Sequence[str] | None = None,
        threshold: float | None = None,
        every: int | None = None,
    ) -> Iterator[Result | UnreadableImage]:
        """As `predict`, but each result is yielded when it is ready, so that memory stays flat."""
        for _, result in predict_each(self.runner, images, make_request(labels, threshold), every):
            yield result

    def embed(self, images: Images, *, every: int | None = None) -> np.ndarray:
        """One vector an image or frame, (N, D). An unreadable one raises, since a missing row would shift the rest."""
        vectors = [_value_or_raise(vector) for _, vector in embed_each(self.runner, images, every)]
        width = getattr(self.spec.head, "features", self.spec.backbone.features)
        return np.stack(vectors) if vectors else np.empty((0, width), np.float32)

    def embed_text(self, texts: str | Sequence[str]) -> np.ndarray:
        """CLIP's vector for each text, (N, D), in the space of the images' vectors."""
        return self.runner.task.embed_text(self.runner, [texts] if isinstance(texts, str) else texts)

    def evaluate(
        self, data: PathLike, *, all: bool = False, task: str | None = None, classes: str | None = None
    ) -> dict[str, Any]:
        """The task's figures on the images of `data` that the model has not learnt from, or on `all` of them."""
        from vitrail.data.read import read_dataset
        from vitrail.inference.evaluation import evaluate

        return evaluate(self.runner, read_dataset(Path(data), task, classes, model=self.spec), everything=all)

    def explain(self, image: ImageLike, **options: Any) -> "Heatmap":
        """Where in `image` the evidence for a class lies. The options are those of `vitrail.explain.explain`."""
        from vitrail.explain import explain

        return explain(self.runner, image, **options)

    def optimize(
        self,
        data: PathLike,
        output: PathLike | None = None,
        *,
        max_drop: float = 1.0,
        calibrate: PathLike | None = None,
        minutes: float | None = None,
        seed: int = 0,
        task: str | None = None,
        classes: str | None = None,
    ) -> "Model":
        """The fastest form of this model that loses at most `max_drop` points on `data`. It has a `report`."""
        started = time.time()
        from vitrail.optimize.run import OptimizeOptions, optimize

        folder = None if output is None else Path(output)
        calibrate = None if calibrate is None else Path(calibrate)
        options = OptimizeOptions(Path(data), task, classes, calibrate, max_drop, minutes, seed, started)
        checkpoint, report = optimize(self.runner, options, folder)
        model = Model(self._runner_for(open_checkpoint(folder) if folder else checkpoint))
        model.report = report
        return model

    def export(self, path: PathLike, format: str = "onnx") -> None:
        """Write the model as "onnx", "openvino" or "timm", after checking that the export answers as it does."""
        from vitrail.export import export

        export(self.runner.checkpoint, Path(path), format)

    def save(self, folder: PathLike) -> None:
        """Write a folder that `load` opens."""
        self.runner.checkpoint.save(Path(folder))

    def _runner_for(self, checkpoint: Checkpoint) -> Runner:
        return Runner(checkpoint, self._runner.device, self._runner.precision, self._runner.ranks)

    def __getstate__(self) -> dict[str, object]:
        """The runner has the module's present weights, so the copy needs no module of its own yet."""
        runner = self.runner
        return vars(self) | {"_runner": runner, "_module": None}

    def __repr__(self) -> str:
        return f"<vitrail.Model to {self.spec.task}, {len(self.spec.labels)} labels, on {self._runner.device}>"


def _value_or_raise(value: Any) -> Any:
    if isinstance(value, UnreadableImage):
        raise value
    return value
