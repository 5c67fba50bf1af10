import copy

import pytest
import torch
from support import randomise
from torch.utils._python_dispatch import TorchDispatchMode

from vitrail.engines import cpu
from vitrail.engines.devices import autocast
from vitrail.engines.runtime import ov
from vitrail.nn import build
from vitrail.spec import ResNetSpec, Spec


class FaultyKernel(TorchDispatchMode):
    """Gives the weight gradient that oneDNN 3.12 gives with AVX-512 when its scratch memory holds NaN."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        results = operation(*args, **(kwargs or {}))
        if operation is torch.ops.aten.convolution_backward.default:
            _, x, weight, _, stride, *_ = args
            if x.dtype == torch.bfloat16 and x.shape[-1] < stride[-1] and weight.shape[-1] > 1:
                results[1].fill_(torch.nan)
        return results


def test_a_resnet_has_the_right_gradients_on_maps_one_pixel_wide():
    exact = randomise(build(Spec(backbone=ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False))))
    rounded = copy.deepcopy(exact)
    images = torch.randn(2, 3, 40, 16, generator=torch.Generator().manual_seed(0))
    for module, precision in [(exact, "fp32"), (rounded, "bf16")]:
        with autocast("cpu", precision):
            loss = module.embed(images).float().square().mean()
        with FaultyKernel():
            loss.backward()
    for expected, found in zip(exact.parameters(), rounded.parameters(), strict=True):
        assert torch.cosine_similarity(expected.grad.flatten(), found.grad.flatten(), dim=0) > 0.9


@pytest.mark.parametrize(
    ("default", "precision", "expected"),
    [("f32", "auto", "f32"), ("f32", "bf16", "bf16"), ("bf16", "auto", "bf16"), ("bf16", "fp32", "f32")],
)
def test_auto_is_bf16_only_where_openvino_chooses_it(monkeypatch, default, precision, expected):
    """A processor with only avx2_vnni_2 lists BF16 as a capability, but its default is f32."""

    class Core:
        def get_property(self, device, name):
            return getattr(ov.Type, default) if name == "INFERENCE_PRECISION_HINT" else ["BF16", "FP32"]

    monkeypatch.setattr(cpu, "core", Core)
    assert cpu.number_type(precision) == expected
