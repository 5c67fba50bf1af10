"""Timed runs on a simulated clock: each piece of work takes a fixed CPU time, multiplied by the load of the moment."""

import json
import shutil
import time
from itertools import product

import numpy as np
import pytest
from PIL import Image
from support import cli, json_lines, tiny_model, write_colours

from vitrail.data import copies
from vitrail.nn.stems import PatchStem
from vitrail.training import clock, run
from vitrail.training.job import Job
from vitrail.training.loop import Loop

LOADS = {
    "steady": lambda second: 3,
    "rises early": lambda second: 1 if second < 4 else 4,
    "rises late": lambda second: 1 if second < 51 else 3,
    "falls": lambda second: 4 if second < 20 else 1,
}


class Machine:
    def __init__(self, monkeypatch, load, thumbnail=0.002, image=0.06):
        self.seconds = 0.0
        self.load = load
        self.monkeypatch = monkeypatch
        monkeypatch.setattr(time, "time", lambda: 1e9 + self.seconds)
        monkeypatch.setattr(clock, "_share_of_a_core", lambda: 1 / load(self.seconds))
        monkeypatch.setattr(Job, "affordable_gmacs", lambda job: 1000.0)  # far too hopeful: only the clock can help
        monkeypatch.setattr(copies, "prefetch", map)
        monkeypatch.setattr("vitrail.engines.pytorch._PIXELS_PER_BATCH", {"cpu": 4 * 16**2})
        monkeypatch.setattr(run, "draw_curves", lambda *_: None)
        monkeypatch.setattr("vitrail.training.classification.learner.ClassifierLearner.illustrate", lambda *_: None)
        monkeypatch.setattr("vitrail.training.learner.Learner.illustrate", lambda *_: None)
        self.charge(copies, "thumbnail", lambda *_: thumbnail)
        self.charge(Loop, "_step", lambda *_: 1.0)
        self.charge(run, "_write", lambda *_: clock._CPU_SECONDS_TO_FINISH)
        self.charge(PatchStem, "forward", lambda part, images: 0 if part.training else image * len(images))

    def charge(self, owner, name, cost):
        real = getattr(owner, name)

        def charged(*arguments):
            self.seconds += cost(*arguments) * self.load(self.seconds)
            return real(*arguments)

        self.monkeypatch.setattr(owner, name, charged)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Class folders, the same pictures with masks, and a model."""
    root = tmp_path_factory.mktemp("timed")
    tiny_model(root / "start", size=(112, 112))
    write_colours(root / "classes", {"a": 130, "b": 130}, side=16)
    for folder in ("images", "masks"):
        (root / "masked" / folder).mkdir(parents=True)
    for number, path in enumerate(sorted(root.glob("classes/*/*.png"))[::2]):
        shutil.copy(path, root / f"masked/images/{number}.png")
        Image.fromarray(np.full((16, 16), path.parent.name == "a", np.uint8)).save(root / f"masked/masks/{number}.png")
    return root


def train(root, output, data, *options):
    done = cli("train", root / data, "--model", root / "start", "--minutes", 1, "--output", output, "--json", *options)
    return json_lines(done)[0], done.stderr


@pytest.mark.parametrize(
    ("task", "load"),
    [
        *product(["classes"], ["steady", "rises early", "falls"]),
        *product(["classes --scratch --size 16", "classes --task mae --size 16"], ["rises late"]),
        *product(["masked --size 16"], ["rises early", "rises late"]),
    ],
)
def test_a_run_ends_within_a_tenth_of_its_time(root, tmp_path, monkeypatch, task, load):
    machine = Machine(monkeypatch, LOADS[load])
    figures, _ = train(root, tmp_path, *task.split())
    assert 54 <= machine.seconds <= 66
    assert figures["images"] > 0
    assert json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])["step"] > 0 or figures["top1"] == 1


def test_slow_decoding_cuts_the_search_for_copies_short(root, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_MIN_IMAGES", 20)
    machine = Machine(monkeypatch, LOADS["rises early"], thumbnail=0.1)
    figures, messages = train(root, tmp_path, "classes")
    assert 54 <= machine.seconds <= 66
    assert "of the 260 images" in messages and figures["top1"] == 1


def test_a_validation_that_would_overrun_is_abandoned_for_the_best_so_far(root, tmp_path, monkeypatch):
    machine = Machine(monkeypatch, lambda second: 1 if second < 53 else 5, image=0.12)
    monkeypatch.setattr(clock, "_CPU_SECONDS_TO_FINISH", 0.5)
    figures, messages = train(root, tmp_path, "classes", "--scratch", "--size", 16)
    assert machine.seconds <= 66
    assert "The time is up" in messages and figures["images"] == 40
