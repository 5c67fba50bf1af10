"""Trying one view of the images on the engine: a size, a crop and perhaps a cheaper backbone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from vitrail.checkpoints import Checkpoint
from vitrail.engines.pytorch import TorchEngine
from vitrail.inference.runner import Runner
from vitrail.nn import Backbone
from vitrail.nn.cascade import KernelHead, Shortcut, pool_block
from vitrail.optimize.kernel_ridge import can_learn, fit_kernel_head
from vitrail.optimize.passes import Pass
from vitrail.optimize.pool import Pool
from vitrail.optimize.reference import Reference
from vitrail.optimize.shortcuts import shortcut_of
from vitrail.planning import gmacs
from vitrail.spec import KernelHeadSpec, ShortcutSpec

_DEPTHS = (1 / 6, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 5 / 6, 1)  # the shares of the blocks at which a head is tried
_STEM_BLOCKS = 0.4  # what the stem and the head cost, in blocks
_CHEAP_DECODING = 0.7  # a pass decodes to its own size if that takes at most this share of a full decoding's time
_DECODING_SAMPLE = 32


@dataclass(frozen=True, eq=False, kw_only=True)
class Candidate(Pass):
    """A quick pass, with its logits for the searching images. Those of its own `head` are by leave-one-out."""

    spec: ShortcutSpec
    head: KernelHead | None = None
    logit_scale: float = 1.0  # for the original's head


class Trials:
    """`runner` has the model of the full pass, and `full` its answers for the images of `pool`."""

    def __init__(self, runner: Runner, pool: Pool, full: Pass, softened: Reference) -> None:
        module = runner.checkpoint.module().to(runner.device)
        assert isinstance(module, Backbone)
        self.module = module
        self.runner = runner
        self.spec = runner.spec
        self.pool = pool
        self.full = full
        self.softened = softened
        self.learns = can_learn(softened)

    def estimated_seconds(self, view: ShortcutSpec) -> float:
        """The engine's time for all blocks, if it followed the operations."""
        assert self.spec.preprocess.size
        share = gmacs(view.backbone, view.size) / gmacs(self.spec.backbone, self.spec.preprocess.size)
        return share * self.full.seconds

    def candidates(self, view: ShortcutSpec) -> Iterator[Candidate]:
        """The original's head on `view` and, if one can be learnt, a new head at several depths. One run serves all."""
        view = self._with_best_decoding(view)
        decodes = view.resize == "decoded"
        pool = self.pool.read_again(view.preprocess(self.spec.preprocess)) if decodes else self.pool
        blocks = len(self.module.blocks)
        learns = self.learns and not view.backbone.approximation
        depths = sorted({math.ceil(share * blocks) for share in _DEPTHS}) if learns else []
        (logits, *vectors), seconds = self._run(view, depths, pool)

        scale = Reference(self.full.logits, self.spec.multi_label).logit_scale(logits)
        whole = Candidate(scale * logits, seconds, pool.decoding_seconds, decodes, spec=view, logit_scale=scale)
        yield whole
        for depth, at_depth in zip(depths, vectors, strict=True):
            head, left_out = fit_kernel_head(at_depth, self.softened)
            spec = replace(view, head=KernelHeadSpec(depth=depth, examples=len(pool)))
            share = (depth + _STEM_BLOCKS) / (blocks + _STEM_BLOCKS)
            yield replace(whole, logits=left_out, seconds=share * seconds, spec=spec, head=head)

    def shortcut(self, candidate: Candidate) -> Shortcut:
        """The candidate's module."""
        shortcut = self._shortcut(candidate.spec, candidate.head)
        for parameter in shortcut.backbone.head.parameters():
            parameter.data *= candidate.logit_scale
        return shortcut

    def _shortcut(self, spec: ShortcutSpec, head: KernelHead | None = None) -> Shortcut:
        return shortcut_of(self.module, spec, len(self.spec.labels), self.spec.multi_label, head)

    def _with_best_decoding(self, view: ShortcutSpec) -> ShortcutSpec:
        """A JPEG decodes faster at a smaller size. Other files do not, so they are decoded once for all passes."""
        if self.runner.device != "cpu" or view.size == self.spec.preprocess.size or not self.spec.preprocess.is_rgb:
            return view
        decoded = replace(view, resize="decoded")
        sample = self.pool[:_DECODING_SAMPLE]
        small = sample.read_again(decoded.preprocess(self.spec.preprocess))
        large = sample.read_again(self.spec.preprocess)
        return decoded if small.decoding_seconds <= _CHEAP_DECODING * large.decoding_seconds else view

    def _run(self, view: ShortcutSpec, depths: list[int], pool: Pool) -> tuple[list[Tensor], float]:
        """The outputs of `_Tapped`, and the engine's seconds for an image."""
        tapped = _Tapped(self._shortcut(view), depths).eval()
        preprocess = view.preprocess(self.spec.preprocess)
        device = self.runner.device
        precision = self.runner.precision
        if device != "cpu":  # a GPU would take longer to build its kernels for each view than to run it
            eager = TorchEngine(tapped, preprocess, "forward", device, precision)
            return pool.outputs(eager), self.estimated_seconds(view)
        spec = replace(self.spec, backbone=view.backbone, preprocess=preprocess)
        engine = Runner(_Built(spec, dict, built=tapped), device, precision).engine()
        return pool.outputs(engine), pool.seconds(engine)


class _Tapped(nn.Module):
    """Gives a shortcut's logits, and then its pooled vectors after each of `depths` blocks, which end with the last."""

    def __init__(self, shortcut: Shortcut, depths: list[int]) -> None:
        super().__init__()
        self.shortcut = shortcut
        self.depths = depths

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        backbone = self.shortcut.backbone
        images = self.shortcut.view(images)
        if not self.depths:
            return (backbone(images),)
        depths = sorted({*self.depths, *backbone.spec.pooled_depths})
        tokens = dict(zip(depths, backbone.intermediates(images, depths), strict=True))
        vector = torch.cat([backbone.pool(tokens[depth]) for depth in backbone.spec.pooled_depths], dim=1)
        return backbone.head(vector), *(pool_block(backbone, tokens[depth]) for depth in self.depths)


@dataclass(frozen=True, kw_only=True)
class _Built(Checkpoint):
    """Hands an engine a module that no `Spec` describes."""

    built: nn.Module

    def module(self) -> nn.Module:
        return self.built
