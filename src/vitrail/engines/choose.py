"""The fastest engine that can run a model on a device."""

from functools import partial
from importlib.util import find_spec

from vitrail.checkpoints import Checkpoint
from vitrail.engines.base import Engine, warn_of_fallback
from vitrail.threads import within_quota


def choose_engine(checkpoint: Checkpoint, method: str, device: str, precision: str) -> Engine:
    spec = checkpoint.spec
    if checkpoint.export:
        from vitrail.engines.exported import ExportEngine

        return ExportEngine(checkpoint, method, precision)
    if device.startswith("cuda"):
        from vitrail.engines.cuda import CudaEngine

        return CudaEngine(checkpoint.module(), spec.preprocess, method, device, precision, spec.fp8)
    torch_engine = partial(_torch_engine, checkpoint, method, device, precision)
    # The export of a transformer backbone holds one input size, and an export for each image would never repay itself.
    exportable = spec.preprocess.fixed_size or spec.backbone.any_size_graph
    if device == "cpu" and exportable and find_spec("openvino"):
        try:
            from vitrail.engines.cpu import OpenVINOEngine, has_bf16

            if precision != "bf16" or has_bf16():  # only PyTorch can emulate it
                return OpenVINOEngine(checkpoint, method, precision, torch_engine)
        except Exception as error:  # exporting, converting and compiling each raise classes of their own
            engine = torch_engine()  # if the checkpoint is at fault, this raises before the warning
            warn_of_fallback(error)
            return engine
    return torch_engine()


def _torch_engine(checkpoint: Checkpoint, method: str, device: str, precision: str) -> Engine:
    from vitrail.engines.pytorch import TorchEngine

    with within_quota():
        return TorchEngine(checkpoint.module(), checkpoint.spec.preprocess, method, device, precision)
