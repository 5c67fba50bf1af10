"""Training CLIP on images with captions."""

import logging
import math
import weakref
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor

from vitrail.checkpoints import Checkpoint
from vitrail.data.labels import Numbering
from vitrail.data.tokenizer import TOKENIZER, Tokenizer, learn_tokenizer
from vitrail.errors import VitrailError
from vitrail.inference.text import PROMPTS, caption_key, tokenizer_file
from vitrail.nn import CLIP
from vitrail.ranks import Ranks
from vitrail.spec import CLIPSpec, Spec
from vitrail.training.augment import random_view
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Plan
from vitrail.training.pretraining import plan_clip, starting_point
from vitrail.training.replay import ReplayedTraining

log = logging.getLogger(__name__)

_LARGEST_LOG_SCALE = math.log(100)


class Contrast(Learner):
    metric = "loss"
    model: CLIP

    def __init__(self, job: Job, spec: Spec, module: CLIP, plan: Plan, tokenizer: Path, rewords: bool) -> None:
        super().__init__(job, spec, module, plan)
        self.extras = {TOKENIZER: tokenizer}
        self.tokenizer = Tokenizer(tokenizer, module.spec)
        self.rewords = rewords
        self.embed = ReplayedTraining(module, module.embed)  # not the text tower: each batch has its own length

    def prepare(self) -> None:
        super().prepare()
        captions = Numbering()
        images = Numbering()
        self.keys = [(captions[caption_key(sample)], images[str(sample.path)]) for sample in self.dataset.train]
        if min(len(captions), len(images)) < 2:
            raise VitrailError("CLIP learns by telling pairs apart, so it needs two different images and captions")
        if cut := self.tokenizer.count_cut(captions):
            context = self.model.spec.context
            log.warning("The model reads only the first %d tokens of a caption: %d are cut.", context, cut)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        pixels = random_view(sample, self.spec.preprocess, random, 0.9)  # a caption may speak of any part of it
        caption = sample.caption or ""
        return pixels, reworded(caption, random) if self.rewords else caption, self.keys[index]

    def collate(self, examples: list[Sequence[Any]]) -> Sequence[Any]:
        pixels, captions, keys = zip(*examples, strict=True)
        return [torch.from_numpy(part) for part in (np.stack(pixels), self.tokenizer(captions), np.array(keys))]

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        pixels, tokens, keys = batch
        model = self.model
        if not model.spec.sigmoid:  # SigLIP's scale has no limit, and its published one is over 100
            with torch.no_grad():
                model.log_scale.clamp_(max=_LARGEST_LOG_SCALE)
        vectors = torch.stack([self.embed(self.normalise(pixels)), model.text(tokens)], dim=1)
        vectors, keys, mine = _from_all_ranks(vectors, keys, self.job.ranks)
        alike = (keys[:, None] == keys).any(-1)  # the same caption, or the same image
        return {"contrast": model.loss(vectors[:, 0], vectors[:, 1], alike, mine)}


def create(job: Job) -> Contrast:
    otherwise = (
        "give --model a CLIP folder or a backbone such as dinov2_small, or start from random weights with --scratch"
    )
    source = starting_point(job, "clip_base", "hybrid", otherwise)
    if isinstance(source.spec.head, CLIPSpec) and not job.options.scratch:
        module = source.module()
        assert isinstance(module, CLIP)
        plan = plan_clip(job.facts(), source.spec, has_text_tower=True)
        return Contrast(job, source.spec, module, plan, tokenizer_file(source), rewords=False)
    return _with_text_tower(job, source)


def reworded(caption: str, random: np.random.Generator) -> str:
    """The caption, at random shortened and put into a prompt, so that a new text tower learns other wordings too."""
    words = caption.split()
    if random.random() < 0.25:
        kept = np.sort(random.choice(len(words), random.integers(len(words)) + 1, replace=False))
        caption = " ".join(words[index] for index in kept)
    return PROMPTS[random.integers(len(PROMPTS))].format(caption) if random.random() < 0.5 else caption


def _with_text_tower(job: Job, source: Checkpoint) -> Contrast:
    """The image encoder of `source`, with a new tokenizer and a text tower whose size follows the captions."""
    captions = dict.fromkeys(map(caption_key, job.dataset.train))
    texts = [*captions, *(prompt.format("") for prompt in PROMPTS)]
    stored, vocabulary, end_token = job.decide("tokenizer", lambda: learn_tokenizer(texts))
    if isinstance(head := source.spec.head, CLIPSpec):
        head = replace(head, vocabulary=vocabulary, end_token=end_token)
    else:
        heads, depth = (3, 2) if len(captions) < 5_000 else (8, 4) if len(captions) < 200_000 else (16, 12)
        shape = CLIPSpec(features=32 * heads, width=32 * heads, depth=depth, heads=heads, activation="gelu")
        head = replace(shape, vocabulary=vocabulary, end_token=end_token)
    spec, backbone = backbone_of(source)
    clip = CLIP(spec.backbone, head)
    clip.backbone = backbone
    folder = TemporaryDirectory(prefix="vitrail-")
    tokenizer = Path(folder.name, TOKENIZER)
    tokenizer.write_text(stored, encoding="utf-8")
    spec = replace(spec, head=head)
    learner = Contrast(job, spec, clip, plan_clip(job.facts(), spec, has_text_tower=False), tokenizer, rewords=True)
    weakref.finalize(learner, folder.cleanup)
    return learner


def _from_all_ranks(vectors: Tensor, keys: Tensor, ranks: Ranks) -> tuple[Tensor, Tensor, slice]:
    """The vectors and keys of the whole batch, of which the ranks may hold unequal parts, and this rank's rows."""
    if ranks.count == 1:
        return vectors, keys, slice(None)
    parts = ranks.gather(keys.cpu())
    first = sum(map(len, parts[: ranks.rank]))
    mine = slice(first, first + len(keys))
    whole = vectors.new_zeros(sum(map(len, parts)), *vectors.shape[1:])
    whole[mine] = vectors
    return _SumOverRanks.apply(whole), torch.cat(parts).to(keys.device), mine


class _SumOverRanks(torch.autograd.Function):
    """Every rank's loss depends on this rank's vectors, so their gradient is a sum over the ranks too."""

    @staticmethod
    def forward(context: Any, values: Tensor) -> Tensor:
        total = values.clone(memory_format=torch.contiguous_format)
        dist.all_reduce(total)
        return total

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        return _SumOverRanks.forward(context, gradients[0])
