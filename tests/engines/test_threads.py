import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import torch
from support import noise_image, tiny_model

import vitrail
from vitrail import threads
from vitrail.engines import cpu, runtime

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="quotas and GNU OpenMP are Linux's")


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("group", "root", "files", "expected"),
    [
        ("0::/", "/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", "/", {"cpu.max": "max 100000"}, 64),
        ("0::/", "/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/pod/job", "/", {"pod/cpu.max": "300000 100000", "pod/job/cpu.max": "800000 100000"}, 3),
        ("3:cpu,cpuacct:/pod/job", "/", version_1("pod", 400_000) | version_1("pod/job", -1), 4),
        ("3:cpu,cpuacct:/docker/abc", "/docker/abc", version_1(".", 50_000), 1),
        ("3:cpuset:/pod", "/", version_1("pod", 100_000), 64),
    ],
)
def test_the_tightest_quota_counts(tmp_path, monkeypatch, group, root, files, expected):
    mount = tmp_path / "mount"
    for name, text in files.items():
        (mount / name).parent.mkdir(parents=True, exist_ok=True)
        (mount / name).write_text(f"{text}\n")
    kind = "cgroup2 cgroup2 rw" if group.startswith("0::") else f"cgroup cgroup rw,{group.split(':')[1]}"
    (tmp_path / "cgroup").write_text(f"{group}\n")
    (tmp_path / "mountinfo").write_text(f"37 36 0:33 {root} {mount} rw,relatime shared:9 - {kind}\n")
    folders = threads.cgroup_folders("cpu", tmp_path)
    monkeypatch.setattr(threads, "cgroup_folders", lambda _: folders)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    assert threads.cores() == expected


def test_both_engines_keep_to_the_quota_and_leave_the_process_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(threads, "quota", lambda: 1)
    monkeypatch.setattr(cpu, "quota", lambda: 1)
    model = vitrail.load(tiny_model(tmp_path), device="cpu")
    model.predict([noise_image()] * 3)
    (graph,) = runtime._loaded[model.runner.engine()].values()
    assert graph.get_property("INFERENCE_NUM_THREADS") == 1

    def count_here_and_elsewhere(*_):
        with ThreadPoolExecutor() as pool:
            counts.append((torch.get_num_threads(), pool.submit(torch.get_num_threads).result()))

    counts = []
    count_here_and_elsewhere()
    model = vitrail.load(tmp_path, size="native", device="cpu")
    model.runner.engine().graph.register_forward_pre_hook(count_here_and_elsewhere)
    model.predict(noise_image())
    count_here_and_elsewhere()
    before, during, after = counts
    assert during == (1, before[1]) and after == before


def test_the_command_sets_its_threads_before_numpy_reads_them():
    program = """
import os, sys
from vitrail import __main__, threads
threads.quota = lambda: 3
assert "numpy" not in sys.modules
try:
    __main__.main()
finally:
    print(os.environ["OMP_NUM_THREADS"])
"""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    done = subprocess.run([sys.executable, "-c", program, "--version"], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["vitrail", vitrail.__version__, "3"]


def test_openmp_has_more_threads_than_cores_while_the_machine_is_busy(monkeypatch):
    """That is when GNU OpenMP stops spinning. benchmarks/busy.py measures the effect."""
    before = {thread.id for thread in psutil.Process().threads()}
    outnumbered = threading.Event()

    def checks(done):
        yield True
        while not done.wait(0.01):
            if len({thread.id for thread in psutil.Process().threads()} - before) > threads._affinity() + 1:
                outnumbered.set()
            yield True

    monkeypatch.setattr(threads, "_busy_checks", checks)
    with threads.sharing_cores():
        assert outnumbered.wait(60)
