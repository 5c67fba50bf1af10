"""The CPU engine: an OpenVINO export of the module, checked once and cached. A warm start imports no torch."""

import gc
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np

from vitrail.cache import cached
from vitrail.checkpoints import Checkpoint
from vitrail.engines.base import Engine, Outputs, warn_of_fallback
from vitrail.engines.gelu import use_polynomial_gelu
from vitrail.engines.int8 import use_fastest_int8_kernels
from vitrail.engines.runtime import core, load, new_request, offer, ov
from vitrail.errors import VitrailError
from vitrail.spec import Spec, to_json
from vitrail.threads import quota, within_quota

log = logging.getLogger(__name__)

# OpenVINO keeps a compiled kernel for each layer and input size, by default up to 5,000 of each kind.
_KERNELS_KEPT = 256
# An int8 layer with few tokens mostly waits for its weights, so such images run in batches of about this many tokens.
_TOKENS_A_BATCH = 128
_BATCH_SIZES = range(3, 9)


def has_bf16() -> bool:
    """Whether OpenVINO can compute in bf16 here."""
    return "BF16" in core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def number_type(precision: str) -> str:
    """OpenVINO's name for `precision`. "auto" is bf16 only where OpenVINO itself finds that faster."""
    if precision == "auto":
        return "bf16" if core().get_property("CPU", "INFERENCE_PRECISION_HINT") == ov.Type.bf16 else "f32"
    return {"fp32": "f32", "bf16": "bf16"}[precision]


class OpenVINOEngine(Engine):
    """Runs one image at a time on each core, or a few tiny ones. A lone image gets all the cores.

    `fallback` makes the engine that takes over when the cached graph cannot be loaded.
    """

    def __init__(self, checkpoint: Checkpoint, method: str, precision: str, fallback: Callable[[], Engine]) -> None:
        self.number_type = number_type(precision)
        self.threads = quota() or 0  # at 0, OpenVINO follows the affinity
        self.fallback = fallback
        self.replacement: Engine | None = None
        processor = core().get_property("CPU", "FULL_DEVICE_NAME"), np.show_config("dicts")["SIMD Extensions"]
        parts = checkpoint.identity, to_json(checkpoint.spec), method, self.number_type, ov.__version__, processor
        key = repr(parts) if checkpoint.identity else None
        self.blob = cached(key, lambda: self._make_blob(checkpoint, method), _write_blob, _read_blob)

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        pixels = iter(pixels)
        first = list(islice(pixels, 2))
        if self.replacement is None:
            try:
                compiled = load(self, self.blob, self._settings("THROUGHPUT" if len(first) > 1 else "LATENCY"))
            except (RuntimeError, VitrailError) as error:
                self.replacement = self.fallback()
                warn_of_fallback(error)
        run = self.replacement.run if self.replacement else partial(_run, compiled)
        yield from run(chain(first, pixels))

    def _settings(self, hint: str) -> dict[str, object]:
        return {
            "PERFORMANCE_HINT": hint,
            "INFERENCE_PRECISION_HINT": self.number_type,
            "INFERENCE_NUM_THREADS": self.threads,
            "ENABLE_CPU_PINNING": False,
            "CPU_RUNTIME_CACHE_CAPACITY": _KERNELS_KEPT,
        }

    def _make_blob(self, checkpoint: Checkpoint, method: str) -> np.ndarray:
        compiled = self._compile(checkpoint, method)
        offer(self, compiled, self._settings("LATENCY"))
        return np.frombuffer(compiled.export_model().getbuffer(), np.uint8)

    def _compile(self, checkpoint: Checkpoint, method: str) -> ov.CompiledModel:
        """The method's graph, after checking it against the module."""
        with _without_garbage_collection():
            log.info("Preparing the model for this processor. Later runs start at once.")
            from vitrail.engines.convert import to_openvino
            from vitrail.engines.graph import Graph, check_answers, check_close, probe

            spec = checkpoint.spec
            size = spec.preprocess.fixed_size
            channels = spec.preprocess.channels
            pictures = probe(size or (301, 230), 2 if spec.approximate else 1, channels)
            with within_quota():
                graph = Graph(checkpoint.module(), spec.preprocess, method)
                expected = graph.answer(pictures)
                batch = _batch_size(spec, method)
                example = probe(size or (224, 256), batch, channels)
                model = to_openvino(graph, example, (batch, *(size or (-1, -1)), channels))
        compiled = self._compiled(model)
        outputs = [np.stack(parts) for parts in zip(*_run(compiled, pictures), strict=True)]
        if self.number_type == "bf16" or spec.approximate:
            check_answers(outputs, expected, spec, method, "the OpenVINO graph")
        else:
            check_close(outputs, expected, 2e-3, "the OpenVINO graph")
        return compiled

    def _compiled(self, model: ov.Model) -> ov.CompiledModel:
        use_fastest_int8_kernels(model)
        use_polynomial_gelu(model)
        return core().compile_model(model, "CPU", self._settings("LATENCY"))


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Importing torch and exporting make a million objects. Searching them for cycles takes more than a second."""
    if not gc.isenabled() or gc.get_freeze_count():  # the program manages the collector itself
        yield
        return
    gc.disable()
    try:
        import torch._dynamo  # noqa: F401 (what torch.export imports when it is first called)

        gc.freeze()  # so that the collection below searches only the newer objects
        yield
        gc.collect()  # the exported graph has cycles, which hold the weights
    finally:
        gc.unfreeze()
        gc.enable()


def _batch_size(spec: Spec, method: str) -> int:
    shortcut = spec.quick_passes.get(method)
    size = shortcut.size if shortcut else spec.preprocess.fixed_size
    if not (size and spec.int8):
        return 1
    fitting = _TOKENS_A_BATCH // math.prod(spec.backbone.grid_at(size))
    return max((batch for batch in _BATCH_SIZES if batch <= fitting), default=1)


def _run(compiled: ov.CompiledModel, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
    """A short batch is filled up, so that every image meets the same kernels, whatever others there are."""
    in_flight = 2 * compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")  # no core waits for Python
    size = compiled.input().partial_shape[0].get_length()
    running: deque[tuple[ov.InferRequest, int]] = deque()
    pixels = iter(pixels)
    while batch := list(islice(pixels, size)):
        if len(running) < in_flight:
            request = new_request(compiled)
        else:
            request, count = running.popleft()
            yield from _collect(request, count)
        request.start_async(np.stack(batch + batch[:1] * (size - len(batch))))
        running.append((request, len(batch)))
    for request, count in running:
        yield from _collect(request, count)


def _collect(request: ov.InferRequest, count: int) -> list[Outputs]:
    request.wait()
    outputs = [tensor.data for tensor in request.output_tensors]
    return [tuple(output[row].copy() for output in outputs) for row in range(count)]


def _checksum(blob: np.ndarray) -> bytes:
    """A damaged graph could crash the runtime or answer wrongly. This sum runs at the speed of memory."""
    whole = len(blob) // 8 * 8
    return blob[:whole].view(np.uint64).sum().tobytes() + blob[-8:].tobytes()


def _write_blob(blob: np.ndarray, path: Path) -> None:
    with path.open("wb") as file:
        file.write(blob.data)
        file.write(_checksum(blob))


def _read_blob(path: Path) -> np.ndarray:
    stored = np.memmap(path, mode="c")
    if _checksum(stored[:-16]) != stored[-16:].tobytes():
        raise VitrailError("wrong checksum")
    return stored[:-16]
