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
from PIL import Image
from support import cli, noise_image, tiny_model, write_colours

from vitrail.data.copies import find_copies
from vitrail.data.read import read_dataset
from vitrail.data.seen import Seen
from vitrail.spec import ViTSpec
from vitrail.training.holdout import Holdout
from vitrail.training.loop import Loop
from vitrail.training.migration import upgraded
from vitrail.training.options import Options

RUN = Path(__file__).with_name("format_1")
HELD_OUT = {"0-0", "22-0", "26-0", "6-2", "11-0", "15-2", "25-0", "9-2"}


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


def test_its_split_is_made_again_and_near_copies_of_learnt_images_give_no_figure(tmp_path):
    """Format 1 kept equal pictures together, but not shifted crops. It held out `HELD_OUT`."""
    for seed in range(30):
        folder = tmp_path / "ab"[seed % 2]
        folder.mkdir(exist_ok=True)
        picture = Image.fromarray(noise_image(12, 12, seed)).resize((72, 72))
        for shift in range(3 if seed % 3 == 0 else 1):
            picture.crop((shift, shift, shift + 70, shift + 70)).save(folder / f"{seed}-{shift}.png")
    shutil.copy(tmp_path / "a/2-0.png", tmp_path / "a/2-same.png")
    dataset = read_dataset(tmp_path)
    train, val = upgraded({}, dataset, Options())["split"]
    assert {dataset.train[place].path.stem for place in val} == HELD_OUT
    holdout = Holdout.of(dataset, find_copies(dataset.train), Seen(), 0).at_places([train, val])
    learnt = {dataset.train[place].path.stem.split("-")[0] for place in train}
    unlike = {name for name in HELD_OUT if name.split("-")[0] not in learnt}
    assert {sample.path.stem for sample in holdout.dataset.val} == unlike < HELD_OUT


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
