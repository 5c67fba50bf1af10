import json
import shutil
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, json_lines, needs_gpu, noise_image, tiny_model, write_colours

import vitrail
from vitrail.data.read import read_dataset
from vitrail.data.seen import Seen
from vitrail.engines.placement import has_fp8
from vitrail.optimize.images import divide
from vitrail.optimize.pool import Pool
from vitrail.spec import Preprocess, ViTSpec


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Speeds are simulated: int8 is twice as fast as the original, and every quick pass far faster."""
    root = tmp_path_factory.mktemp("optimize")
    data = write_colours(root / "data", {"a": 110, "b": 110, "c": 110})
    start = tiny_model(root / "start", ViTSpec(width=32, depth=4, heads=2, patch=4, grid=(8, 8)))
    trained = write_colours(root / "trained", {"a": 30, "b": 30, "c": 30}, seed=9)
    vitrail.train(trained, root / "model", model=start, tune="head")
    seconds = iter([40.0, 20.0])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Pool, "seconds", lambda *_: next(seconds, 2.0))
        patch.setattr("vitrail.optimize.search._MAX_VIEWS", 1)
        done = cli("optimize", data, "--model", root / "model", "--output", root / "fast", "--json", "--device", "cpu")
    return root, json_lines(done)[0]


def test_the_saved_model_is_cheaper_and_inside_the_budget_on_new_images(run):
    root, report = run
    assert report["levers"][0] == "int8" and "own head" in report["levers"][1]
    assert report["expected_drop"]["points"] <= 1 and report["drop"]["low"] <= report["drop"]["high"]
    assert (root / "fast/optimization.png").exists() and json.loads((root / "fast/optimization.json").read_text())[
        "curve"
    ]
    fresh = write_colours(root / "fresh", {"a": 20, "b": 20, "c": 20}, seed=5)
    assert json_lines(cli("evaluate", fresh, "--model", root / "fast", "--json"))[0]["top1"] == 1
    fast, original = (vitrail.load(root / name).embed(fresh) for name in ("fast", "model"))
    assert np.linalg.norm(fast - original) < 0.05 * np.linalg.norm(original)


def test_too_few_images_say_so_and_change_no_mathematics(run, tmp_path):
    (tmp_path / "few").mkdir()
    for index in range(6):
        Image.fromarray(noise_image(seed=index)).save(tmp_path / f"few/{index}.png")
    done = cli("optimize", tmp_path / "few", "--model", run[0] / "model", "--output", tmp_path / "out")
    assert done.returncode == 0 and "too few" in done.stderr
    assert vitrail.load(tmp_path / "out").spec == vitrail.load(run[0] / "model").spec


def test_an_interrupted_search_loses_nothing(run, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Pool, "logits", interrupt)
    out = shutil.copytree(run[0] / "fast", tmp_path / "out")
    before = (out / "model.safetensors").read_bytes()
    assert cli("optimize", run[0] / "data", "--model", run[0] / "model", "--output", out).returncode == 130
    assert vitrail.load(out).spec.shortcut and (out / "model.safetensors").read_bytes() == before


@pytest.mark.parametrize("calibrate", [None, "a", "."])
def test_no_confirming_image_is_searched_on(run, calibrate):
    data = run[0] / "data"
    images = divide(read_dataset(data), calibrate and data / calibrate, Seen(), Preprocess(), seed=0)
    searching, confirming = images.searching, images.confirming
    assert searching and confirming
    assert not {sample.path.resolve() for sample in searching} & {sample.path.resolve() for sample in confirming}


def test_what_cannot_be_optimised_or_trained_is_refused(run, tmp_path):
    root = run[0]
    for verb, model in [
        ("optimize", root / "fast"),
        ("train", root / "fast"),
    ]:
        assert cli(verb, root / "data", "--model", model, "--output", tmp_path / "out").returncode == 2


@pytest.mark.parametrize("max_drop", [1, 1e-6])
def test_an_encoder_gets_int8_only_inside_a_budget_in_cosine(run, tmp_path, monkeypatch, max_drop):
    """The clock is simulated, so that each model that is timed is faster than the last."""
    clock = (step**0.5 for step in count())
    monkeypatch.setattr("vitrail.optimize.eight_bits.clock", lambda _: next(clock))
    original = vitrail.load(tiny_model(tmp_path / "bare", labels=()), precision="fp32", device="cpu")
    fast = original.optimize(run[0] / "data", tmp_path / "fast", max_drop=max_drop)
    assert fast.report["metric"] == "cosine" and bool(fast.spec.int8) == bool(fast.report["levers"]) == (max_drop == 1)
    fresh = write_colours(tmp_path / "fresh", {"a": 20, "b": 20, "c": 20}, seed=5)
    was, now = (torch.from_numpy(model.embed(fresh)) for model in (original, fast))
    lost = 100 * (1 - torch.cosine_similarity(was - was.mean(0), now - was.mean(0)).mean().item())
    assert lost == pytest.approx(fast.report["drop"]["points"], rel=0.5, abs=1e-4)


def test_building_kernels_is_not_timed(monkeypatch):
    """The clock is simulated: an image takes 0.1 ms, and the first batch of each size takes a second more."""
    now, built = [0.0], set()

    def run(pixels):
        count = len(list(pixels))
        now[0] += 1e-4 * count + (min(count, 256) not in built)
        built.add(min(count, 256))
        return []

    monkeypatch.setattr("vitrail.optimize.pool.clock", lambda _: now[0])
    assert Pool([None], [noise_image()]).seconds(SimpleNamespace(run=run)) == pytest.approx(1e-4)


@needs_gpu
@pytest.mark.parametrize("labels", [("a", "b", "c"), ()])
def test_a_gpu_tries_fp8(run, tmp_path, labels):
    wide = ViTSpec(width=288, depth=2, heads=9, patch=8, grid=(4, 4))
    report = vitrail.load(tiny_model(tmp_path, wide, labels)).optimize(run[0] / "data/a").report
    assert {point["name"] for point in report["curve"]} == {"original", *["fp8"] * has_fp8("cuda")}


def test_a_segmenter_gets_int8_inside_a_budget_in_miou(tmp_path):
    random = np.random.default_rng(0)
    for folder in ("images", "masks"):
        (tmp_path / "data" / folder).mkdir(parents=True)
    for index in range(24):
        mask = np.kron(random.integers(0, 2, (2, 2)), np.ones((16, 16))).astype(np.uint8)
        pixels = random.normal(60 + 120 * mask[..., None], 20, (32, 32, 3)).clip(0, 255).astype(np.uint8)
        Image.fromarray(mask).save(tmp_path / f"data/masks/{index}.png")
        Image.fromarray(pixels).save(tmp_path / f"data/images/{index}.png")
    model = vitrail.train(
        tmp_path / "data", tmp_path / "model", model=tiny_model(tmp_path / "start"), epochs=3, size=32, device="cpu"
    )
    report = model.optimize(tmp_path / "data", tmp_path / "fast", max_drop=2).report
    assert report["metric"] == "miou" and report["curve"][1]["name"] == "int8"
    assert abs(report["curve"][1]["drop"]["points"]) < 2
    scores = [vitrail.load(tmp_path / name).evaluate(tmp_path / "data")["miou"] for name in ("model", "fast")]
    assert scores[1] == pytest.approx(scores[0], abs=0.02)
