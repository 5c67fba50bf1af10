"""A run that was interrupted under format version 1 must always go on from where it stood.

The folder in format_1/ is never written again. Running this file makes it if it is missing.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import torch
from support import cli, tiny_model, write_colours

from vitrail.spec import ViTSpec
from vitrail.training.loop import Loop

RUN = Path(__file__).with_name("format_1")


def write_inputs():
    for seed, part in enumerate(("train", "val")):
        write_colours(Path("data", part), {"a": 8, "b": 8}, seed, side=16)
    tiny_model(Path("start"), ViTSpec(width=8, depth=1, heads=2, mlp_ratio=1.0, patch=8, grid=(2, 2)), size=(16, 16))


def test_it_resumes_with_its_weights_moments_and_history(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()
    shutil.copytree(RUN, "run")
    stored, real = torch.load(RUN / "training-state.pt", weights_only=True), Loop.fit

    def fit(loop):
        assert loop.state.step == stored["state"]["step"] == 4
        torch.testing.assert_close(loop.learner.model.state_dict(), stored["weights"], check_device=False)
        torch.testing.assert_close(
            loop.optimiser.state_dict()["state"], stored["optimiser"]["state"], check_device=False
        )
        return real(loop)

    monkeypatch.setattr(Loop, "fit", fit)
    done = cli("train", "data", "--output", "run", "--resume")
    assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in Path("run/metrics.jsonl").read_text().splitlines()]
    assert rows[:2] == stored["state"]["history"] and [row["step"] for row in rows] == [2, 4, 6, 8]


if __name__ == "__main__" and not RUN.exists():
    step = Loop._step

    def step_or_stop(loop, *rest):
        if loop.state.step == 4:
            raise KeyboardInterrupt
        step(loop, *rest)

    with tempfile.TemporaryDirectory() as folder, patch.object(Loop, "_step", step_or_stop):
        os.chdir(folder)
        write_inputs()
        cli("train", "data", "--model", "start", "--scratch", "--epochs", 4, "--output", RUN)
