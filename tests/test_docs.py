"""The manual's Python examples run, its commands exist, and its links lead somewhere."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
import typer
from matplotlib import cbook
from PIL import Image
from support import write_colours

from vitrail.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.S | re.M)
    return [text for language, text in found if language in languages]


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo = Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)).reduce(2)
    Path("photos").mkdir()
    for name in ("photo.jpg", "photos/first.jpg", "photos/second.png"):
        photo.save(name)
    write_colours(Path("animals"), {"cat": 5, "dog": 5})
    Path("streets-model").symlink_to(ROOT / "tests/checkpoints/format_1/segmenter")
    names = {}
    for example in blocks(page, "python"):
        exec(compile(example, str(page), "exec"), names)


@each_page
def test_the_commands_parse(page):
    verbs = typer.main.get_command(app).commands
    for line in "".join(blocks(page, "sh", "")).splitlines():
        if line.startswith("vitrail "):
            _, verb, *arguments = shlex.split(line, comments=True)
            assert verbs[verb].make_context(verb, arguments)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / (file or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.fixture
def measurements():
    return runpy.run_path(str(ROOT / "benchmarks/measurements.py"))


def test_each_marked_measurement_has_commands_whose_scripts_exist(measurements):
    page = measurements["PAGE"].read_text(encoding="utf-8")
    assert list(measurements["sections"](page)) == re.findall(r"<!-- figures: (\S+)", page)
    for script in re.findall(r"benchmarks/\w+\.py", page):
        assert (ROOT / script).exists()


@pytest.mark.skipif(not Path("/proc/cpuinfo").exists(), reason="the script needs Linux")
def test_a_measurement_replaces_only_its_own_figures_and_only_if_its_commands_succeed(measurements, tmp_path):
    works = "```sh\necho $((6 * 7))\n```\n\n<!-- figures: works -->\n"
    fails = "<!-- end -->\n```sh\nfalse\necho new\n```\n\n<!-- figures: fails -->\nkept\n<!-- end -->\n"
    page = tmp_path / "page.md"
    page.write_text(f"{works}stale\n{fails}")

    for _ in range(2):
        measurements["measure"]("works", page)
    with pytest.raises(SystemExit):
        measurements["measure"]("fails", page)

    figures = r"Version \S+ on .+\n\n```text\n42\n```\n"
    assert re.fullmatch(re.escape(works) + figures + re.escape(fails), page.read_text())
