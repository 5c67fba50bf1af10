"""Learning class labels: by fine-tuning, or under the DeiT recipe from scratch."""

import logging
from dataclasses import replace

from vitrail.errors import VitrailError
from vitrail.spec import ClassifierSpec
from vitrail.training.classification.finetune import start_fine_tune
from vitrail.training.classification.plan import plan_classifier, plan_scratch
from vitrail.training.classification.scratch import FromScratch
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner

log = logging.getLogger(__name__)

_IMAGES_FOR_SCRATCH = 100_000


def create(job: Job) -> Learner:
    options = job.options
    dataset = job.dataset
    options.refuse("detector", task="a classifier")
    if len(dataset.labels) < 2 and not dataset.multi_label:
        raise VitrailError(f"a classifier needs at least two classes, and the data has only {dataset.labels[0]!r}")
    untrained = "hybrid_micro" if options.scratch and max(job.facts().typical_size) <= 64 else "hybrid_tiny"
    source = job.source(untrained if options.scratch else "dinov2_small")
    if options.scratch and len(dataset.train) < _IMAGES_FOR_SCRATCH:
        log.warning("With %d images, a pretrained start will do better: leave out --scratch.", len(dataset.train))
    if not options.scratch and source.spec.labels not in ((), dataset.labels):
        log.info("The model has other classes, so it gets a new head for these %d.", len(dataset.labels))

    variant = source.spec.backbone.for_classifier(
        teacher=bool(options.teacher), after_mae=source.spec.task == "reconstruct"
    )
    spec, backbone = backbone_of(source, len(dataset.labels), variant)
    facts = job.facts()
    plan = job.adopt(plan_classifier(facts, spec))
    # The whole picture is used: what decides a user's class need not lie in the middle.
    preprocess = replace(spec.preprocess, size=plan.size, fit="squash", crop_fraction=1.0)
    head = ClassifierSpec(multi_label=dataset.multi_label)
    spec = replace(spec, head=head, labels=dataset.labels, preprocess=preprocess)
    if plan.from_scratch:
        return FromScratch(job, spec, backbone, job.adopt(plan_scratch(facts, spec.backbone, plan)))
    return start_fine_tune(job, spec, backbone, plan)
