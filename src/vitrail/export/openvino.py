"""OpenVINO's pair of files: NAME.xml and NAME.bin, or a folder with model.xml and model.bin."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from vitrail.checkpoints import Checkpoint
from vitrail.engines.convert import to_openvino
from vitrail.engines.runtime import ov
from vitrail.export.placing import exporting
from vitrail.export.portable import INPUT, Portable
from vitrail.nn.cascade import Cascade
from vitrail.seals import PRODUCER


class _Branching(nn.Module):
    """A cascade whose passes are traced, so that the branch between them, which tracing cannot record, compiles."""

    def __init__(self, cascade: Cascade, images: Tensor) -> None:
        super().__init__()
        self.quick, self.full = (
            torch.jit.trace(part, images, check_trace=False) for part in (cascade.quick, cascade.full)
        )
        self.margin = cascade.margin

    forward = Cascade.forward


def write(checkpoint: Checkpoint, path: Path) -> None:
    folder = None if path.suffix.lower() == ".xml" else path
    xml = folder / "model.xml" if folder else path
    with exporting(checkpoint, [xml.with_suffix(".bin"), xml], folder) as drafts:
        portable = Portable(checkpoint)
        draft = drafts / xml.with_suffix(".xml").name  # OpenVINO takes only a lower-case suffix
        model = _convert(portable)
        try:
            ov.save_model(model, draft, compress_to_fp16=False)
        except RuntimeError as error:
            raise OSError(f"cannot write {xml}: {str(error).strip().splitlines()[-1]}") from error
        portable.check(draft, "the OpenVINO export")
        draft.replace(drafts / xml.name)


def _convert(portable: Portable) -> ov.Model:
    if isinstance(cascade := portable.graph.module, Cascade):
        images = portable.graph.normalise(torch.from_numpy(portable.example))
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            portable.graph.module = torch.jit.script(_Branching(cascade, images))
    model = to_openvino(portable.graph, portable.example, (-1, *(portable.size or (-1, -1)), 3))
    for port, name in zip([*model.inputs, *model.outputs], [INPUT, *portable.outputs], strict=True):
        port.get_tensor().set_names({name})
    for name, value in portable.metadata().items():
        model.set_rt_info(value, [PRODUCER, name])
    return model
