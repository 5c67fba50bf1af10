"""A kernel is tried before it is trusted."""

import pytest
import torch
from torch import Tensor

from vitrail.kernels import operation
from vitrail.kernels.fuse import works_on

FAULTS = {
    "right": lambda x: 2 * x,
    "wrong": lambda x: 2 * x.flip(1),
    "not_finite": lambda x: x * torch.nan,
    "broken": lambda x: x.no_such_compiler(),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_twin_stands_in_for_a_faulty_kernel(monkeypatch, caplog, fault):
    calls = []

    def launch(x: Tensor) -> Tensor:
        calls.append(len(x))
        return FAULTS[fault](x)

    launch.__name__ = f"test_{fault}"
    double = operation.operation(lambda x: x + x, operation.like_first, batched="x")(launch)
    with monkeypatch.context() as patch:
        patch.setattr(operation, "verdicts", {})
        for x in torch.zeros(3, 8), torch.randn(5, 8):
            assert torch.equal(double(x), 2 * x)
    assert calls == ([1, 3, 5] if fault == "right" else [1])
    assert len(caplog.records) == (fault != "right")


def test_the_simplest_kernel_passes_its_trial(device):
    assert works_on(torch.device(device))
