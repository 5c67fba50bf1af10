import json
from itertools import product

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.linear_model import Ridge
from support import cli, json_lines, tiny_model, write_colours

import vitrail
from vitrail.spec import ResNetSpec, SwinSpec
from vitrail.training.compare import verdict
from vitrail.training.probe import ridge

SWIN = SwinSpec(width=8, depths=(2, 2), heads=(1, 2), windows=(4, 4))
RESNET = ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False)


@pytest.fixture(scope="module")
def colours(tmp_path_factory):
    return write_colours(tmp_path_factory.mktemp("colours"), {"1": 14, "2": 14, "10": 14})


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Large enough in pixels to be fine-tuned as a pretrained model is."""
    return tiny_model(tmp_path_factory.mktemp("start"), size=(112, 112))


def train(data, output, *options):
    return json_lines(cli("train", data, "--output", output, "--json", *options))[0]


def test_the_folder_holds_a_model_its_card_its_metrics_and_its_pictures(colours, start, tmp_path):
    done = cli("train", colours, "--output", tmp_path, "--model", start, "--epochs", 2, "--json")
    (figures,) = json_lines(done)
    assert figures["top1"] == 1 and figures["images"] == 6
    assert "new head" in done.stderr
    names = {path.name for path in tmp_path.iterdir()}
    assert names >= {"model.safetensors", "README.md", "metrics.jsonl", "curves.png", "confusion.png", "mistakes.png"}
    assert "training-state.pt" not in names
    assert str(start.parent) not in (tmp_path / "README.md").read_text()
    history = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert [row["epoch"] for row in history] == [0, 1, 2]
    assert figures["top1"] == max(row["top1"] for row in history)
    model = vitrail.load(tmp_path)
    assert [model.predict(colours / name / "0.png").label for name in ("1", "2", "10")] == ["1", "2", "10"]


@pytest.mark.parametrize("backbone", [None, SWIN, RESNET], ids=["vit", "swin", "resnet"])
@pytest.mark.parametrize("tune", [None, "head", "full"])
def test_only_the_layers_asked_for_change(colours, tmp_path, backbone, tune, monkeypatch):
    monkeypatch.setattr("vitrail.training.loop._merit", lambda *_: 0)  # keep the last weights, not the best
    monkeypatch.setattr("vitrail.training.classification.plan._TINY_GMACS", 0)
    monkeypatch.setattr("vitrail.training.run.draw_curves", lambda *_: None)
    monkeypatch.setattr("vitrail.training.classification.learner.ClassifierLearner.illustrate", lambda *_: None)
    source = tiny_model(tmp_path / "start", backbone)
    after = vitrail.train(colours, tmp_path / "out", model=source, epochs=1, tune=tune).module
    before = vitrail.load(source).module

    def changed(part):
        old, new = (part(module).state_dict().values() for module in (before, after))
        return not all(map(torch.equal, old, new))

    assert changed(lambda module: module.stem) == (tune == "full")
    assert changed(lambda module: module.blocks[-1]) == (tune != "head")


def test_a_class_a_hundred_times_smaller_is_learnt(start, tmp_path):
    write_colours(tmp_path / "data/train", {"big": 200, "small": 2, "lone": 1}, side=8)
    write_colours(tmp_path / "data/val", {"big": 4, "small": 4, "lone": 4}, seed=1, side=8)
    figures = train(tmp_path / "data", tmp_path / "out", "--model", start, "--tune", "head", "--size", 32)
    assert {row["label"]: row["top1"] for row in figures["classes"]} == {"big": 1, "small": 1, "lone": 1}


def test_several_labels_an_image(start, tmp_path):
    random, rows = np.random.default_rng(0), ["file,label"]
    (tmp_path / "data").mkdir()
    for index in range(48):
        present = [(1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 1, 1)][index % 4]
        pixels = random.normal(40 + 170 * np.array(present), 10, (16, 16, 3)).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(tmp_path / f"data/{index}.png")
        rows += [f"{index}.png,{name}" for name, on in zip(("red", "green", "blue"), present, strict=True) if on]
    (tmp_path / "data/labels.csv").write_text("\n".join(rows))
    assert train(tmp_path / "data", tmp_path / "out", "--model", start, "--epochs", 1)["map"] == 1
    (answer,) = json_lines(cli("predict", tmp_path / "data/2.png", "--model", tmp_path / "out", "--json"))
    assert {each["label"] for each in answer["predictions"]} == {"red", "green"}


def test_from_scratch_learns_and_says_that_a_pretrained_start_is_better(colours, tmp_path):
    source = tiny_model(tmp_path / "start")
    done = cli("train", colours, "--output", tmp_path / "out", "--model", source, "--scratch", "--epochs", 8, "--json")
    assert json_lines(done)[0]["top1"] == 1
    assert "pretrained start will do better" in done.stderr


@pytest.mark.parametrize("distill", ["hard", "soft"])
def test_the_distillation_token_learns_from_the_teacher(colours, tmp_path, distill):
    swapped = write_colours(tmp_path / "swapped", {"2": 8, "10": 8, "1": 8})  # the teacher disagrees with the labels
    vitrail.train(swapped, tmp_path / "teacher", model=tiny_model(tmp_path / "cnn", RESNET), tune="head")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vitrail.training.loop._merit", lambda *_: 0)
        options = {"scratch": True, "teacher": tmp_path / "teacher", "distill": distill, "epochs": 20}
        student = vitrail.train(colours, tmp_path / "out", model=tiny_model(tmp_path / "vit"), **options)
    red = student.module.norm.weight.new_tensor([1.3, -1.3, -1.1]).view(1, 3, 1, 1).expand(1, 3, 32, 32)
    heads = student.module.head.both(student.module.embed(red))
    assert [student.labels[logits.argmax()] for logits in heads] == ["1", "2"]


def test_a_teacher_with_other_classes_gets_a_head_and_a_pretrained_student_a_token(colours, start, tmp_path):
    teacher = tiny_model(tmp_path / "teacher", SWIN)
    assert train(colours, tmp_path / "out", "--model", start, "--teacher", teacher, "--epochs", 1)["top1"] == 1
    assert vitrail.load(tmp_path / "out").spec.backbone.distilled


@pytest.mark.parametrize("options", [["--scratch"], []])
def test_an_unreadable_image_is_named_and_left_out(start, tmp_path, options):
    write_colours(tmp_path / "data/train", {"a": 4, "b": 3})
    write_colours(tmp_path / "data/val", {"a": 2, "b": 2}, seed=1)
    (tmp_path / "data/train/b/broken.jpg").write_text("<html>")
    done = cli("train", tmp_path / "data", "--output", tmp_path / "out", "--model", start, "--epochs", 1, *options)
    assert done.returncode == 1 and "broken.jpg" in done.stderr
    assert vitrail.load(tmp_path / "out").labels == ["a", "b"]


def test_labels_stay_text_in_the_terminal_the_plots_and_the_card(start, tmp_path):
    data = write_colours(tmp_path / "data", {"$x^$": 4, "[bold]|b": 4})
    done = cli("train", data, "--output", tmp_path / "out", "--model", start, "--tune", "head")
    assert done.returncode == 0 and "$x^$" in done.stdout and "[bold]|b" in done.stdout
    assert r"\[bold\]\|b" in (tmp_path / "out/README.md").read_text()


def test_a_folder_that_holds_something_else_is_left_alone(colours, start, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    done = cli("train", colours, "--output", tmp_path, "--model", start)
    assert done.returncode != 0 and len(done.stderr.splitlines()) == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("README.md", "mine")]


def test_a_folder_trained_again_does_not_answer_from_its_old_graph(start, tmp_path):
    answers = []
    for number, names in enumerate([("a", "b"), ("b", "a")]):
        data = write_colours(tmp_path / str(number), dict.fromkeys(names, 5))
        model = vitrail.train(data, tmp_path / "out", model=start, tune="head")
        answers.append(model.predict(tmp_path / "0/a/0.png").label)
    assert answers == ["a", "b"]


@pytest.mark.parametrize("options", [["--minutes", 1, "--epochs", 1], ["--epochs", 0], ["--tune", "some"]])
def test_wrong_usage(colours, tmp_path, options):
    assert cli("train", colours, "--output", tmp_path / "out", *options).returncode == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("features", [6, 60])
@pytest.mark.parametrize("groups", [np.arange(40), np.arange(40) // 3, np.arange(40).clip(max=28)])
def test_the_closed_form_head_is_ridge_regression_and_its_accuracy_is_leave_one_out(monkeypatch, groups, features):
    monkeypatch.setattr("vitrail.training.probe._PENALTIES", (0.1,))
    monkeypatch.setattr("vitrail.training.probe._LOGIT_SCALES", (1,))
    random = np.random.default_rng(0)
    classes, weights = np.arange(40) % 3, random.uniform(1, 3, 40)
    targets = np.eye(3)[classes]
    x = targets @ random.normal(size=(3, features)) + features / 4 * random.normal(size=(40, features))
    x = x / np.sqrt(np.cov(x.T, aweights=weights, ddof=0).diagonal())
    weight, bias, accuracy, _ = ridge(*(torch.tensor(array).float() for array in (x, targets, weights)), False, groups)

    def reference(rows):
        return Ridge(alpha=0.1 * weights.sum() * 1.05**2).fit(x[rows], targets[rows], weights[rows])

    np.testing.assert_allclose(x @ weight.numpy().T + bias.numpy(), reference(slice(None)).predict(x), atol=1e-4)
    left_out = [reference(groups != groups[row]).predict(x[[row]]).argmax() for row in range(40)]
    assert accuracy == pytest.approx(np.mean(left_out == classes))


def test_compare_trains_measures_and_draws(colours, start, tmp_path):
    models = f"{start},{tiny_model(tmp_path / 'swin', SWIN)}"
    (report,) = json_lines(cli("compare", colours, "--models", models, "--epochs", 1, "--output", tmp_path, "--json"))
    assert len(report["models"]) == 2 and "cannot tell" in report["verdict"]
    for row in report["models"]:
        assert row["interval"][0] <= row["top1"] <= row["interval"][1] + 1e-9 and row["images_per_second"] > 0
        assert vitrail.load(row["folder"]).labels == vitrail.load(report["models"][0]["folder"]).labels
    assert (tmp_path / "comparison.png").exists()


@pytest.mark.parametrize(("mistakes", "opening"), [(3, "These 100 images cannot tell"), (12, "Take a")])
def test_a_verdict_needs_evidence(mistakes, opening):
    rights = [np.ones(100, bool), np.arange(100) >= mistakes]
    rows = [
        {"model": name, "top1": right.mean(), "images_per_second": 1} for name, right in zip("ab", rights, strict=True)
    ]
    assert verdict(rows, rights).startswith(opening)


@pytest.mark.parametrize(
    ("backbone", "options"),
    [*product([None, SWIN], [[], ["--tune", "full", "--distill", "soft"], ["--scratch"]]), (RESNET, [])],
)
def test_it_learns_in_bf16(colours, start, tmp_path, monkeypatch, backbone, options):
    """That is the default where the processor has it, and PyTorch emulates it elsewhere."""
    monkeypatch.setattr("vitrail.training.classification.plan._TINY_GMACS", 0)
    monkeypatch.setattr("vitrail.training.run._write", lambda *_: None)
    common = ["--model", tiny_model(tmp_path / "start", backbone), "--epochs", 2, "--size", 16, "--precision", "bf16"]
    train(colours, tmp_path / "out", *common, *options, *["--teacher", start] * ("--distill" in options))
    rows = [json.loads(line) for line in (tmp_path / "out/metrics.jsonl").read_text().splitlines()]
    assert rows[-1]["step"] > 0 and np.isfinite(rows[-1]["loss"])
    assert rows[-1]["train_labels"] < rows[-2]["train_labels"] if "--scratch" in options else rows[-1]["top1"] > 0.8
