"""A module as the engines and the exports see it: pixels in, a tuple of arrays out."""

import math

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFilter
from torch import Tensor, nn

from vitrail.engines.base import Mismatch
from vitrail.spec import Preprocess, Size, Spec

Arrays = list[np.ndarray]

_DISCS = 400  # in a test picture
_SURE_LEAD = 1.0  # an answer is sure if its best logit leads the next by this
_USUAL_LOGIT = 2.0
_MAX_CHANGED = 0.01  # the share of the sure answers that may change. It matters only where a picture has hundreds
_MAX_DRIFT = 0.15  # the relative error allowed in any output. For an embedding, this is a cosine similarity of 0.99


class Normalise(nn.Module):
    """uint8 pixels (B, H, W, C) -> the floats (B, C, H, W) that a model takes."""

    mean: Tensor
    scale: Tensor

    def __init__(self, preprocess: Preprocess) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(preprocess.mean).view(-1, 1, 1), persistent=False)
        self.register_buffer("scale", 1 / (255 * torch.tensor(preprocess.std).view(-1, 1, 1)), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels.permute(0, 3, 1, 2).float() - self.mean) * self.scale


class Graph(nn.Module):
    """One method of `module`, with normalisation before it."""

    def __init__(self, module: nn.Module, preprocess: Preprocess, method: str = "forward") -> None:
        super().__init__()
        self.normalise = Normalise(preprocess)
        self.module = module
        self.method = method

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        outputs = getattr(self.module, self.method)(self.normalise(pixels))
        return (outputs,) if isinstance(outputs, Tensor) else tuple(outputs)

    @torch.no_grad()
    def answer(self, pixels: np.ndarray) -> Arrays:
        """The outputs for a batch, in evaluation mode."""
        return [output.numpy() for output in self.eval()(torch.from_numpy(pixels))]


def probe(size: Size, count: int = 1, channels: int = 3) -> np.ndarray:
    """Synthetic pictures (count, H, W, C) to compare a graph with its source on.

    Discs of every size hide one another. Such "dead leaves" have the edges and spectrum of photos (Lee et al., 2001).
    """
    random = np.random.default_rng(count)
    height, width = size
    pictures = []
    per_probe = math.ceil(channels / 3)  # RGB pictures, whose channels are joined
    for _ in range(count * per_probe):
        background = random.integers(0, 256, (4, 4, 3), np.uint8)
        picture = Image.fromarray(background).resize((width, height))
        draw = ImageDraw.Draw(picture)
        tint = random.uniform(60, 190, 3)
        for radius in 0.4 * max(size) / np.arange(1, _DISCS) ** 0.7:
            colour = (tint + random.normal(0, 45) + random.normal(0, 20, 3)).clip(0, 255)
            draw.circle(tuple(random.uniform(0, (width, height))), radius, tuple(colour.astype(int)))
        blurred = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.7)))
        pictures.append(blurred + random.normal(0, 4, blurred.shape))
    joined = [np.dstack(pictures[start::count])[..., :channels] for start in range(count)]
    return np.stack(joined).clip(0, 255).astype(np.uint8)


def check_close(outputs: Arrays, expected: Arrays, tolerance: float, what: str, usual: float = 0) -> None:
    """Raise unless each output is within `tolerance` of the expected one, relative to its norm.

    The norm counts as at least 1, and at least as that of values which are all `usual`.
    """
    for output, wanted in zip(outputs, expected, strict=True):
        norm = max(float(np.linalg.norm(wanted)), usual * wanted.size**0.5, 1)
        error = np.linalg.norm(output.astype(np.float32) - wanted) / norm
        if not error <= tolerance:
            raise Mismatch(f"{what} differs from its source by {error:.1%}, more than the {tolerance:.1%} allowed")


def check_answers(outputs: Arrays, expected: Arrays, spec: Spec, method: str, what: str) -> None:
    """For a graph that rounds, and so cannot equal its source: raise unless it gives the same answers.

    Wherever the source is sure of the class of a picture, a pixel or a box, the graph must choose that class too.
    """
    if spec.labels and method not in ("embed", "features"):
        logits = _alternatives(outputs[0], spec)
        wanted = _alternatives(expected[0], spec)
        ranked = np.sort(wanted)
        is_sure = ranked[..., -1] - ranked[..., -2] > _SURE_LEAD
        changed = np.sum(is_sure & (logits.argmax(-1) != wanted.argmax(-1)))
        if changed > _MAX_CHANGED * is_sure.sum():
            raise Mismatch(f"{what} differs from its source in {changed} of {is_sure.sum()} clear answers")
    # A quick pass is unsure of test pictures. Its logits for them are near zero, but round as much as any others.
    check_close(outputs, expected, _MAX_DRIFT, what, _USUAL_LOGIT if method in spec.quick_passes else 0)


def _alternatives(logits: np.ndarray, spec: Spec) -> np.ndarray:
    """The logits, with those that compete along the last axis. A yes-or-no logit competes with zero."""
    if logits.ndim == 4:
        logits = np.moveaxis(logits, 1, -1)
    if spec.multi_label or logits.shape[-1] == 1:
        return np.stack([logits, np.zeros_like(logits)], axis=-1)
    return logits
