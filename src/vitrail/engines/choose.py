"""The fastest engine that can run a model on a device."""

import logging
from importlib.util import find_spec

from vitrail.checkpoints import Checkpoint
from vitrail.engines.base import Engine, Mismatch
from vitrail.spec import ResNetSpec

log = logging.getLogger(__name__)


def choose_engine(checkpoint: Checkpoint, method: str, device: str, precision: str) -> Engine:
    spec = checkpoint.spec
    # The export of a transformer backbone holds one input size, and an export for each image would never repay itself.
    exportable = spec.preprocess.fixed_size or isinstance(spec.backbone, ResNetSpec)
    if device == "cpu" and exportable and find_spec("openvino"):
        from vitrail.engines.cpu import OpenVINOEngine, has_bf16

        if precision != "bf16" or has_bf16():  # only PyTorch can emulate it
            try:
                return OpenVINOEngine(checkpoint, method, precision)
            except Mismatch as error:
                log.warning("PyTorch runs this model, more slowly, because %s.", error)
    if device.startswith("cuda"):
        from vitrail.engines.cuda import CudaEngine

        return CudaEngine(checkpoint.module(), spec.preprocess, method, device, precision, spec.fp8)
    from vitrail.engines.pytorch import TorchEngine

    return TorchEngine(checkpoint.module(), spec.preprocess, method, device, precision)
