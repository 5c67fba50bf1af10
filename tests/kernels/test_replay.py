"""Training from CUDA graphs against training launch by launch."""

import copy

import pytest
import torch
from support import cli, needs_gpu, randomise, tiny_model, write_colours

from vitrail.engines.placement import place
from vitrail.nn import Swin, ViT
from vitrail.nn.block import set_stochastic_depth
from vitrail.spec import SwinSpec, ViTSpec
from vitrail.training import replay
from vitrail.training.replay import ReplayedTraining

pytestmark = needs_gpu

MODELS = {
    "swin": lambda: Swin(SwinSpec(width=32, depths=(2, 1), heads=(1, 2), windows=(7, 4)), 5),
    "hybrid": lambda: ViT(ViTSpec(width=160, depth=2, heads=5, patch=8, stem="conv", layer_scale=True), 5),
}


def model(name):
    module = place(randomise(MODELS[name]()), "cuda").train()
    set_stochastic_depth(module, 0.5)
    return module


def images(count=4):
    return torch.randn(count, 3, 32, 40, device="cuda")


@pytest.mark.parametrize("name", MODELS)
def test_replayed_steps_leave_the_same_weights_and_statistics(name):
    plain = model(name)
    before, ours = copy.deepcopy(plain.state_dict()), copy.deepcopy(plain)
    replayed = ReplayedTraining(ours, ours.embed)
    for module, embed in (plain, plain.embed), (ours, replayed):
        optimiser = torch.optim.SGD(module.parameters(), 0.01)
        for step, count in enumerate([4, 4, 4, 4, 4, 3, 3, 3, 3, 3]):
            torch.manual_seed(step)
            with torch.autocast("cuda", torch.bfloat16):
                loss = module.head(embed(images(count))).square().mean()
            loss.backward()
            if step % 2:  # so that gradients also add up over replays
                optimiser.step()
                optimiser.zero_grad()
    assert replayed.recording.replays == 6
    changes = [torch.cat([(each.state_dict()[key] - before[key]).ravel() for key in before]) for each in (ours, plain)]
    assert (changes[0] - changes[1]).norm() < 0.01 * changes[1].norm()
    torch.testing.assert_close(dict(ours.named_buffers()), dict(plain.named_buffers()), rtol=0.01, atol=0.001)


def test_what_a_recording_does_not_cover_runs_plainly():
    module = model("hybrid")
    replayed = ReplayedTraining(module)
    for _ in range(3):
        replayed(images()).sum().backward()
    assert replayed.recording
    assert torch.autograd.grad(replayed(x := images().requires_grad_()).sum(), x)[0].any()
    assert torch.equal(module.eval()(x := images()), replayed(x))
    module.train().zero_grad()
    module.head.requires_grad_(False)
    replayed(images()).sum().backward()
    assert module.head.weight.grad is None and not replayed.recording


def test_a_pass_that_waits_for_the_gpu_is_not_recorded():
    module = model("hybrid")
    replayed = ReplayedTraining(module, lambda x: module(x) * x.max().item())
    for _ in range(4):
        replayed(images()).sum().backward()
    assert not replayed.recording


def test_an_overwritten_pass_refuses_its_gradients():
    replayed = ReplayedTraining(model("hybrid"))
    *_, earlier, later = (replayed(images()) for _ in range(4))
    assert not torch.equal(earlier, later)
    with pytest.raises(RuntimeError, match="before the next forward"):
        earlier.sum().backward()


@pytest.mark.parametrize("options", [["--tune", "full"], ["--scratch"], ["--scratch", "--task", "mae"]])
def test_train_replays_its_steps(tmp_path, monkeypatch, options):
    made, make = [], replay._Recording
    monkeypatch.setattr(replay, "_Recording", lambda *given: made.append(make(*given)) or made[-1])
    data, start = write_colours(tmp_path / "data", {"a": 12, "b": 12}), tiny_model(tmp_path / "m", size=(112, 112))
    done = cli("train", data, "--model", start, "--epochs", 5, "--output", tmp_path / "out", *options)
    assert done.returncode == 0, done.stderr
    assert made and made[0].replays >= 4
