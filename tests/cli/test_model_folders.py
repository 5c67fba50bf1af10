"""train, compare, optimize and save lose nothing that is in their output folder."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support import cli, json_lines, tiny_model, write_colours

import vitrail
from vitrail.checkpoints import open_checkpoint
from vitrail.data.read import read_dataset

OPTIMISED = Path(__file__).parents[1] / "checkpoints/format_1/optimised"
QUICK = ("--tune", "head")
HOLD_FOLDER = """
import pathlib, sys
from vitrail import outputs
with outputs.claim_model(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    write_colours(root / "data", {"a": 10, "b": 10})
    tiny_model(root / "start")
    tiny_model(root / "other", seed=1)
    done = cli("train", root / "data", "--model", root / "start", "--output", root / "finished", *QUICK)
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture
def finished(root, tmp_path):
    return shutil.copytree(root / "finished", tmp_path / "finished")


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(folder, *arguments, cause):
    before = snapshot(folder)
    done = cli(*arguments)
    assert done.returncode in (1, 2) and cause in done.stderr
    assert snapshot(folder) == before


@pytest.mark.parametrize("output", ["finished", "new/model"])
def test_a_misspelt_model_changes_nothing(root, finished, tmp_path, output):
    assert_refused(tmp_path, "train", root / "data", "--output", tmp_path / output, "--model", "typo", cause="typo")


def test_training_a_model_into_its_own_folder_keeps_the_notes(root, finished):
    readme = finished / "README.md"
    readme.write_bytes(readme.read_bytes() + b"\nTaken with the caf\xe9's camera.\n")
    before = open_checkpoint(finished).identity
    assert cli("train", root / "data", "--model", finished, "--output", finished, *QUICK).returncode == 0
    assert open_checkpoint(finished).identity != before
    assert readme.read_bytes().count(b"Taken with the caf\xe9's camera.") == 1
    assert readme.read_bytes().count(b"Trained by vitrail") == 1


def test_a_users_picture_in_a_models_folder_stays(root, finished):
    Image.new("RGB", (8, 8)).save(finished / "curves.png")
    command = ["train", root / "data", "--model", root / "start", "--output", finished, *QUICK]
    assert_refused(finished, *command, cause="curves.png")


def test_a_second_run_is_refused_until_the_first_is_killed(root, finished):
    command = ["train", root / "data", "--model", root / "start", "--output", finished, *QUICK]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_FOLDER, finished], **pipes) as first:
        assert first.stdout.readline()
        assert_refused(finished, *command, cause="another run")
        with pytest.raises(vitrail.VitrailError, match="another run"):
            vitrail.load(root / "start").save(finished)
        first.kill()
    assert cli(*command).returncode == 0


def test_a_run_holds_its_folder_while_it_trains(root, tmp_path, monkeypatch):
    from vitrail.training.loop import Loop

    fit = Loop.fit
    attempts = []

    def fit_after_a_second_run(loop):
        command = [sys.executable, "-c", HOLD_FOLDER, tmp_path]
        attempts.append(subprocess.run(command, input="", capture_output=True, text=True, check=False))
        return fit(loop)

    monkeypatch.setattr(Loop, "fit", fit_after_a_second_run)
    assert cli("train", root / "data", "--model", root / "start", "--output", tmp_path, *QUICK).returncode == 0
    assert "another run" in attempts[0].stderr


@pytest.mark.parametrize("output", ["finished", "link", "saved"])
def test_an_optimised_model_never_replaces_a_trainable_one(root, finished, tmp_path, output):
    (tmp_path / "link").symlink_to(finished)
    vitrail.load(root / "other").save(tmp_path / "saved")
    before = snapshot(tmp_path)
    command = ["optimize", root / "data", "--model", finished, "--output", tmp_path / output]
    assert_refused(tmp_path, *command, cause="choose another")
    with pytest.raises(vitrail.VitrailError, match="choose another"):
        vitrail.load(finished).optimize(root / "data", tmp_path / output)
    with pytest.raises(vitrail.VitrailError, match="choose another"):
        vitrail.load(OPTIMISED).save(tmp_path / output)
    assert snapshot(tmp_path) == before


def test_a_model_that_optimize_left_unchanged_is_not_optimised_onto_itself(root, finished, tmp_path):
    open_checkpoint(finished).save(tmp_path / "same")
    (tmp_path / "same/optimization.json").write_text("{}")
    command = ["optimize", root / "data", "--model", tmp_path / "same", "--output", tmp_path / "same"]
    assert_refused(tmp_path, *command, cause="choose another")


def test_runs_inside_the_data_do_not_become_data(root, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(root / "data", tmp_path / "data"))
    dataset = read_dataset(".")
    for _ in range(2):
        json_lines(cli("compare", ".", "--models", f"{root / 'start'},{root / 'other'}", "--epochs", 1, "--json"))
        json_lines(cli("train", ".", "--model", root / "start", "--output", "model", "--json", *QUICK))
    assert read_dataset(".") == dataset
    assert vitrail.load("model").labels == ["a", "b"]


def test_compare_refuses_its_last_folder_before_it_trains_the_first(root, tmp_path):
    (tmp_path / "2-other").mkdir()
    (tmp_path / "2-other/notes.txt").write_text("mine")
    command = ["compare", root / "data", "--models", f"{root / 'start'},{root / 'other'}", "--output", tmp_path]
    assert_refused(tmp_path, *command, "--epochs", 1, cause="2-other")
