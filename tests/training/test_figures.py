"""Every figure comes from unseen images. With arbitrary labels, any other would be far above chance."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest
from support import cli, json_lines, noise_image, tiny_model, write_colours

import vitrail
from vitrail.results.intervals import jackknife_figure, wilson_interval
from vitrail.spec import ViTSpec

EXACT = ("--json", "--precision", "fp32")  # arbitrary labels are close calls, which two engines round differently

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Wide enough for its head to learn any labels by heart."""
    return tiny_model(tmp_path_factory.mktemp("start"), ViTSpec(width=256, depth=1, heads=2, patch=16, grid=(2, 2)))


def picture(seed):
    return Image.fromarray(noise_image(12, 12, seed)).resize((72, 72))


def write(folder, seeds, versions=lambda image, seed: [image]):
    for seed in seeds:
        (folder / "ab"[seed % 2]).mkdir(parents=True, exist_ok=True)
        for number, image in enumerate(versions(picture(seed), seed)):
            image.save(folder / "ab"[seed % 2] / f"{seed}-{number}.png")
    return folder


def frames(image, seed):
    noise = np.random.default_rng(seed).normal(0, 6, (9, 72, 72, 3))
    return [Image.fromarray(frame) for frame in (np.asarray(image) + noise).clip(0, 255).astype(np.uint8)]


def crops(image, seed):
    return [image.crop((x, y, x + 70, y + 70)) for x in (0, 2) for y in (0, 2)]


def train(data, output, start, *options):
    return json_lines(cli("train", data, "--output", output, "--model", start, "--tune", "head", *EXACT, *options))[0]


def evaluate(data, model, *options):
    return json_lines(cli("evaluate", data, "--model", model, *EXACT, *options))[0]


def is_at_chance(figures):
    low, high = figures["interval"]
    return low <= 0.5 <= high


@pytest.fixture(scope="module")
def run(tmp_path_factory, start):
    root = tmp_path_factory.mktemp("run")
    return root, train(write(root / "data", range(120)), root / "model", start)


def test_evaluate_measures_what_training_held_out_and_says_so(run):
    root, trained = run
    figures = evaluate(root / "data", root / "model")
    assert (figures["images"], figures["top1"]) == (18, trained["top1"]) and is_at_chance(figures)
    assert figures["left_out"] == {"learnt": 102, "copies": 0}
    text = cli("evaluate", root / "data", "--model", root / "model").stdout
    assert "Left out 102 images" in text and "95% interval" in text


def test_all_measures_everything_and_says_so(run):
    figures = evaluate(run[0] / "data", run[0] / "model", "--all")
    assert figures["images"] == 120 and figures["top1"] > 0.75
    assert "102 of the images count as training images" in " ".join(figures["notes"])


@pytest.mark.parametrize("suffix", ["png", "bmp", "jpg"])
def test_the_record_survives_moving_renaming_and_saving_again(run, tmp_path, suffix):
    for number, path in enumerate(sorted((run[0] / "data").rglob("*.png"), reverse=True)):
        (tmp_path / "data" / path.parent.name).mkdir(parents=True, exist_ok=True)
        image = Image.open(path).resize((100, 100)) if suffix == "jpg" else Image.open(path)
        image.save(tmp_path / "data" / path.parent.name / f"photo{number}.{suffix}", quality=90)
    vitrail.load(run[0] / "model").save(tmp_path / "model")
    assert evaluate(tmp_path / "data", tmp_path / "model")["images"] == 18


def test_the_record_is_small_and_holds_no_path(run):
    assert (run[0] / "model/seen.bin").stat().st_size == 17 * 120
    assert not any(str(run[0]).encode() in file.read_bytes() for file in (run[0] / "model").iterdir())


def test_new_frames_of_training_images_are_left_out(run, tmp_path):
    data = write(shutil.copytree(run[0] / "data", tmp_path / "data"), range(120), lambda i, s: [i, crops(i, s)[0]])
    figures = evaluate(data, run[0] / "model")
    assert figures["images"] == 36 and figures["left_out"] == {"learnt": 102, "copies": 102}


def test_a_second_run_keeps_what_the_first_learnt_in_training(run, tmp_path):
    data = write(tmp_path / "data", range(160))
    figures = train(data, tmp_path / "second", run[0] / "model", "--seed", 7)
    assert figures["images"] == 24
    learnt = [np.fromfile(model / "seen.bin", "u8, u8, u1") for model in (run[0] / "model", tmp_path / "second")]
    first, second = (set(rows["f0"][rows["f2"] == 6]) for rows in learnt)
    assert len(first) == 102 and first < second


def test_no_leave_one_out_figure_comes_from_images_that_the_start_has_learnt(run, start, tmp_path):
    for name, model in [("fresh", start), ("again", run[0] / "model")]:
        done = cli("train", run[0] / "data", "--output", tmp_path / name, "--model", model, "--tune", "head")
        assert done.returncode == 0 and ("leave-one-out" in done.stderr) == (name == "fresh")


def test_optimize_confirms_on_unseen_images_only_and_keeps_the_record(run, tmp_path):
    root = run[0]
    (report,) = json_lines(cli("optimize", root / "data", "--model", root / "model", "--output", tmp_path, "--json"))
    assert report["images"] == 18 and report["left_out"]["learnt"] == 102
    assert evaluate(root / "data", tmp_path)["images"] == 18


def test_compare_measures_on_images_that_no_start_has_learnt(run, start, tmp_path):
    models = f"{run[0] / 'model'},{start}"
    done = cli(
        "compare", run[0] / "data", "--models", models, "--epochs", 1, "--seed", 3, "--output", tmp_path, "--json"
    )
    for row in json_lines(done)[0]["models"]:
        assert row["images"] == evaluate(run[0] / "data", row["folder"])["images"] == 18


def test_a_model_without_a_record_is_measured_on_everything(run, tmp_path):
    assert evaluate(run[0] / "data", tiny_model(tmp_path, labels=("a", "b")))["images"] == 120


@pytest.mark.parametrize("versions", [frames, crops])
def test_near_copies_are_one_picture(start, tmp_path, versions):
    data = write(tmp_path / "data", range(60), versions)
    done = cli("train", data, "--output", tmp_path / "model", "--model", start, "--tune", "head", *EXACT)
    (figures,) = json_lines(done)
    assert figures["images"] == 8 * len(versions(picture(0), 0)) and is_at_chance(figures)
    assert float(done.stderr.split("head gets ")[1].split("%")[0]) < 70
    assert evaluate(data, tmp_path / "model")["interval"] == pytest.approx(figures["interval"])


def test_copies_in_a_given_val_are_left_out_and_counted(start, tmp_path):
    write(tmp_path / "data/train", range(40))
    write(tmp_path / "data/val", range(10, 60), lambda image, seed: [image if seed < 25 else frames(image, seed)[0]])
    for figures in (
        train(tmp_path / "data", tmp_path / "model", start),
        evaluate(tmp_path / "data", tmp_path / "model"),
    ):
        assert figures["images"] == 20 and sum(figures["left_out"].values()) == 30 and is_at_chance(figures)


def test_a_val_of_nothing_but_copies_gives_way_to_a_split(start, tmp_path):
    shutil.copytree(write(tmp_path / "data/train", range(40)), tmp_path / "data/val")
    figures = train(tmp_path / "data", tmp_path / "model", start)
    assert figures["images"] == evaluate(tmp_path / "data", tmp_path / "model")["images"] == 6


def test_every_image_twice_is_as_every_image_once(start, tmp_path):
    reports = []
    for copies in (1, 2):
        data = write(tmp_path / f"data{copies}", range(40), lambda image, seed, copies=copies: [image] * copies)
        done = cli("train", data, "--output", tmp_path / f"{copies}", "--model", start, "--tune", "head", "--json")
        reports.append((done.stderr.split("head gets ")[1].split()[0], json_lines(done)[0]["interval"]))
    assert reports[0] == reports[1]


def test_evaluate_takes_test_where_there_is_no_val(start, tmp_path):
    write(tmp_path / "data/train", range(40))
    write(tmp_path / "data/test", range(40, 50))
    train(tmp_path / "data", tmp_path / "model", start)
    assert evaluate(tmp_path / "data", tmp_path / "model")["images"] == 10


@pytest.mark.parametrize("options", [["--tune", "head"], ["--epochs", 2], ["--scratch", "--epochs", 2]])
def test_one_image_a_class_gives_no_figure_and_the_reason(start, tmp_path, options):
    data = write_colours(tmp_path / "data", dict.fromkeys("abc", 1))
    done = cli("train", data, "--output", tmp_path / "model", "--model", start, *options)
    card = (tmp_path / "model/README.md").read_text()
    assert done.returncode == 0 and "%" not in done.stdout + done.stderr + card
    assert "no class has a picture to spare" in done.stdout and "no class has a picture to spare" in card
    assert "top1" not in json.loads((tmp_path / "model/training.json").read_text())["figures"]
    refused = cli("evaluate", data, "--model", tmp_path / "model")
    assert refused.returncode == 1 and "--all" in refused.stderr


def test_images_that_chose_the_epoch_are_said_to(start, tmp_path):
    data = write(tmp_path / "data", range(20))
    assert cli("train", data, "--output", tmp_path / "model", "--model", start, "--epochs", 2).returncode == 0
    assert "chose the epoch" in " ".join(evaluate(data, tmp_path / "model")["notes"])


@pytest.mark.parametrize(("right", "count"), [(0, 5), (7, 9), (300, 328), (40, 40)])
def test_an_accuracy_has_wilsons_interval_over_its_pictures(right, count):
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert wilson_interval(right / count, np.arange(count).repeat(3)) == pytest.approx(expected, abs=1e-6)


def test_the_jackknife_covers_the_truth_about_as_often_as_it_says():
    def covers(values):
        low, high = jackknife_figure("mean", lambda kept: values[kept].mean(), np.arange(60))["interval"]
        return low <= 0.5 <= high

    assert 0.92 <= np.mean([covers(values) for values in np.random.default_rng(0).random((400, 60))]) <= 0.985
