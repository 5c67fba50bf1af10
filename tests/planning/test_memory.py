import re
from functools import partial
from itertools import accumulate

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vitrail import VitrailError
from vitrail.nn.backbone import build_backbone
from vitrail.planning import check_fits, limits, peak_memory
from vitrail.spec import ResNetSpec, Spec, SwinSpec, ViTSpec
from vitrail.threads import cgroup_folders

SMALL = {"width": 96, "depth": 4, "heads": 3}
CASES = {
    "vit": (ViTSpec(**SMALL, patch=8), (160, 200)),
    "vit_mostly_weights": (ViTSpec(**SMALL), (32, 32)),
    "dinov2": (ViTSpec(**SMALL, patch=14, layer_scale=True, pooling="class_and_mean"), (280, 280)),
    "hybrid": (ViTSpec(**SMALL, stem="conv"), (224, 224)),
    "merging": (ViTSpec(**SMALL, patch=4, keep=(0.9, 0.5, 0.3, 0.3)), (128, 128)),
    "swin": (SwinSpec(width=32, depths=(2, 2, 2), heads=(1, 2, 4), windows=(7, 7, 7)), (200, 160)),
    "resnet": (ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False), (256, 256)),
    "bottleneck": (ResNetSpec(depths=(2, 1, 1, 1)), (224, 224)),
}


def allocated_peak(work):
    """The most bytes that PyTorch's allocator held for `work`."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # each thread has scratch space, which would count beside models this small
    with torch.autograd.profiler.profile(profile_memory=True) as profile:
        work()
    torch.set_num_threads(threads)
    events = [event for event in profile.kineto_results.events() if event.name() == "[memory]"]
    return max(accumulate(event.nbytes() for event in sorted(events, key=lambda event: event.start_ns())))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_the_peak_is_within_a_quarter_of_what_pytorch_allocates(name, training):
    spec, size = CASES[name]

    def work():
        module = build_backbone(spec).train(training)
        optimiser = torch.optim.AdamW(module.parameters(), fused=True)
        for _ in range(1 + training):  # the first step makes the optimiser's state
            with torch.set_grad_enabled(training):
                loss = module(torch.randn(2, 3, *size)).sum()
            if training:
                loss.backward()
                optimiser.step()
                optimiser.zero_grad()

    ratio = peak_memory(spec, size, training=training, batch=2) / allocated_peak(work)
    print(f"{name}: predicted / measured = {ratio:.2f}")
    assert ratio == pytest.approx(1, abs=0.25)


@given(
    st.sampled_from([ViTSpec(), ViTSpec(keep=(0.5,) * 12), SwinSpec(), ResNetSpec()]),
    st.tuples(st.integers(8000, 10**6), st.integers(8000, 10**6)),
    st.booleans(),
)
def test_a_refusal_names_a_size_that_fits(backbone, size, training):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "memory_of", lambda device: 4 * 10**9)
        with pytest.raises(VitrailError, match="would fit") as refusal:
            check_fits(Spec(backbone=backbone), size, training=training, batch=4, device="cpu")
        smaller = tuple(map(int, re.search(r"--size (\d+)x(\d+)", str(refusal.value)).groups()))
        check_fits(Spec(backbone=backbone), smaller, training=training, batch=4, device="cpu")
    assert peak_memory(backbone, smaller, training=training, batch=4) > 2 * 10**9


def test_the_token_limit_lets_a_24_megapixel_photo_through(monkeypatch):
    monkeypatch.setattr(limits, "memory_of", lambda device: 10**12)
    check_fits(Spec(backbone=ViTSpec(patch=14)), (4000, 6000), training=False, batch=1, device="cpu")
    with pytest.raises(VitrailError, match="187,500 tokens, and the limit is 131,072"):
        check_fits(Spec(backbone=ViTSpec()), (6000, 8000), training=False, batch=1, device="cpu")


def test_ordinary_predictions_ask_the_system_nothing_and_a_model_too_large_is_named(monkeypatch):
    monkeypatch.setattr(limits, "memory_of", lambda device: 10**6)
    check_fits(Spec(backbone=ViTSpec()), (384, 384), training=False, batch=1, device="cpu")
    with pytest.raises(VitrailError, match="choose a smaller model"):
        check_fits(Spec(backbone=ViTSpec()), (224, 224), training=True, batch=1, device="cpu")


def test_limits_of_both_versions_of_control_groups_are_read(tmp_path, monkeypatch):
    files = {
        "cgroup": "4:memory:/job/step\n3:cpu,cpuacct:/\n0::/slice/unit\n",
        "mountinfo": f"1 0 0:1 / {tmp_path}/memory rw - cgroup cgroup rw,memory\n"
        f"2 0 0:2 / {tmp_path} rw - cgroup2 cgroup2 rw\n",
        "memory/job/memory.limit_in_bytes": "1000\n",
        "slice/unit/memory.max": "max\n",
        "memory.max": "2000\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for process, expected in ((tmp_path, [1000, 2000]), (tmp_path / "absent", [])):
        with monkeypatch.context() as patch:
            patch.setattr(limits, "cgroup_folders", partial(cgroup_folders, process=process))
            assert limits.cgroup_limits() == expected
    assert 10**8 < limits.memory_of("cpu") < 10**14
