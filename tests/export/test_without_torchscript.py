import numpy as np
import pytest
import torch
from support import noise_image, tiny_model

import vitrail
from vitrail.engines.cpu import OpenVINOEngine


def test_the_engine_and_both_exports_need_no_torchscript(tmp_path, monkeypatch):
    used = []

    def refuse(*_, **__):
        used.append(True)  # in case a library catches the error and tries another way
        pytest.fail("TorchScript was used")

    for name in "trace", "trace_module", "script", "freeze", "_get_trace_graph":
        monkeypatch.setattr(torch.jit, name, refuse)
    for name in "_create_graph_by_tracing", "_create_function_from_trace":
        monkeypatch.setattr(torch._C, name, refuse)
    model = vitrail.load(tiny_model(tmp_path / "model"), device="cpu")
    assert isinstance(model.runner.engine(), OpenVINOEngine)
    assert np.isfinite(model.predict(noise_image()).scores).all()
    model.export(tmp_path / "model.onnx", "onnx")
    model.export(tmp_path / "model.xml", "openvino")
    assert not used
