import os
import subprocess
import sys
import textwrap
from functools import partial
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil
import pytest
import torch
from PIL import Image
from support import cli, json_lines, noise_image, public_data, shell, tiny_model

import vitrail
from vitrail import cache
from vitrail.engines import devices
from vitrail.engines.cpu import OpenVINOEngine, has_bf16
from vitrail.engines.graph import Graph
from vitrail.engines.pytorch import TorchEngine
from vitrail.results.classification import softmax
from vitrail.spec import ResNetSpec, SwinSpec, ViTSpec

BACKBONES = {
    "vit": ViTSpec(width=16, depth=2, heads=2, patch=8, grid=(3, 3), registers=2, layer_scale=True),
    "hybrid": ViTSpec(width=16, depth=2, heads=2, patch=4, stem="conv", distilled=True),
    "swin": SwinSpec(width=8, depths=(2, 2), heads=(1, 2), windows=(4, 4)),
    "resnet": ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tiny_model(tmp_path_factory.mktemp("model"))
    Image.fromarray(noise_image()).save(folder / "photo.png")
    return folder


def scores(folder):
    return vitrail.load(folder, device="cpu").predict(folder / "photo.png").scores


@pytest.mark.parametrize("name", BACKBONES)
def test_the_cpu_engine_equals_the_module_at_an_odd_size(name, tmp_path):
    model = vitrail.load(tiny_model(tmp_path, BACKBONES[name]), size="37x50", precision="fp32", device="cpu")
    assert isinstance(model.runner.engine(), OpenVINOEngine)
    pixels = np.stack([noise_image(37, 50, seed) for seed in range(9)])
    with torch.no_grad():
        (expected,) = Graph(model.module, model.spec.preprocess)(torch.from_numpy(pixels))
    np.testing.assert_allclose([result.scores for result in model.predict(pixels)], expected.softmax(1), atol=1e-4)


def test_a_graph_that_fails_its_check_is_neither_used_nor_cached(folder, tmp_path, monkeypatch, caplog):
    expected, real = scores(folder), Graph.answer
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    monkeypatch.setattr(Graph, "answer", lambda *given: [-output for output in real(*given)])
    np.testing.assert_allclose(scores(folder), expected, atol=0.05 if has_bf16() else 1e-5)
    assert "differs from its source" in caplog.text and not list(tmp_path.iterdir())


def test_native_sizes_are_answered_in_order_and_each_as_if_alone(folder):
    model = vitrail.load(folder, size="native", precision="fp32", device="cpu")
    images = [noise_image(*size, seed) for seed, size in enumerate([(16, 16), (16, 16), (40, 9), (1, 1), (16, 16)])]
    assert isinstance(model.runner.engine(), TorchEngine)
    np.testing.assert_allclose(model.embed(images), np.concatenate([model.embed(each) for each in images]), atol=1e-5)


def test_an_engine_reads_only_a_bounded_way_ahead(folder):
    taken = count()
    endless = (noise_image() for _ in taken)
    assert len(list(islice(vitrail.load(folder, device="cpu").runner.answer(endless), 50))) == 50
    assert next(taken) < 50 + 16 * os.cpu_count()


@pytest.mark.parametrize(
    ("driver_works", "capability", "expected"),
    [(True, (8, 6), "cuda:0"), (False, (8, 6), "cpu"), (True, (6, 1), "cpu")],
)
def test_a_gpu_that_pytorch_cannot_use_is_passed_over(monkeypatch, driver_works, capability, expected):
    monkeypatch.setattr(devices, "_may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: driver_works)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "sm_120", "compute_120"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert devices.choose_device() == expected


def test_a_stream_from_a_generator_does_not_hold_it_all(folder):
    assert len(list(islice(vitrail.load(folder).stream(noise_image() for _ in count()), 100))) == 100


def test_default_settings_agree_with_fp32_on_real_photos():
    photos = sorted(public_data("imagenet-val").glob("*.JPEG"))[:24]
    model = vitrail.load(device="cpu")
    plain = TorchEngine(model.module, model.spec.preprocess, "forward", "cpu", "fp32")
    expected = [softmax(answer.outputs[0]) for answer in plain.answer(photos, model.spec.preprocess)]
    scores = [result.scores for result in model.predict(photos)]
    np.testing.assert_allclose(scores, expected, atol=0.05 if has_bf16() else 1e-4)


def test_a_model_follows_its_module_when_that_is_trained(folder, tmp_path):
    model, image = vitrail.load(folder), noise_image()
    with torch.inference_mode():
        head = model.module.head
    other = (model.predict(image).index + 1) % 3
    head.bias.data[other] += 100
    assert model.predict(image).index == other
    model.save(tmp_path)
    assert torch.equal(vitrail.load(tmp_path).module.head.bias, head.bias)
    assert vitrail.load(folder).predict(image).index != other


WATCHED = """
    import os, sys

    def refuse_network(event, arguments):
        if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
            print("NETWORK", event, arguments, file=sys.stderr, flush=True)
            os._exit(3)

    sys.addaudithook(refuse_network)
    from vitrail.cli import run

    status = run(sys.argv[1:])
    print("imported:", [name for name in ("torch", "numpy", "openvino_telemetry.main") if name in sys.modules])
    sys.exit(status)
"""


def watched(*arguments, **variables):
    """The command in a new process, outside CI, that dies at its first use of a socket."""
    hidden = ("CI", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_OFFLINE", "ORT_DISABLE_TELEMETRY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", textwrap.dedent(WATCHED), *map(str, arguments)]
    environment |= {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "NETWORK" not in done.stderr, done.stderr
    return done.stdout.splitlines()[-1]


def test_nothing_leaves_the_machine_and_a_warm_call_imports_no_torch(folder, tmp_path):
    (home := tmp_path / "home").mkdir()
    arguments = ["predict", folder / "photo.png", "--model", folder, "--device", "cpu"]
    assert watched(*arguments, HOME=home, VITRAIL_CACHE=tmp_path) == "imported: ['torch', 'numpy']"
    assert watched(*arguments, HOME=home, VITRAIL_CACHE=tmp_path) == "imported: ['numpy']"
    assert not list(home.iterdir())  # no consent file, no client id


def test_cached_hub_weights_need_no_network(folder):
    vitrail.load(device="cpu").predict(folder / "photo.png")
    assert watched("predict", folder / "photo.png", "--device", "cpu") == "imported: ['numpy']"


def test_help_imports_nothing_heavy():
    assert watched("--help") == "imported: []"


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped"])
def test_a_damaged_graph_is_made_again(folder, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    expected = scores(folder)
    (entry,) = cache.folder().iterdir()
    blob = bytearray(entry.read_bytes())
    blob[len(blob) // 3] ^= 0x40
    entry.unlink()
    entry.write_bytes({"empty": b"", "cut": blob[:1001], "flipped": blob}[damage])
    np.testing.assert_allclose(scores(folder), expected, atol=1e-6)
    assert entry.read_bytes() != blob and entry.stat().st_size > 1001


def test_a_cache_that_cannot_be_written_only_costs_time(folder, tmp_path, monkeypatch):
    expected = scores(folder)
    (tmp_path / "file").touch()
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path / "file"))
    done = cli("predict", folder / "photo.png", "--model", folder, "--json", "--device", "cpu")
    assert json_lines(done)[0]["predictions"][0]["index"] == expected.argmax()
    assert "cannot write to the cache" in done.stderr


def test_two_processes_may_fill_the_cache_at_once(folder, tmp_path):
    from concurrent.futures import ThreadPoolExecutor

    environment = os.environ | {"VITRAIL_CACHE": str(tmp_path)}
    arguments = ["predict", folder / "photo.png", "--model", folder, "--json", "--device", "cpu"]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: json_lines(shell(*arguments, env=environment)), range(2))
    assert first == second == json_lines(shell(*arguments, env=environment))
    assert len(list((tmp_path / "vitrail-entries").iterdir())) == 1


def test_the_cache_keeps_to_its_limit_and_clears_what_a_kill_left(tmp_path, monkeypatch):
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "LIMIT_BYTES", 250)
    (tmp_path / "mine.txt").write_text("x" * 1000)
    cache.folder().mkdir()
    (draft := cache.folder() / ".partial-killed").write_text("half")
    os.utime(draft, (0, 0))
    for age, key in enumerate("abcd"):
        cache.cached(
            key, lambda key=key: key * 100, lambda text, path: path.write_text(text), lambda path: path.read_text()
        )
        for entry in cache.folder().iterdir():
            if entry.read_text()[0] == key:
                os.utime(entry, (age, age))
    assert sorted(entry.read_text()[0] for entry in cache.folder().iterdir()) == ["c", "d"]
    assert (tmp_path / "mine.txt").exists()


def test_other_code_with_the_same_version_number_has_its_own_cache_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    code_digest = cache.code_digest
    answers = []
    for install, source in enumerate(["scale = 1", "scale = 2", "scale = 1"]):
        package = tmp_path / str(install)
        (package / "nn").mkdir(parents=True)
        (package / "nn/block.py").write_text(source)
        monkeypatch.setattr(cache, "code_digest", partial(code_digest, package))
        write = lambda text, path: path.write_text(text)  # noqa: E731
        answers.append(cache.cached("graph", partial(str, install), write, Path.read_text))
    assert answers == ["0", "1", "0"]


@pytest.mark.parametrize(
    "step",
    ["torch.export.export", "openvino.convert_model", "openvino.Core.compile_model", "openvino.Core.import_model"],
)
def test_pytorch_runs_a_graph_that_openvino_cannot(folder, tmp_path, monkeypatch, caplog, step):
    def fail(*_, **__):
        raise RuntimeError("Exception from core.cpp:\nno such operation\n")

    expected = scores(folder)
    monkeypatch.setenv("VITRAIL_CACHE", str(tmp_path))
    if step.endswith("import_model"):
        scores(folder)  # only a graph from the cache is imported
    monkeypatch.setattr(step, fail)
    np.testing.assert_allclose(scores(folder), expected, atol=0.05 if has_bf16() else 1e-5)
    assert caplog.messages[-1].startswith("PyTorch runs") and caplog.messages[-1].endswith(": no such operation")


def test_memory_levels_off_over_hundreds_of_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr("vitrail.engines.cpu.quota", lambda: 1)  # each thread has kernels of its own
    model = vitrail.load(tiny_model(tmp_path, BACKBONES["resnet"]), size="native", device="cpu")
    sizes = np.random.default_rng(0).integers(16, 70, (300, 2))
    held = [psutil.Process().memory_info().rss for _ in model.stream(noise_image(*size) for size in sizes)]
    assert held[-1] - held[150] < 40e6
