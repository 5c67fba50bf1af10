"""A module as the engines and the exports see it: pixels in, a tuple of arrays out."""

import numpy as np
import torch
from torch import Tensor, nn

from vitrail.engines.base import Mismatch
from vitrail.nn.positions import Positions
from vitrail.spec import Preprocess, Size


class Normalise(nn.Module):
    """uint8 pixels (B, H, W, 3) -> the floats (B, 3, H, W) that a model takes."""

    mean: Tensor
    scale: Tensor

    def __init__(self, preprocess: Preprocess) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(preprocess.mean).view(3, 1, 1), persistent=False)
        self.register_buffer("scale", 1 / (255 * torch.tensor(preprocess.std).view(3, 1, 1)), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels.permute(0, 3, 1, 2).float() - self.mean) * self.scale


class Graph(nn.Module):
    """One method of `module`, with normalisation before it."""

    def __init__(self, module: nn.Module, preprocess: Preprocess, method: str = "forward") -> None:
        super().__init__()
        self.normalise, self.module, self.method = Normalise(preprocess), module, method

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        outputs = getattr(self.module, self.method)(self.normalise(pixels))
        return (outputs,) if isinstance(outputs, Tensor) else tuple(outputs)

    @torch.no_grad()
    def settle(self, pixels: np.ndarray) -> list[np.ndarray]:
        """Run a batch, and keep the position tables at the size it needed, so that no resizing is exported."""

        def keep_resized(positions: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            assert isinstance(positions, Positions)
            positions.table.data = positions.at((inputs[0].shape[1], inputs[0].shape[2])).contiguous()

        hooks = [part.register_forward_pre_hook(keep_resized) for part in self.modules() if isinstance(part, Positions)]
        outputs = self.eval()(torch.from_numpy(pixels))
        for hook in hooks:
            hook.remove()
        return [output.numpy() for output in outputs]


def probe(size: Size, count: int = 1) -> np.ndarray:
    """Pixels (count, H, W, 3) to compare an export with its source on: smooth blobs, as a photo has, and grain."""
    generator = torch.Generator().manual_seed(count)
    blobs = nn.functional.interpolate(torch.rand(count, 3, 6, 6, generator=generator), size, mode="bilinear")
    grainy = 224 * blobs + 31 * torch.rand(blobs.shape, generator=generator)
    return grainy.permute(0, 2, 3, 1).to(torch.uint8).contiguous().numpy()


def check_close(outputs: list[np.ndarray], expected: list[np.ndarray], tolerance: float, what: str) -> None:
    """Raise unless each output is within `tolerance` of the expected one, relative to its norm if that is over 1."""
    for output, wanted in zip(outputs, expected, strict=True):
        error = np.linalg.norm(output.astype(np.float32) - wanted) / max(float(np.linalg.norm(wanted)), 1)
        if not error <= tolerance:
            raise Mismatch(f"{what} differs from its source by {error:.1%}, more than the {tolerance:.1%} allowed")
