"""What MAE and CLIP choose alike: the encoder to start from, its input size and the batch."""

import math
from dataclasses import replace

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError, VitrailError
from vitrail.nn import build
from vitrail.planning.layers import gmacs
from vitrail.spec import Preprocess, Size, Spec
from vitrail.training.job import Job
from vitrail.training.sizing import typical_size

_SMALL_SIDE = 64  # pixels
_FEWEST_PATCHES = 7  # along a side
_FEWEST_BATCHES = 32  # in an epoch


def starting_point(job: Job, published: str, family: str, otherwise: str) -> Checkpoint:
    """`--model` or else `published`, at one input size.

    Under `--scratch`, the default is the preset of `family` that suits the images, at their size.
    `otherwise` tells someone who cannot get `published` what to do.
    """
    options = job.options
    options.refuse("tune", "teacher", "detector", task="without class labels")
    side = math.sqrt(math.prod(typical_size(job.dataset)))
    preset = f"{family}_{'micro' if side <= _SMALL_SIDE else 'tiny'}"
    try:
        source = job.source(preset if options.scratch else published)
    except VitrailError as error:
        if options.model or options.arch:
            raise
        raise VitrailError(f"{published} is not at hand, so {otherwise} ({error})") from error

    backbone, preprocess = source.spec.backbone, source.spec.preprocess
    if not preprocess.fixed_size:
        preprocess = replace(preprocess, size=Preprocess.size, fit="squash")
    preprocess = preprocess.at(options.size)
    if not preprocess.size:
        raise UsageError("training without class labels needs one size for all images: give --size a number")
    if not (options.scratch and backbone.global_attention):
        return replace(source, spec=replace(source.spec, preprocess=preprocess))
    enough = backbone.stride * max(math.ceil(side / backbone.stride), _FEWEST_PATCHES)
    height, width = preprocess.size if options.size else (min(length, enough) for length in preprocess.size)
    backbone = backbone.at_size((height, width))
    spec = replace(source.spec, backbone=backbone, preprocess=preprocess.at((height, width)))
    return Checkpoint.from_module(spec, build(spec))


def batch_size(job: Job, spec: Spec, most: int) -> int:
    """At most `most`, and fewer for a model that fills memory or for data that would give too few steps."""

    def choose() -> int:
        affordable = (512 if job.device == "cpu" else 2048) / gmacs(spec.backbone, _size(spec))
        return int(min(most, max(affordable, 8), max(len(job.dataset.train) // _FEWEST_BATCHES, 16)))

    return job.decide("batch", choose)


def is_small(spec: Spec) -> bool:
    return max(_size(spec)) <= _SMALL_SIDE


def _size(spec: Spec) -> Size:
    assert spec.preprocess.size
    return spec.preprocess.size
