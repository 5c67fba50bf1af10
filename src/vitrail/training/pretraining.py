"""What MAE and CLIP choose alike: the encoder to start from, its input size and the plan."""

import math
from dataclasses import replace

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError, VitrailError
from vitrail.nn import build
from vitrail.planning.layers import gmacs
from vitrail.spec import CLIPSpec, Preprocess, Size, Spec
from vitrail.training.job import Job
from vitrail.training.plan import Facts, Plan

_SMALL_SIDE = 64  # pixels
_MIN_PATCHES = 7  # along a side
_MIN_BATCHES = 32  # in an epoch
_MIN_STEPS = 20  # of a timed run


def starting_point(job: Job, published: str, family: str, otherwise: str) -> Checkpoint:
    """`--model` or else `published`, at one input size.

    Under `--scratch`, the default is the preset of `family` that suits the images, at their size.
    `otherwise` tells someone who cannot get `published` what to do.
    """
    options = job.options
    options.refuse("tune", "teacher", "detector", task="without class labels")
    side = math.sqrt(math.prod(job.facts().typical_size))
    preset = f"{family}_{'micro' if side <= _SMALL_SIDE else 'tiny'}"
    try:
        source = job.source(preset if options.scratch else published)
    except VitrailError as error:
        if options.model or options.arch:
            raise
        raise VitrailError(f"{published} is not available, so {otherwise} ({error})") from error

    backbone = source.spec.backbone
    preprocess = source.spec.preprocess
    if not preprocess.fixed_size:
        preprocess = replace(preprocess, size=Preprocess.size, fit="squash")
    preprocess = preprocess.at(options.size)
    if not preprocess.size:
        raise UsageError("training without class labels needs one size for all images: give --size a number")
    if not (options.scratch and backbone.global_attention):
        return replace(source, spec=replace(source.spec, preprocess=preprocess))
    enough = backbone.stride * max(math.ceil(side / backbone.stride), _MIN_PATCHES)
    height, width = preprocess.size if options.size else (min(length, enough) for length in preprocess.size)
    backbone = backbone.at_size((height, width))
    spec = replace(source.spec, backbone=backbone, preprocess=preprocess.at((height, width)))
    return Checkpoint.from_module(spec, build(spec))


def plan_mae(facts: Facts, spec: Spec, has_decoder: bool) -> Plan:
    plan = _plan(facts, spec, largest_batch=256)
    scale = (plan.batch / 256) ** 0.5
    if facts.options.scratch:
        return replace(plan, epochs=100, rate=0.3 / spec.backbone.stages[-1].width * scale)
    if has_decoder:
        return replace(plan, epochs=20, rate=2e-4 * scale, patience=3, validate_first=True)
    return replace(plan, epochs=20, backbone_rate=0.1, layer_decay=0.9)  # the new decoder has the most to learn


def plan_clip(facts: Facts, spec: Spec, has_text_tower: bool) -> Plan:
    assert isinstance(spec.head, CLIPSpec)
    plan = _plan(facts, spec, largest_batch=64 if is_small(spec) and not has_text_tower else 256)
    if has_text_tower:
        rate = 1e-5 * (CLIPSpec.width / spec.head.width) ** 2  # a narrow model needs larger steps
        return replace(plan, epochs=10, rate=rate, patience=3, validate_first=True)
    if facts.options.scratch:
        return replace(plan, epochs=30, rate=min(0.15 / spec.backbone.features, 1e-3))
    # The new text tower learns to match the images' vectors, which should move little meanwhile.
    return replace(plan, epochs=15, backbone_rate=0.05, layer_decay=0.8, patience=3)


def _plan(facts: Facts, spec: Spec, largest_batch: int) -> Plan:
    """The batch is smaller for a model that fills memory, and for data that would give too few steps."""
    cost = gmacs(spec.backbone, _size(spec))
    fitting = (512 if facts.device == "cpu" else 2048) / cost
    batch = int(min(largest_batch, max(fitting, 8), max(len(facts.dataset.train) // _MIN_BATCHES, 16)))
    if facts.gmacs < math.inf:  # a timed run needs enough steps to learn, and a step short enough to end on time
        batch = min(batch, max(int(facts.gmacs / (3 * cost * _MIN_STEPS)), 4))
    return Plan(epochs=1, batch=batch, rate=5e-4, validation_images=facts.validation_images(cost, least=16))


def is_small(spec: Spec) -> bool:
    return max(_size(spec)) <= _SMALL_SIDE


def _size(spec: Spec) -> Size:
    assert spec.preprocess.size
    return spec.preprocess.size
