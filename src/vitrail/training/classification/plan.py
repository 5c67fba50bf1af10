"""A classifier's plan. `plan_classifier` chooses the input and the recipe, and one function plans each recipe."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from vitrail.planning import gmacs
from vitrail.spec import BackboneSpec, Size, Spec
from vitrail.training.plan import Facts, Plan

FEW_IMAGES = 3000  # with fewer, a timed run may spend most of its time on the frozen pass
_SMALLEST_SIDE = 112  # a pretrained backbone needs about this much, however small the images are
_CPU_SIDE = 196  # DINOv2 was trained at many sizes: nearly the accuracy of 224 for three quarters of its cost
_TINY_GMACS = 0.2  # a smaller model gets the recipe for training from scratch even when it starts from weights
_ACCURACY_TO_FREEZE = 0.9  # where a head on the last block scores this, the lower half of the backbone stays frozen
_ACCURACY_TO_STOP = 0.995
_EPOCHS_FOR_CROPS = 8  # with time for this many full epochs, random crops are worth more than the cache
_SCRATCH_GMACS = {"cpu": 15_000, "mps": 150_000, "cuda": 1_500_000}  # sets the epochs where the user does not
_EPOCHS_FOR_FULL_STRENGTH = 200


class Accuracies(NamedTuple):
    """By leave-one-out. They are None where no class has a second picture."""

    head: float | None
    last_block: float | None  # of a head on the last block alone, which shows how well the backbone suits the data


@dataclass(frozen=True)
class ClassifierPlan:
    size: Size
    validation_images: int | None
    from_scratch: bool
    tries_depths: bool  # whether the head may read other blocks than the last


@dataclass(frozen=True, kw_only=True)
class FineTunePlan(Plan):
    frozen_blocks: int  # the stem is frozen with them
    cached: bool  # whether training starts from the cached output of the frozen blocks
    tokens_kept: float  # the share of a ViT's patches that most steps use
    smallest_crop: float  # as a share of the image's area

    def describe(self) -> str:
        if not self.trains:
            return "keep the closed-form head, and train nothing more"
        layers = f"all but the first {self.frozen_blocks} blocks" if self.frozen_blocks else "every layer"
        return f"train {layers}, {super().describe()}"


@dataclass(frozen=True, kw_only=True)
class ScratchPlan(Plan):
    strength: float  # of the augmentation, 0 to 1. The recipe's full strength would hold a short run back.
    smallest_crop: float


def plan_classifier(facts: Facts, spec: Spec) -> ClassifierPlan:
    size = _input_size(facts, spec)
    cost = gmacs(spec.backbone, size)
    is_tiny = cost < _TINY_GMACS and max(size) < _SMALLEST_SIDE and facts.options.tune != "head"
    # Where there is time to train the blocks, the model keeps its usual form, which timm can hold too.
    is_short = facts.gmacs < _EPOCHS_FOR_CROPS * 3 * cost * len(facts.dataset.train)
    relies_on_head = facts.options.tune == "head" or (is_short and not facts.options.tune)
    return ClassifierPlan(
        size=size,
        validation_images=facts.validation_images(cost),
        from_scratch=facts.options.scratch or is_tiny,
        tries_depths=relies_on_head and facts.device == "cpu",
    )


def plan_fine_tune(
    facts: Facts,
    backbone: BackboneSpec,
    classifier: ClassifierPlan,
    blocks: int,
    accuracies: Accuracies,
    affordable_epochs: float,
    is_cached: bool,
) -> FineTunePlan:
    """What to train after the frozen pass, given the closed-form head's `accuracies`.

    `affordable_epochs` of training every layer fit in the time left. `is_cached` tells whether the activations at half
    depth are cached for every image.
    """
    options = facts.options
    images = len(facts.dataset.train)
    on_cpu = facts.device == "cpu"
    needs_all_layers = accuracies.last_block is not None and accuracies.last_block < _ACCURACY_TO_FREEZE
    upper_half = not options.tune and not (needs_all_layers and affordable_epochs > 1)
    crops = affordable_epochs > _EPOCHS_FOR_CROPS if options.minutes else not on_cpu
    frozen_blocks = 0
    if upper_half:
        frozen_blocks = blocks // 2
    elif not options.tune and backbone.channels == 3 and 2 * max(facts.typical_size) <= max(classifier.size):
        frozen_blocks = blocks // 6  # the first blocks read fine detail, and much enlarged pictures have none
    batch = 16 if frozen_blocks or not on_cpu else 8
    epochs = min(max(round(3000 / images), 4), 12) * (1 if on_cpu else 2)
    # Without validation images, nothing could show that further training does no harm.
    is_enough = not facts.dataset.val or (accuracies.head or 0) >= _ACCURACY_TO_STOP
    is_asked = bool(options.tune or options.minutes or options.epochs or options.learning_rate or options.batch)
    cached = is_cached and upper_half and not crops
    # The shortest training is two steps and a validation, counted in forward passes. An epoch costs three an image.
    fewest_passes = (2 * batch + len(facts.dataset.val)) * (0.5 if cached else 1)
    has_time = 3 * images * affordable_epochs > fewest_passes
    return FineTunePlan(
        trains=options.tune != "head" and has_time and (is_asked or not is_enough),
        frozen_blocks=frozen_blocks,
        cached=cached,
        tokens_kept=0.5 if crops else 0.35 if upper_half else 0.25,
        smallest_crop=0.7 if crops or not backbone.can_drop_patches else 1.0,
        epochs=epochs,
        batch=batch,
        rate=backbone.fine_tuning_rate * math.sqrt(batch / 16),
        layer_decay=0.85,
        validations=6 if crops or epochs > 4 else 2,
        validation_images=classifier.validation_images,
        patience=4,
        validate_first=True,
    )


def plan_scratch(facts: Facts, backbone: BackboneSpec, classifier: ClassifierPlan) -> ScratchPlan:
    images = len(facts.dataset.train)
    epoch_gmacs = 3 * gmacs(backbone, classifier.size) * images
    epochs = facts.options.epochs or min(max(round(_SCRATCH_GMACS[facts.device] / epoch_gmacs), 5), 100)
    expected_epochs = facts.gmacs / epoch_gmacs / 2 if facts.options.minutes else epochs
    strength = min(expected_epochs / _EPOCHS_FOR_FULL_STRENGTH, 1.0)
    batch = min(max(images // 60, 8), 64 if facts.device == "cpu" else 256)
    return ScratchPlan(
        strength=strength,
        smallest_crop=1 - strength**0.5 * (0.3 if max(classifier.size) <= 64 else 0.8),
        epochs=epochs,
        batch=batch,
        rate=1e-3 * (batch / 32) ** 0.5 * min(192 / backbone.stages[0].width, 1),
        average=True,
        validation_images=classifier.validation_images,
    )


def _input_size(facts: Facts, spec: Spec) -> Size:
    """The size asked for. Otherwise the model's, or less where the images are small or the time is short."""
    options = facts.options
    if options.size is not None:
        return replace(spec.preprocess, fit="squash").at(options.size).size or facts.typical_size
    trained = spec.preprocess.fixed_size or (224, 224)
    if max(trained) <= _SMALLEST_SIDE or trained[0] != trained[1]:
        return trained
    largest = _CPU_SIDE if options.model is None and facts.device == "cpu" else trained[0]
    sides = spec.backbone.useful_sides(_SMALLEST_SIDE, largest, trained[0])
    useful = next((side for side in sides if side >= max(facts.typical_size)), sides[-1])
    images = len(facts.dataset.train) + len(facts.dataset.val)
    # For the default model's closed-form head, larger inputs do more than the few steps that would fit in their time.
    is_default = options.model is None and not (options.scratch or options.teacher or options.tune == "full")
    pass_share = 2 / 3 if is_default and facts.device == "cpu" and images < FEW_IMAGES else 1 / 3
    gmacs_each = pass_share * facts.gmacs / images
    affordable = [side for side in sides if side <= useful and gmacs(spec.backbone, (side, side)) <= gmacs_each]
    side = max(affordable, default=sides[0])
    return side, side
