"""Choosing the engine for a pass over the data with weights that do not change."""

import logging
from importlib.util import find_spec

import numpy as np
from torch import nn

from vitrail.data.preprocess import Prepared, prepare_each
from vitrail.engines.base import Engine, warn_of_fallback
from vitrail.engines.pytorch import TorchEngine
from vitrail.nn.backbone import backbone_in
from vitrail.planning import gmacs
from vitrail.spec import Preprocess
from vitrail.training.job import Job
from vitrail.training.sampling import class_balanced_order

log = logging.getLogger(__name__)

# An export takes about this long on one core, and longer for each GMAC that the model spends on an image.
_EXPORT_SECONDS = 4.0
_EXPORT_SECONDS_A_GMAC = 0.7
_GMACS_TO_REPAY_A_SECOND = {"int8": 200, "float": 800}  # for each kind of OpenVINO graph, the fastest first
_EXPORT_SHARE = 0.35  # of the time left in a timed run, at most
_PICTURES_CHECKED = 8
_MAX_NOISE = 0.1  # the squared error of int8 features, as a share of the features' variance between pictures


def frozen_engine(
    job: Job, module: nn.Module, preprocess: Preprocess, method: str, images: int = 0, settings: object = None
) -> Engine:
    """The quickest engine for that many `images` of `preprocess.size`. It may round, so no figure may come from it.

    `method` may use no weights but the backbone's. `settings` holds whatever else decides what it computes.
    Without a time limit, the choice depends neither on the cache nor on the clock, so that a run can be repeated.
    """
    pytorch = TorchEngine(module.eval(), preprocess, method, job.device, job.precision)
    size = preprocess.fixed_size
    if job.device != "cpu" or job.precision == "bf16" or not size or not find_spec("openvino"):
        return pytorch
    gmacs_each = gmacs(backbone_in(module).spec, size)
    export_seconds = _EXPORT_SECONDS + _EXPORT_SECONDS_A_GMAC * gmacs_each
    engines: dict[str, Engine] = {"pytorch": pytorch}

    def load(kind: str, may_export: bool) -> None:
        from vitrail.engines.frozen import FrozenEngine, FrozenMethod, NotCached

        frozen = FrozenMethod(module, method, preprocess, settings)
        try:
            engines[kind] = FrozenEngine(frozen, kind == "int8", job.precision, may_export, lambda: pytorch)
        except NotCached:
            log.debug("there is no time to export the backbone")
        except Exception as error:  # exporting, converting and compiling each raise classes of their own
            warn_of_fallback(error)

    def choose() -> str:
        for kind, gmacs_to_repay in _GMACS_TO_REPAY_A_SECOND.items():
            is_allowed = kind == "float" or job.precision == "auto"
            if is_allowed and images * gmacs_each > gmacs_to_repay * export_seconds:
                load(kind, may_export=export_seconds * job.clock.slowdown() < _EXPORT_SHARE * job.clock.left())
            if kind in engines and (kind == "float" or _is_faithful(engines[kind], pytorch, job, preprocess)):
                return kind
        return "pytorch"

    kind = job.decide(f"engine to {method}", choose)
    if kind not in engines:  # the first rank chose it, or the run is being resumed
        load(kind, may_export=True)
    return engines.get(kind, pytorch)


def _is_faithful(rounded: Engine, exact: Engine, job: Job, preprocess: Preprocess) -> bool:
    """Whether rounding changes each output far less than the outputs for a few training images differ."""
    samples = class_balanced_order(job.dataset.train, seed=0)[:_PICTURES_CHECKED]
    prepared = prepare_each([sample.path for sample in samples], preprocess)
    pictures = [each.pixels for each in prepared if isinstance(each, Prepared)]
    outputs, references = (map(np.stack, zip(*engine.run(pictures), strict=True)) for engine in (rounded, exact))
    for output, reference in zip(outputs, references, strict=True):
        if not np.square(output - reference).mean() < _MAX_NOISE * reference.var(0).mean():
            log.info("Int8 is too coarse for these images, so the backbone runs in floats.")
            return False
    return True
