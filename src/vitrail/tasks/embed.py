"""A backbone with no head, which only gives embeddings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

from vitrail.data.dataset import Dataset
from vitrail.data.decode import ImageLike
from vitrail.errors import UsageError
from vitrail.inference.runner import Request, Runner
from vitrail.results.base import Result
from vitrail.spec import Spec
from vitrail.tasks.base import Task

if TYPE_CHECKING:
    from torch import nn

_NO_HEAD = "this model has no head, so it cannot predict: use `embed`, or `train` it on your images"


class EmbedTask(Task[Result]):
    name = "embed"
    noun = "a model with no head"
    heads = ()
    exported_method = "embed"
    exported_outputs = ("embeddings",)
    is_plain_backbone = True

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.backbone import build_backbone

        return build_backbone(spec.backbone)

    def predict(self, runner: Runner, images: Iterable[ImageLike], request: Request) -> NoReturn:
        raise UsageError(_NO_HEAD)

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> NoReturn:
        raise UsageError(_NO_HEAD)
