"""Learning class labels: by fine-tuning, or under the DeiT recipe from scratch."""

import logging
from dataclasses import replace

from vitrail.errors import VitrailError
from vitrail.planning import gmacs
from vitrail.spec import ClassifierSpec, Size, Spec
from vitrail.training.job import Job, backbone_of
from vitrail.training.sizing import typical_size
from vitrail.training.task import Task
from vitrail.training.tasks.finetune import FineTune
from vitrail.training.tasks.scratch import FromScratch

log = logging.getLogger(__name__)

_SMALLEST_SIDE = 112  # a pretrained backbone needs about this much, however small the images are
_CPU_SIDE = 196  # DINOv2 was trained at many sizes: nearly the accuracy of 224 for three quarters of its cost
_TOY_GMACS = 0.2  # a model this small is trained hard even when it starts from weights
_IMAGES_FOR_SCRATCH = 100_000


def create(job: Job) -> Task:
    options, dataset = job.options, job.dataset
    options.refuse("detector", task="a classifier")
    if len(dataset.labels) < 2 and not dataset.multi_label:
        raise VitrailError(f"a classifier needs at least two classes, and the data has only {dataset.labels[0]!r}")
    own_size = typical_size(dataset)
    untrained = "hybrid_micro" if max(own_size) <= 64 else "hybrid_tiny"
    source = job.source(untrained if options.scratch else "dinov2_small")
    if options.scratch and len(dataset.train) < _IMAGES_FOR_SCRATCH:
        log.warning("With %d images, a pretrained start will do better: leave out --scratch.", len(dataset.train))
    if not options.scratch and source.spec.labels not in ((), dataset.labels):
        log.info("The model has other classes, so it gets a new head for these %d.", len(dataset.labels))

    variant = source.spec.backbone.for_classifier(
        teacher=bool(options.teacher), after_mae=source.spec.task == "reconstruct"
    )
    spec, backbone = backbone_of(source, len(dataset.labels), variant)
    size = job.decide("size", lambda: _size(job, spec, own_size))
    # The whole picture is used: what decides a user's class need not lie in the middle.
    preprocess = replace(spec.preprocess, size=size, fit="squash", crop_fraction=1.0)
    head = ClassifierSpec(multi_label=dataset.multi_label)
    spec = replace(spec, head=head, labels=dataset.labels, preprocess=preprocess)
    toy = gmacs(spec.backbone, size) < _TOY_GMACS and max(size) < _SMALLEST_SIDE and options.tune != "head"
    return (FromScratch if options.scratch or toy else FineTune)(job, spec, backbone)


def _size(job: Job, spec: Spec, own: Size) -> Size:
    """The size asked for. Otherwise the model's, less where the images are small or the time is short."""
    if job.options.size is not None:
        return replace(spec.preprocess, fit="squash").at(job.options.size).size or own
    backbone, trained = spec.backbone, spec.preprocess.fixed_size or (224, 224)
    if max(trained) <= _SMALLEST_SIDE or trained[0] != trained[1]:
        return trained
    largest = _CPU_SIDE if job.options.model is None and job.device == "cpu" else trained[0]
    sides = backbone.useful_sides(_SMALLEST_SIDE, largest, trained[0])
    useful = next((side for side in sides if side >= max(own)), sides[-1])
    per_image = job.affordable_gmacs() / 3 / (len(job.dataset.train) + len(job.dataset.val))
    side = max(
        (side for side in sides if side <= useful and gmacs(backbone, (side, side)) <= per_image), default=sides[0]
    )
    return side, side
