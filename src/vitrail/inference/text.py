"""Text for CLIP and SigLIP. The labels' embeddings are cached, so a warm prediction runs only the image tower."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from vitrail.cache import cached
from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints.weights import file_identity
from vitrail.data.dataset import Sample
from vitrail.data.labels import some, tidy
from vitrail.data.tokenizer import TOKENIZER, Tokenizer
from vitrail.errors import UsageError, VitrailError
from vitrail.inference.runner import Runner
from vitrail.spec import CLIPSpec

if TYPE_CHECKING:
    from vitrail.nn.clip import TextTower

log = logging.getLogger(__name__)

PROMPTS = ("a photo of a {}.", "a photo of the {}.", "a picture of a {}.", "a close-up photo of a {}.", "{}")

_TEXTS_PER_BATCH = 128
_towers: "WeakKeyDictionary[Runner, tuple[TextTower, float, float]]" = WeakKeyDictionary()


def caption_key(sample: Sample) -> str:
    """A key that is equal for captions that the tokenizer cannot tell apart by case or spacing."""
    return tidy(sample.caption or "").lower()


def embed_text(runner: Runner, texts: Sequence[str]) -> np.ndarray:
    """One unit vector a text, (N, D), with no prompt around it."""
    import torch

    head = runner.spec.head
    texts = list(texts)
    assert isinstance(head, CLIPSpec)
    if others := [repr(text) for text in texts if not isinstance(text, str)]:
        raise UsageError(f"only strings can be embedded as text, not {some(others, 1)}")
    tokenizer = Tokenizer(tokenizer_file(runner.checkpoint), head)
    if cut := tokenizer.count_cut(texts):
        log.warning("The model reads only the first %d tokens of a text, so %d were cut short.", head.context, cut)
    tower, _, _ = _tower(runner)
    vectors = np.empty((len(texts), head.features), np.float32)
    by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # so that there is little padding
    for start in range(0, len(texts), _TEXTS_PER_BATCH):
        batch = by_length[start : start + _TEXTS_PER_BATCH]
        tokens = torch.from_numpy(tokenizer([texts[index] for index in batch]))
        with torch.no_grad():
            vectors[batch] = tower(tokens.to(runner.device)).cpu().numpy()
    return vectors


def tokenizer_file(checkpoint: Checkpoint) -> Path:
    if TOKENIZER not in checkpoint.extras:
        raise VitrailError(
            f"{checkpoint.name} has no {TOKENIZER}, so it cannot read text: save its tokenizer beside it"
        )
    return checkpoint.extras[TOKENIZER]


def caption_weights(runner: Runner, captions: Sequence[str]) -> tuple[np.ndarray, float]:
    """The weights (K, D) and the bias that turn an image's embedding into a logit for each caption."""
    _, scale, bias = _tower(runner)
    return scale * embed_text(runner, captions), bias


def zero_shot_weights(runner: Runner, labels: Sequence[str]) -> tuple[np.ndarray, float]:
    """As `caption_weights`, with the mean direction of each label's prompts."""
    checkpoint = runner.checkpoint
    head = checkpoint.spec.head
    assert isinstance(head, CLIPSpec)
    prompts = [_prompts(name) for name in _names(labels, head)]

    def make() -> tuple[np.ndarray, float]:
        _, scale, bias = _tower(runner)
        vectors = embed_text(runner, [text for texts in prompts for text in texts])
        sums = np.add.reduceat(vectors, np.cumsum([0, *map(len, prompts[:-1])]))
        return scale * sums / np.linalg.norm(sums, axis=1, keepdims=True), bias

    def write(layer: tuple[np.ndarray, float], path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, weights=layer[0], bias=layer[1])  # a zip archive, whose checksum shows damage

    def read(path: Path) -> tuple[np.ndarray, float]:
        with np.load(path) as archive:
            return archive["weights"], float(archive["bias"])

    key = "labels", checkpoint.identity, head, file_identity(tokenizer_file(checkpoint)), prompts
    return cached(ascii(key) if checkpoint.identity else None, make, write, read)


def _names(labels: Sequence[str], head: CLIPSpec) -> list[str]:
    names = [tidy(str(label).replace("_", " ")).lower() for label in labels]
    if not names or not all(names) or (len(names) == 1 and not head.sigmoid):
        needs = "SigLIP scores one or more names" if head.sigmoid else "a CLIP model chooses among two or more names"
        raise UsageError(f'{needs}: give them, as in --labels "cat,dog"')
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"these labels are given twice: {some(twice)}")
    return names


def _prompts(name: str) -> list[str]:
    """The texts for a label. One that starts with an article is used as it is."""
    return [name] if re.match("(an?|the) ", name) else [prompt.format(name) for prompt in PROMPTS]


def _tower(runner: Runner) -> "tuple[TextTower, float, float]":
    """The text tower, and the scale and the bias of the logits, loaded once for each runner."""
    from vitrail.nn import CLIP

    if runner not in _towers:
        clip = runner.checkpoint.module()
        assert isinstance(clip, CLIP)
        bias = 0.0 if clip.logit_bias is None else clip.logit_bias.item()
        _towers[runner] = clip.text.to(runner.device), clip.log_scale.exp().item(), bias
    return _towers[runner]
