import pytest
from support import cli, json_lines


@pytest.mark.parametrize("task", ["mae", "clip"])
def test_training_in_bf16_ends_near_training_in_fp32(pairs, tmp_path, request, task):
    *_, start = request.getfixturevalue(task)
    common = ["train", pairs, "--task", task, "--model", start, "--epochs", 2, "--json"]
    exact, rounded = (
        json_lines(cli(*common, "--precision", precision, "--output", tmp_path / precision))[0]["loss"]
        for precision in ("fp32", "bf16")
    )
    assert rounded == pytest.approx(exact, rel=0.1) and rounded != exact
