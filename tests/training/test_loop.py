import json
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from support import cli, tiny_model, write_colours

import vitrail
from vitrail.training.classification.learner import ClassifierLearner
from vitrail.training.loop import Loop


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    write_colours(root / "train", {"a": 9, "b": 9, "c": 9})
    write_colours(root / "val", {"a": 7, "b": 7, "c": 7}, seed=1)
    return root


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("start"), size=(112, 112))


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("vitrail.training.run.draw_curves", lambda *_: None)
    monkeypatch.setattr(ClassifierLearner, "illustrate", lambda *_: None)


def weights(folder):
    return load_file(folder / "model.safetensors")


def history(folder):
    rows = [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]
    return [{name: value for name, value in row.items() if name != "seconds"} for row in rows]


def interrupted(monkeypatch, step, *arguments):
    """Run `train` with Ctrl-C pressed at `step`, and the state saved after every step before it."""
    real = Loop._step

    def step_or_stop(loop, *rest):
        if loop.state.step == step:
            raise KeyboardInterrupt
        real(loop, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Loop, "_step", step_or_stop)
        patch.setattr("vitrail.training.loop._SECONDS_BETWEEN_SAVES", 0)
        return cli("train", *arguments)


@pytest.mark.parametrize("options", [["--scratch"], [], ["--tune", "full"]])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(data, start, tmp_path, monkeypatch, options):
    common = [data, "--model", start, "--epochs", 5, *options, "--output"]
    assert cli("train", *common, tmp_path / "whole").returncode == 0
    done = interrupted(monkeypatch, 4, *common, tmp_path / "broken")
    assert done.returncode == 130 and "Traceback" not in done.stderr
    assert "--resume" in cli("train", *common, tmp_path / "broken").stderr
    assert cli("train", data, "--output", tmp_path / "broken", "--resume", "--epochs", 6).returncode == 2
    assert cli("train", data, "--output", tmp_path / "broken", "--resume").returncode == 0
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "whole"), rtol=0, atol=0)
    assert history(tmp_path / "broken") == history(tmp_path / "whole")
    plans = [json.loads((tmp_path / name / "training.json").read_text())["plan"] for name in ("broken", "whole")]
    assert plans[0] == plans[1] and plans[0]["epochs"] == 5
    assert "already finished" in cli("train", data, "--output", tmp_path / "broken", "--resume").stderr


def test_a_killed_run_keeps_the_earlier_model_and_resumes(data, start, tmp_path):
    out = tiny_model(tmp_path / "out", labels=("old", "older"))
    arguments = ["train", data, "--model", start, "--scratch", "--size", 32, "--epochs", 24, "--output"]
    command = [Path(sys.executable).with_name("vitrail"), *map(str, arguments), out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (out / "training-state.pt").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert vitrail.load(out).labels == ["old", "older"]
    assert cli(*arguments, out, "--resume").returncode == cli(*arguments, tmp_path / "whole").returncode == 0
    torch.testing.assert_close(weights(out), weights(tmp_path / "whole"), rtol=0, atol=0)


def test_resuming_on_other_data_is_refused(data, start, tmp_path, monkeypatch):
    interrupted(monkeypatch, 1, data, "--model", start, "--epochs", 3, "--output", tmp_path / "out")
    done = cli("train", data / "train", "--output", tmp_path / "out", "--resume")
    assert done.returncode == 1 and "changed" in done.stderr


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_last_good_state(data, start, tmp_path, monkeypatch):
    real, steps = ClassifierLearner.losses, count()
    monkeypatch.setattr(
        ClassifierLearner,
        "losses",
        lambda *given: {"labels": real(*given)["labels"] * (1 if next(steps) < 2 else torch.nan)},
    )
    done = cli("train", data, "--model", start, "--epochs", 4, "--output", tmp_path)
    assert done.returncode == 1 and "finite" in done.stderr
    state = torch.load(tmp_path / "training-state.pt", weights_only=True)
    assert state["state"]["step"] == 2 and all(tensor.isfinite().all() for tensor in state["weights"].values())


@pytest.mark.parametrize("room", [3, 0])
def test_a_batch_that_does_not_fit_makes_the_same_update_in_pieces(data, start, tmp_path, monkeypatch, room):
    arguments = ["train", data, "--model", start, "--epochs", 3, "--tune", "full", "--precision", "fp32", "--output"]
    real, calls = ClassifierLearner.losses, count()

    def short_of_memory(task, pooled, *rest):
        if len(pooled) > room + 1 or (next(calls) == 1 and len(pooled) > room) or not room:  # also in mid-batch
            raise torch.OutOfMemoryError
        return real(task, pooled, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(ClassifierLearner, "losses", short_of_memory)
        done = cli(*arguments, tmp_path / "pieces")
    if not room:
        assert done.returncode == 1 and "smaller --size" in done.stderr
        return
    assert "pieces of 2" in done.stderr and cli(*arguments, tmp_path / "whole").returncode == 0
    losses = [[row["train_labels"] for row in history(tmp_path / name)[1:]] for name in ("pieces", "whole")]
    assert losses[0] == pytest.approx(losses[1], rel=1e-3)
    torch.testing.assert_close(weights(tmp_path / "pieces"), weights(tmp_path / "whole"), rtol=1e-3, atol=1e-4)


def test_a_full_disk_is_one_line_and_the_run_resumes(data, start, tmp_path, monkeypatch):
    interrupted(monkeypatch, 2, data, "--model", start, "--epochs", 4, "--output", tmp_path)
    real = Path.open
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda path, *rest, **named: real(_full_if_state(path), *rest, **named))
        done = cli("train", data, "--output", tmp_path, "--resume")
    assert done.returncode == 1 and "No space left" in done.stderr.splitlines()[-1]
    assert cli("train", data, "--output", tmp_path, "--resume").returncode == 0


def _full_if_state(path):
    return Path("/dev/full") if path.name.startswith(".partial") and path.suffix == ".pt" else path


def test_a_timed_run_fits_its_schedule_to_the_clock(data, start, tmp_path, monkeypatch):
    """The clock is simulated: each step takes two seconds."""
    now, real, progress = [1e9], Loop._step, []

    def slow_step(loop, learner, batch, at):
        now[0] += 2
        progress.append(at)
        real(loop, learner, batch, at)

    monkeypatch.setattr(time, "time", lambda: now[0])
    monkeypatch.setattr("vitrail.training.clock._share_of_a_core", lambda: 1.0)
    monkeypatch.setattr(Loop, "_step", slow_step)
    vitrail.train(data, tmp_path, model=start, minutes=1, size=32)
    assert 54 <= now[0] - 1e9 <= 66
    assert progress == sorted(progress) and progress[0] < 0.01 and progress[-1] > 0.95


def test_two_ranks_make_the_update_of_one_and_count_each_image_once(data, start, tmp_path):
    arguments = ["train", data, "--model", start, "--epochs", 3, "--precision", "fp32", "--json", "--output"]
    assert cli(*arguments, tmp_path / "one").returncode == 0
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    loopback = ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = [*torchrun, *loopback, "-m", "vitrail", *map(str, arguments), tmp_path / "two"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["images"] == 21
    one, two = history(tmp_path / "one"), history(tmp_path / "two")
    assert one[0]["loss"] != one[-1]["loss"]
    assert [row["loss"] for row in two] == pytest.approx([row["loss"] for row in one], rel=1e-3)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), rtol=1e-3, atol=1e-4)
