"""OpenVINO's pair of files: NAME.xml and NAME.bin, or a folder with model.xml and model.bin."""

from pathlib import Path

import numpy as np

from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints.exports import OPENVINO_FILE
from vitrail.engines.convert import to_openvino
from vitrail.engines.exported import INPUT, pass_input
from vitrail.engines.runtime import ops, ov
from vitrail.export.placing import exporting
from vitrail.export.portable import Part, Portable
from vitrail.seals import PRODUCER


def write(checkpoint: Checkpoint, path: Path) -> None:
    folder = None if path.suffix.lower() == ".xml" else path
    xml = folder / OPENVINO_FILE if folder else path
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
    parts = [_convert_part(portable, part) for part in portable.parts()]
    if portable.passes:
        outputs = [_join(portable, parts)]
        outputs[0].set_names(set(portable.outputs))
    else:
        outputs = _returned(parts[0])[: len(portable.outputs)]
    model = ov.Model(outputs, parts[0].get_parameters())
    for name, value in portable.metadata().items():
        model.set_rt_info(value, [PRODUCER, name])
    return model


def _convert_part(portable: Portable, part: Part) -> ov.Model:
    model = to_openvino(part.graph, portable.example, portable.shape)
    for port, name in zip([*model.inputs, *_returned(model)], [INPUT, *part.tensors], strict=True):
        port.set_names({name})
    return model


def _returned(model: ov.Model) -> list[ov.Output]:
    return [result.input_value(0) for result in model.get_results()]


def _join(portable: Portable, passes: list[ov.Model]) -> ov.Output:
    """The logits of a cascade: each pass replaces the answers that the ones before it were unsure of."""
    answers = _returned(passes[0])
    is_unsure = ops.constant(True)
    for least, name, model in zip(portable.margins.values(), portable.passes[1:], passes[1:], strict=True):
        is_unsure = ops.logical_and(is_unsure, ops.less(answers[1], np.float32(least)))
        earlier = answers[:1] if name == "full" else answers
        answers = _answer_again(passes[0].input(), is_unsure, earlier, model, name)
    return answers[0]


def _answer_again(
    images: ov.Output, is_unsure: ov.Node, answers: list[ov.Output], model: ov.Model, name: str
) -> list[ov.Output]:
    """`answers`, with the unsure rows replaced by `model`'s. It runs only if there are any."""
    branch = ops.if_op(ops.reduce_logical_or(is_unsure, 0).output(0))
    rows = ops.reshape(ops.non_zero(is_unsure), [-1], False).output(0)

    # Each side of the branch reads the tensors around it through parameters of its own.
    all_images, indices, *to_replace = map(_parameter_like, [images, rows, *answers])
    to_keep = list(map(_parameter_like, answers))
    unsure_images = ops.gather(all_images, indices, 0).output(0)
    model.input().replace(unsure_images)
    unsure_images.set_names({pass_input(name)})
    updates = zip(to_replace, _returned(model), strict=False)
    replaced = [ops.result(ops.scatter_update(old, indices, new, 0)) for old, new in updates]
    kept = list(map(ops.result, to_keep))
    branch.set_function(0, ov.Model(replaced, [all_images, indices, *to_replace]))
    branch.set_function(1, ov.Model(kept, to_keep))
    branch.set_input(images, all_images, None)
    branch.set_input(rows, indices, None)
    for tensors in zip(answers, to_replace, to_keep, strict=True):
        branch.set_input(*tensors)
    return [branch.set_output(*results) for results in zip(replaced, kept, strict=True)]


def _parameter_like(tensor: ov.Output) -> ov.Node:
    return ops.parameter(tensor.partial_shape, tensor.element_type)
