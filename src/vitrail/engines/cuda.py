"""The GPU engine: fused kernels and CUDA graphs, with the next batch on its way while this one runs."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, groupby, islice

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.data.decode import ImageLike
from vitrail.data.frame import Frame
from vitrail.engines import cuda_decode
from vitrail.engines.base import Answer, Engine, Outputs
from vitrail.engines.convolutions import WithoutTF32
from vitrail.engines.cuda_replay import Replayed
from vitrail.engines.devices import autocast
from vitrail.engines.graph import Graph
from vitrail.engines.placement import has_fp8, place
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.nn import Backbone
from vitrail.spec import Preprocess

log = logging.getLogger(__name__)

_PIXELS_PER_BATCH = 256 * 224**2
_LARGEST_BATCH = 2048
_WORTH_DEVICE_DECODING = 512  # images: fewer would not repay starting the decoder


class CudaEngine(Engine):
    """Batches neighbouring images of one size. It takes over `module`, which must be in evaluation mode."""

    def __init__(
        self, module: nn.Module, preprocess: Preprocess, method: str, device: str, precision: str, fp8: bool = False
    ) -> None:
        self.device = torch.device(device)
        self.precision = precision
        self.pixels_per_batch = _PIXELS_PER_BATCH
        self.graph = Graph(place(module.requires_grad_(False), device), preprocess, method).to(device)
        with autocast(device, precision):
            in_bf16 = torch.is_autocast_enabled("cuda")
        if in_bf16 and fp8 and has_fp8(device):
            from vitrail.kernels.fp8 import use_fp8

            use_fp8(module)
        if in_bf16:
            _round_weights(module)
        self.convolutions = nullcontext if in_bf16 else WithoutTF32
        self.uploads = torch.cuda.Stream(self.device)
        self.lock = threading.Lock()  # a recording has one place for its input and one for its outputs
        size = preprocess.fixed_size or (224, 224)
        example = torch.zeros(1, *size, preprocess.channels, dtype=torch.uint8, device=device)
        self.forward = Replayed(self._forward, example)

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        return chain.from_iterable(self._overlapped(self._uploaded(pixels)))

    def answer(self, images: Iterable[ImageLike], preprocess: Preprocess) -> Iterator[Answer | UnreadableImage]:
        size = preprocess.fixed_size
        many = isinstance(images, Sequence) and len(images) >= _WORTH_DEVICE_DECODING
        if not (size and many and preprocess.is_rgb and cuda_decode.has_decoder(self.device)):
            yield from super().answer(images, preprocess)
            return
        waiting: deque[list[Frame | UnreadableImage]] = deque()

        def batches() -> Iterator[Tensor]:
            for frames, pixels in cuda_decode.decoded(images, preprocess, self.batch_size(*size), self.device):
                waiting.append(frames)
                yield pixels

        for outputs in self._overlapped(batches()):
            yield from (Answer(item, next(outputs)) if isinstance(item, Frame) else item for item in waiting.popleft())

    def batch_size(self, height: int, width: int) -> int:
        return min(max(self.pixels_per_batch // (height * width), 1), _LARGEST_BATCH)

    def _forward(self, pixels: Tensor) -> list[Tensor]:
        with torch.no_grad(), autocast(str(self.device), self.precision), self.convolutions():
            return [part.float() if part.is_floating_point() else part for part in self.graph(pixels)]

    def _uploaded(self, pixels: Iterable[np.ndarray]) -> Iterator[Tensor]:
        for shape, alike in groupby(pixels, key=np.shape):
            while batch := list(islice(alike, self.batch_size(*shape[:2]))):
                pinned = torch.empty(len(batch), *shape, dtype=torch.uint8, pin_memory=True)
                np.stack(batch, out=pinned.numpy())
                with torch.cuda.stream(self.uploads):
                    uploaded = pinned.to(self.device, non_blocking=True)
                torch.cuda.current_stream(self.device).wait_stream(self.uploads)
                yield uploaded

    def _overlapped(self, batches: Iterable[Tensor]) -> Iterator[Iterator[Outputs]]:
        """Each batch's outputs, handed on once the next batch has been started."""
        running: deque[tuple[list[list[Tensor]], torch.cuda.Event]] = deque()
        for pixels in batches:
            stream = torch.cuda.current_stream(self.device)
            pixels.record_stream(stream)
            with self.lock:
                running.append((self._start(pixels), stream.record_event()))
            if len(running) > 1:
                yield _finished(*running.popleft())
        yield from (_finished(*batch) for batch in running)

    def _start(self, pixels: Tensor) -> list[list[Tensor]]:
        """The outputs on their way to the host, in as many parts as the GPU's memory calls for."""
        count, height, width, _ = pixels.shape
        while count:
            size = min(self.batch_size(height, width), count)
            try:
                return [[out.to("cpu", non_blocking=True) for out in self.forward(part)] for part in pixels.split(size)]
            except torch.OutOfMemoryError:
                if not self.forward.release():
                    if size == 1:
                        problem = f"one image of {height}x{width} does not fit in the GPU's free memory"
                        raise VitrailError(f"{problem}: use a smaller --size, or --device cpu") from None
                    self.pixels_per_batch = size // 2 * height * width
                    log.info("The GPU's memory is short, so batches shrink to %d.", size // 2)
        return []


def _finished(parts: list[list[Tensor]], done: torch.cuda.Event) -> Iterator[Outputs]:
    done.synchronize()
    # Copies, so that a result that is kept holds neither pinned memory nor the rest of its batch.
    rows = chain.from_iterable(zip(*(output.numpy() for output in part), strict=True) for part in parts)
    return (tuple(array.copy() for array in row) for row in rows)


def _round_weights(model: nn.Module) -> None:
    """Store in bf16 the weights that autocast would cast at every call."""
    for backbone in model.modules():
        if isinstance(backbone, Backbone):
            backbone.cast_weights(torch.bfloat16)
