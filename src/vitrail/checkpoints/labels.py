"""The classifier and the class names of a checkpoint from another library."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from vitrail.cache import cached_json
from vitrail.catalog import numbered
from vitrail.checkpoints.tables import Shapes
from vitrail.errors import VitrailError
from vitrail.spec import ClassifierSpec, Spec

log = logging.getLogger(__name__)

# The weight of the classifier, as timm, torchvision and transformers name it.
_HEADS = ("head", "head.fc", "fc", "heads", "heads.head", "classifier", "classifier.1", "cls_classifier")


def stored_classes(shapes: Shapes) -> int:
    """How many outputs the classifier among these tensors has, or 0 if there is none."""
    return next((shapes[f"{head}.weight"][0] for head in _HEADS if f"{head}.weight" in shapes), 0)


def with_classifier(
    spec: Spec, shapes: Shapes, stated_classes: int, names: Sequence[str] = (), problem_type: str | None = None
) -> Spec:
    """Add the classifier in `shapes` to `spec`. Before the weights are downloaded, `stated_classes` is trusted."""
    classes = stored_classes(shapes) if shapes else stated_classes
    if not classes:
        if stated_classes:
            log.warning("the checkpoint has no classifier, so it can only embed or be trained")
        return replace(spec, head=None, labels=())
    if problem_type == "regression":
        raise VitrailError(
            "a head for regression is not supported, since its outputs are not probabilities: "
            "to embed or train, save the backbone without it"
        )
    if stated_classes and classes != stated_classes:
        log.warning("the checkpoint's head has %d classes, not %d: using that head", classes, stated_classes)
    if classes == 1 and not problem_type:
        log.warning("the head's one output is taken as the logit of a probability, which is wrong for a regression")
    if len(names) != classes:
        names = _default_labels(classes)
    head = ClassifierSpec(multi_label=problem_type == "multi_label_classification" or classes == 1)
    return replace(spec, head=head, labels=tuple(names))


def _default_labels(classes: int) -> Sequence[str]:
    if classes == 1:
        return ["1"]  # one output gives the probability that the target is 1
    if classes != 1000:
        return numbered(classes)

    def from_torchvision() -> list[str]:
        from torchvision.models import ResNet18_Weights

        return ResNet18_Weights.IMAGENET1K_V1.meta["categories"]

    return cached_json("ImageNet labels", from_torchvision)
