"""A user's own loop, their own learning rate and batch, and images that are already in memory."""

import json
import pickle

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines, noise_image, tiny_model, write_colours
from torch.utils.data import DataLoader
from torchvision.datasets import ImageFolder

import vitrail


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_colours(tmp_path_factory.mktemp("data"), {"green": 10, "red": 10})


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("start"))


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_a_plain_loop_gives_a_folder_for_the_verbs(data, start, tmp_path):
    torch.manual_seed(0)
    model = vitrail.load(start, labels=["green", "red"], device="cpu")
    images = ImageFolder(data, pickle.loads(pickle.dumps(model.transform)), loader=str)
    loader = DataLoader(images, batch_size=5, shuffle=True, num_workers=2, persistent_workers=True)
    optimiser = torch.optim.AdamW(model.module.train().parameters(), lr=3e-3)
    for _ in range(5):
        for batch, targets in loader:
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model.module(batch), targets).backward()
            optimiser.step()
    model.save(tmp_path / "model")

    assert json_lines(cli("evaluate", data, "--model", tmp_path / "model", "--json"))[0]["top1"] == 1
    expected = model.module.eval()(images[0][0][None]).softmax(1)[0].tolist()
    saved = vitrail.load(tmp_path / "model", precision="fp32")
    assert saved.predict(images.samples[0][0]).scores == pytest.approx(expected, abs=1e-4)


def test_a_new_head_leaves_the_backbone_as_it_was(start):
    renewed = vitrail.load(start, labels=range(5), precision="fp32")
    assert renewed.labels == ["0", "1", "2", "3", "4"]
    image = renewed.transform(noise_image())[None]
    assert renewed.module(image).shape == (1, 5)
    assert torch.equal(renewed.module.embed(image), vitrail.load(start).module.embed(image))
    assert len(pickle.dumps(renewed.transform)) < 1000


@pytest.mark.parametrize(("labels", "cause"), [([], "no labels"), (["a", "a"], "2 times"), (["a", None], "not None")])
def test_unusable_labels_are_refused(start, labels, cause):
    with pytest.raises(vitrail.UsageError, match=cause):
        vitrail.load(start, labels=labels)


def test_the_learning_rate_and_the_batch_reach_the_optimiser(data, start, tmp_path, monkeypatch):
    peaks = []
    step = torch.optim.AdamW.step

    def recorded(optimiser):
        peaks.append(max(group["lr"] for group in optimiser.param_groups))
        return step(optimiser)

    monkeypatch.setattr(torch.optim.AdamW, "step", recorded)
    options = "--epochs", 3, "--learning-rate", 0.02, "--batch", 2
    done = cli("train", data, "--model", start, "--output", tmp_path / "model", *options)
    assert done.returncode == 0, done.stderr
    assert len(peaks) == 3 * 16 // 2
    assert max(peaks) == pytest.approx(0.02, rel=0.02)
    assert (
        "--learning-rate must be more than 0" in cli("train", data, "--output", tmp_path, "--learning-rate", 0).stderr
    )


def test_images_in_memory_train_as_their_files_do(data, start, tmp_path):
    paths = sorted(data.glob("*/*.png"))
    kinds = [Image.open, lambda path: np.array(Image.open(path)), lambda path: path.read_bytes()]
    images = [kinds[number % 3](path) for number, path in enumerate(paths)]
    images[1] = torch.from_numpy(images[1]).permute(2, 0, 1)
    labels = np.array([path.parent.name for path in paths])
    from_files = vitrail.train(data, tmp_path / "files", model=start, epochs=1)
    from_memory = vitrail.train(images, tmp_path / "memory", labels=labels, model=start, epochs=1)

    figures = [json.loads((tmp_path / name / "training.json").read_text())["figures"] for name in ("files", "memory")]
    assert figures[0] == figures[1]
    for model in (from_files, from_memory):  # an array has no file's bytes, so its file counts as a copy of it
        measured = model.evaluate(data)
        assert (measured["images"], sum(measured["left_out"].values())) == (4, 16)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(None, "`labels`"), (["a"], "2 images and 1 labels"), (np.eye(2), "a table"), ([0.5, 1.5], "not 0.5")],
)
def test_labels_that_do_not_fit_the_images_are_refused(tmp_path, labels, cause):
    with pytest.raises(vitrail.UsageError, match=cause):
        vitrail.train([noise_image(), noise_image()], tmp_path / "model", labels=labels)
    assert not (tmp_path / "model").exists()
