"""On a GPU these tests run the compiled kernels in bf16. Elsewhere they run in Triton's interpreter, which has fp16."""

import os

import pytest
import torch

pytest.importorskip("triton")


@pytest.fixture(scope="session")
def device():
    return "cpu" if os.environ.get("TRITON_INTERPRET") else "cuda"


@pytest.fixture(scope="session")
def dtype(device):
    return torch.float16 if device == "cpu" else torch.bfloat16


@pytest.fixture(scope="session")
def close(dtype):
    """Asserts that a result is within a few roundings of its reference, relative to the reference's norm."""

    def check(result, expected, roundings=2):
        assert result.shape == expected.shape
        error = (result.detach().float() - expected.detach()).norm() / expected.detach().norm()
        assert error <= roundings * torch.finfo(dtype).eps

    return check


@pytest.fixture(autouse=True)
def trusting(request, monkeypatch, device):
    """No twin may stand in for a kernel here, or a wrong kernel would pass."""
    from vitrail.kernels import modules, operation

    torch.manual_seed(0)
    monkeypatch.setattr(modules, "DEVICE_TYPES", {device})
    if device == "cpu" and "test_operation" not in request.node.nodeid:
        monkeypatch.setattr(operation, "_agrees", lambda *_: True)
    yield
    assert all(operation.verdicts.values())
