import subprocess
import sys

import pytest
from PIL import Image
from support import cli, json_lines

from vitrail.catalog import MODELS


def test_one_object_a_size():
    small, wide = json_lines(cli("inspect", "--model", "vit_base", "--size", "224, 320x512", "--json"))
    assert (small["size"], small["tokens"], small["parameters"]) == ([224, 224], 197, 86_566_888)
    assert (wide["size"], wide["tokens"]) == ([320, 512], 641)
    assert small["attention_share"] == pytest.approx(12 * 2 * 197**2 * 768 / 17.564e9, rel=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_every_short_name_has_its_listed_cost(name):
    (record,) = json_lines(cli("inspect", "--model", name, "--json"))
    assert record["parameters"] / 1e6 == pytest.approx(MODELS[name].parameters, rel=0.015)
    backbone = sum(stage["gmacs"] for stage in record["stages"] if stage["name"] != "head")
    assert backbone == pytest.approx(MODELS[name].gmacs, rel=0.02)
    assert record["gmacs"] == pytest.approx(backbone, rel=0.01) or name == "detr_resnet50"


def test_a_detectors_head_is_counted():
    """At 800x1344, six encoder layers of width 256 and 2048 work on 25x42 tokens. The decoder adds a sixth or so."""
    (record,) = json_lines(cli("inspect", "--model", "detr_resnet50", "--size", "800x1344", "--json"))
    encoder = 6 * 1050 * 256 * (4 * 256 + 2 * 2048 + 2 * 1050) / 1e9
    assert encoder < record["stages"][-1]["gmacs"] < 1.3 * encoder


def test_tables_and_chart(tmp_path):
    done = cli("inspect", "--model", "vit_base", "--model", "swin_tiny", "--output", tmp_path / "cost.png")
    assert "7x7x768" in done.stdout and "28,288,354" in done.stdout
    assert Image.open(tmp_path / "cost.png").width > 500


@pytest.mark.parametrize("size", ["native", "224,big", "0", "", "9" * 200])
def test_a_wrong_size_is_wrong_usage(size):
    assert cli("inspect", "--size", size).returncode == 2


def test_a_classifier_needs_no_torch():
    script = "import sys; from vitrail.cli import run; sys.exit(run(['inspect']) or 'torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
