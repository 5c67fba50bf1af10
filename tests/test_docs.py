"""The manual's Python examples run, its commands exist, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from matplotlib import cbook
from PIL import Image
from support import write_colours

from vitrail.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


@each_page
def test_the_links_lead_to_files(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
