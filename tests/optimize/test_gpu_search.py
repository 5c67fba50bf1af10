import pytest
from support import needs_gpu, tiny_model, write_colours

import vitrail
from vitrail.optimize.pool import Pool
from vitrail.spec import ViTSpec


@needs_gpu
def test_a_gpu_gets_one_quick_pass_that_shares_the_full_passes_pixels(tmp_path, monkeypatch):
    """Speeds are simulated: the original is slow, and every other engine fast."""
    seconds = iter([40.0])
    monkeypatch.setattr(Pool, "seconds", lambda *_: next(seconds, 2.0))
    monkeypatch.setattr("vitrail.optimize.classifier.has_fp8", lambda _: False)
    monkeypatch.setattr("vitrail.optimize.search._MAX_VIEWS", 1)
    start = tiny_model(tmp_path / "start", ViTSpec(width=32, depth=2, heads=2, patch=4, grid=(8, 8)))
    trained = write_colours(tmp_path / "trained", {"a": 20, "b": 20, "c": 20}, seed=9)
    vitrail.train(trained, tmp_path / "model", model=start, tune="head", device="cpu")
    data = write_colours(tmp_path / "data", {"a": 70, "b": 70, "c": 70})
    fast = vitrail.load(tmp_path / "model", device="cuda").optimize(data, tmp_path / "fast")
    (quick,) = fast.spec.quick_passes.values()
    assert quick.head and quick.resize == "antialiased"
    fresh = write_colours(tmp_path / "fresh", {"a": 10, "b": 10, "c": 10}, seed=5)
    assert fast.evaluate(fresh)["top1"] == pytest.approx(1)
