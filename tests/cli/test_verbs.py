import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import average_precision_score, f1_score, top_k_accuracy_score
from support import cli, json_lines, noise_image, public_data, tiny_model

import vitrail
from vitrail.results.accuracy import multi_label_figures, single_label_figures

LABELS = ("=cmd()", "[bold]b", "c\x1b[2J")
VITRAIL = Path(sys.executable).with_name("vitrail")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("model"), labels=LABELS)


@pytest.fixture
def photos(tmp_path):
    for seed, name in enumerate(["a/x.png", "a/x.JPG", "b/x.png", "é 100% [1].jpeg"]):
        (tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(noise_image(seed=seed)).save(tmp_path / "photos" / name)
    return tmp_path / "photos"


def test_json_is_one_object_an_image_in_input_order_and_an_unreadable_one_does_not_stop_it(model, photos):
    (photos / "page.jpg").write_text("<html>")
    paths = [photos / "page.jpg", photos / "b/x.png", photos / "missing.png", photos / "a/x.png", photos / "page.jpg"]
    done = cli("predict", *paths, "--model", model, "--json", "--top", 2)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1 and [record["path"] for record in records] == list(map(str, paths))
    assert ["error" in record for record in records] == [True, False, True, False, True]
    result = vitrail.load(model).predict(paths[1])
    best, second = records[1]["predictions"]
    assert best == {"index": result.index, "label": result.label, "score": pytest.approx(result.score, abs=1e-5)}
    assert second["score"] <= best["score"]


def test_python_takes_paths_pil_images_and_arrays(model, photos):
    loaded, path = vitrail.load(model), photos / "b/x.png"
    one = loaded.predict(path)
    assert one.path == path and one.scores.sum() == pytest.approx(1)
    for result in loaded.predict([str(path), Image.open(path), np.asarray(Image.open(path))]):
        np.testing.assert_allclose(result.scores, one.scores, atol=1e-5)
    assert len(loaded.predict(photos)) == 4 and loaded.predict([]) == []
    assert loaded.embed(photos).shape == (4, 32) and loaded.embed(path).shape == (1, 32)
    assert isinstance(loaded.predict([path, photos / "missing.png"])[1], vitrail.UnreadableImage)
    for call in (loaded.predict, loaded.embed):
        with pytest.raises(vitrail.UnreadableImage, match=r"missing\.png"):
            call(photos / "missing.png")


def test_labels_stay_text_in_the_terminal_and_in_csv(model, photos, tmp_path):
    shown = cli("predict", photos, "--model", model).stdout
    assert "[bold]b" in shown and "é 100% [1].jpeg" in shown and "\x1b" not in shown
    assert cli("predict", photos, "--model", model, "--output", tmp_path / "out.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8", newline="")))
    assert len(rows) == 12 and {row["label"] for row in rows} == {"'=cmd()", *LABELS[1:]}


def test_an_output_replaces_only_its_own_kind(model, photos, tmp_path):
    for verb, name in [("predict", "out.jsonl"), ("predict", "out.csv"), ("embed", "out.npz")]:
        arguments = [verb, photos, "--model", model, "--output", tmp_path / name]
        assert [cli(*arguments).returncode for _ in range(2)] == [0, 0]
        (tmp_path / name).write_text("file,label\n")
        assert cli(*arguments).returncode == 1 and (tmp_path / name).read_text() == "file,label\n"


def test_drawings_mirror_the_folders_and_never_replace_an_input(model, photos, tmp_path):
    assert cli("predict", photos, "--model", model, "--draw", tmp_path / "drawn").returncode == 0
    drawn = {path.relative_to(tmp_path / "drawn").as_posix() for path in (tmp_path / "drawn").rglob("*.png")}
    assert drawn == {"a/x.png.png", "a/x.JPG.png", "b/x.png", "é 100% [1].png"}
    before = (photos / "b/x.png").read_bytes()
    assert cli("predict", photos, "--model", model, "--draw", photos).returncode == 1
    assert (photos / "b/x.png").read_bytes() == before


def test_embed_writes_paths_beside_vectors_and_leaves_out_the_unreadable(model, photos, tmp_path):
    (photos / "a/empty.jpg").touch()
    done = cli("embed", photos, "--model", model, "--output", tmp_path / "out.npz")
    assert done.returncode == 1 and "empty.jpg" in done.stderr
    with np.load(tmp_path / "out.npz") as saved:
        assert len(saved["paths"]) == 4
        np.testing.assert_allclose(saved["embeddings"], vitrail.load(model).embed(list(saved["paths"])), atol=1e-5)


def test_evaluate_matches_labels_by_name(model, photos):
    results = vitrail.load(model).predict(photos)
    truths = [LABELS[1] if number else LABELS[0] for number in range(4)]
    with (photos / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(result.path.relative_to(photos), truth) for result, truth in zip(results, truths, strict=True)]
        csv.writer(file).writerows([("file", "label"), *rows])
    (figures,) = json_lines(cli("evaluate", photos, "--model", model, "--json"))
    assert figures["images"] == 4 and figures["top5"] == 1
    assert figures["top1"] == np.mean([result.label == truth for result, truth in zip(results, truths, strict=True)])
    assert [(row["label"], row["images"]) for row in figures["classes"]] == [(LABELS[0], 1), (LABELS[1], 3)]


def test_the_figures_equal_scikit_learns():
    random = np.random.default_rng(0)
    scores, labels = random.random((200, 8)), tuple("abcdefgh")
    truth = random.integers(0, 8, 200)
    figures = single_label_figures(zip(zip(truth), scores, strict=True), labels)
    assert [figures["top1"], figures["top5"]] == [top_k_accuracy_score(truth, scores, k=k) for k in (1, 5)]
    several, tied = random.random((200, 8)) < 0.3, scores.round(1)
    figures = multi_label_figures(zip((tuple(row.nonzero()[0]) for row in several), tied, strict=True), labels)
    assert figures["map"] == pytest.approx(average_precision_score(several, tied))
    assert figures["f1"] == pytest.approx(f1_score(several, tied >= 0.5, average="micro"))


@pytest.mark.parametrize(
    "options",
    [
        ["--size", "big"],
        ["--size", "0"],
        ["--precision", "int4"],
        ["--device", "tpu"],
        ["--threshold", "7"],
        ["--labels", "a,b"],
        ["--masks", "m"],
        ["--output", "out.txt"],
    ],
)
def test_wrong_usage_is_one_line_and_status_two(model, photos, options):
    done = cli("predict", photos, "--model", model, *options)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and not done.stdout


def test_a_size_that_cannot_fit_is_refused_with_one_that_would(model, photos):
    done = cli("predict", photos, "--model", model, "--size", 40_000)
    assert done.returncode == 1 and "would fit" in done.stderr
    with pytest.raises(vitrail.VitrailError, match="would fit"):
        vitrail.load(model, size="native").predict(np.zeros((4000, 4000), np.uint8))


def test_a_full_disk_is_one_line(model, photos, tmp_path):
    (tmp_path / "out.csv").symlink_to("/dev/full")
    done = cli("predict", photos, "--model", model, "--output", tmp_path / "out.csv")
    assert done.returncode == 1 and "No space left" in done.stderr


@pytest.mark.parametrize("fault", ["pipe", "ctrl-c"])
def test_a_closed_pipe_and_ctrl_c_end_quietly(model, photos, fault):
    assert cli("predict", photos, "--model", model).returncode == 0
    command = [VITRAIL, "predict", *["b/x.png"] * 20_000, "--model", model, "--json"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=photos, preexec_fn=as_in_a_terminal, **pipes) as process:
        assert json.loads(process.stdout.readline())["predictions"]
        if fault == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            assert len(process.stdout.readlines()) < 19_999
        assert process.stderr.read() == b""
    assert process.returncode == (1 if fault == "pipe" else 130)


def test_two_ranks_share_the_files_and_write_one_result(model, photos):
    arguments = ["predict", photos, photos / "b/x.png", "--model", model, "--json", "--top", "1"]
    alone = json_lines(cli(*arguments))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    command = [*torchrun, "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", "-m", "vitrail", *arguments]
    shared = json_lines(subprocess.run(command, capture_output=True, text=True, check=False))
    assert [(each["path"], each["predictions"][0]["index"]) for each in shared] == [
        (each["path"], each["predictions"][0]["index"]) for each in alone
    ]


def test_every_sample_of_a_format_is_answered_or_refused_by_name(model):
    done = cli("predict", public_data("formats"), "--model", model, "--json")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    refused = {Path(record["path"]).stem for record in records if "error" in record}
    assert len(records) > 200 and refused <= {"shapes_hyper", "shapes_multi_color", "shapes_lzw_predictor3"}
