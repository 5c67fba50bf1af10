"""A model inside someone else's program: forks, pickles, edits of its weights, and settings of the process."""

import copy
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, needs_gpu, noise_image, tiny_model

import vitrail
from vitrail.engines.placement import weights_digest

FORKING = """
import os, signal, sys
import numpy as np
import vitrail

images = np.random.default_rng(0).integers(0, 256, (8, 256, 256, 3), np.uint8)
models = [vitrail.load(sys.argv[1], size=size, precision="fp32", device="cpu") for size in (None, "native")]


def answers():
    return [result.scores for model in models for result in [model.predict(images[0]), *model.predict(images)]]


def check_child(expected):
    if os.fork() == 0:
        signal.alarm(120)
        np.testing.assert_allclose(answers(), expected, atol=1e-4)
        sys.exit()
    assert os.wait()[1] == 0
    np.testing.assert_allclose(answers(), expected, atol=1e-4)


expected = answers()
check_child(expected)
print("in the middle of a stream", file=sys.stderr, flush=True)
stream = models[0].stream(list(images) * 20)
next(stream)
check_child(expected)
assert len(list(stream)) == 159
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("model"), labels=[str(number) for number in range(1000)])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can fork a process that has threads")
def test_both_engines_answer_after_a_fork(folder):
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", FORKING, folder], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "PyTorch runs this model" not in done.stderr.split("in the middle of a stream")[0]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_pickled_model_answers_alike_without_its_files(folder, tmp_path, duplicate):
    source = shutil.copytree(folder, tmp_path / "model")
    model = vitrail.load(source, size="native")
    expected = model.predict(noise_image())
    twin = duplicate(model)
    shutil.rmtree(source)
    np.testing.assert_allclose(twin.predict(noise_image()).scores, expected.scores, atol=1e-6)
    twin.module.head.bias.data[7] += 100
    assert duplicate(twin).predict(noise_image()).index == 7 != expected.index


def test_predict_and_save_follow_an_edit_of_one_weight(folder, tmp_path):
    model = vitrail.load(folder, size="native")
    head = model.module.head
    assert model.predict(noise_image()).index != 7
    head.bias.data[7] += 100
    assert model.predict(noise_image()).index == 7
    head.bias.data[[7, 9]] = head.bias.data[[9, 7]]
    model.save(tmp_path)
    assert vitrail.load(tmp_path, size="native").predict(noise_image()).index == 9
    assert model.runner is model.runner


def test_the_stamp_changes_with_the_last_bit_of_any_weight_or_statistic():
    module = torch.nn.Sequential(torch.nn.Linear(70, 3), torch.nn.BatchNorm1d(3))
    stamps = [weights_digest(module)]
    for tensor in module.state_dict().values():
        words = tensor.numpy().reshape(-1).view(np.int32)
        for index in range(len(words)):
            words[index] ^= 1
            stamps.append(weights_digest(module))
    assert len(set(stamps)) == len(stamps)


def test_an_oversized_photo_is_an_error_row(folder, tmp_path):
    for name, side in [("a", 32), ("b", 4000), ("c", 40)]:
        Image.new("L", (side, side)).save(tmp_path / f"{name}.png")
    first, error, last = vitrail.load(folder, size="native").predict(tmp_path)
    assert (first.path.name, last.path.name) == ("a.png", "c.png")
    assert isinstance(error, vitrail.UnreadableImage) and "b.png" in str(error) and "would fit" in str(error)
    done = cli("predict", tmp_path, "--model", folder, "--size", "native", "--json")
    assert done.returncode == 1 and "c.png" in done.stdout


@needs_gpu
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_gpu_engine_sets_no_flag_of_the_process(folder, monkeypatch, precision):
    expected = vitrail.load(folder, device="cpu", precision="fp32").predict(noise_image()).scores
    monkeypatch.setattr(torch.backends, "fp32_precision", "ieee")
    with monkeypatch.context() as patch:
        for setter in ("_cuda_set_sync_debug_mode", "_set_cudnn_allow_tf32", "_set_fp32_precision_setter"):
            patch.setattr(torch._C, setter, lambda *_: pytest.fail("a flag was set"))
        model = vitrail.load(folder, device="cuda", precision=precision)
        for _ in range(4):
            scores = model.predict(noise_image()).scores
            np.testing.assert_allclose(scores, expected, atol=1e-5 if precision == "fp32" else 0.01)
    assert model.runner.engine().forward.recordings


@needs_gpu
@pytest.mark.parametrize(
    "wait",
    [
        lambda x: x.sum().item(),
        lambda x: x.cpu(),
        lambda x: x[x > 0],
        lambda x: x[torch.tensor([0])],
        lambda x: x.nonzero(),
        lambda x: x + torch.ones(4).to(x.device),
    ],
)
def test_a_wait_for_the_gpu_is_noticed(wait):
    from vitrail.engines.cuda_replay import stays_on_device

    x = torch.ones(4, device="cuda")
    assert not stays_on_device(lambda: wait(x))
    assert stays_on_device(lambda: (x * 2).bfloat16()[x.long()])
