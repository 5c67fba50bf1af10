"""The names of a foreign checkpoint's classes."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace

from vitrail.cache import cached
from vitrail.catalog import numbered
from vitrail.checkpoints.tables import Config
from vitrail.spec import ClassifierSpec, Spec

log = logging.getLogger(__name__)


def imagenet_labels() -> tuple[str, ...]:
    def from_torchvision() -> tuple[str, ...]:
        from torchvision.models import ResNet18_Weights

        return tuple(ResNet18_Weights.IMAGENET1K_V1.meta["categories"])

    return cached(
        "ImageNet labels",
        from_torchvision,
        lambda labels, entry: entry.write_text(json.dumps(labels)),
        lambda entry: tuple(json.loads(entry.read_bytes())),
    )


def configured_head(config: Config) -> ClassifierSpec:
    return ClassifierSpec(multi_label=config.get("problem_type") == "multi_label_classification")


def with_classes(spec: Spec, stated: int, names: Sequence[str] = (), stored: int | None = None) -> Spec:
    """`spec` with a classifier for the classes that are `stored` in the weights, or else `stated` beside them."""
    classes = stated if stored is None else stored
    if not classes:
        if stated:
            log.warning("the checkpoint has no classifier, so it can only embed or be trained")
        return replace(spec, head=None, labels=())
    if stated and classes != stated:
        log.warning("the checkpoint's head has %d classes, not %d: using that head, with new labels", classes, stated)
    if len(names) != classes:
        names = imagenet_labels() if classes == 1000 else numbered(classes)
    return replace(spec, head=spec.head or ClassifierSpec(), labels=tuple(names))
