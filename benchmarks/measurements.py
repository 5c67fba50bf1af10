"""Run benchmarks again, and put what they print into docs/measurements.md.

python benchmarks/measurements.py                       list the sections
DATA=FOLDER python benchmarks/measurements.py NAME...   measure those sections again

A section is a block of shell commands, and then the text between `<!-- figures: NAME -->` and `<!-- end -->`. The
commands run in the repository's root, with an empty temporary folder as $WORK. This needs Linux and bash.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from vitrail import __version__
from vitrail.threads import cores

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "measurements.md"
SECTION = re.compile(
    r"```sh\n(?P<commands>[^`]+)```\s+<!-- figures: (?P<name>\S+) -->\n(?P<figures>.*?)<!-- end -->", re.S
)


def sections(page: str) -> dict[str, re.Match[str]]:
    return {section["name"]: section for section in SECTION.finditer(page)}


def processor() -> str:
    """Its name, and the instruction sets that decide the speed of bf16 and int8."""
    info = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", info)
    instructions = sorted(set(re.findall(r"\b(?:avx2|avx512f|avx\w*_vnni|\w*bf16|amx_int8)\b", info)))
    return f"{cores()} cores of {name[1] if name else os.uname().machine} ({', '.join(instructions)})"


def output_of(commands: str) -> str:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as work:
        environment = os.environ | {"PATH": path, "WORK": work}
        done = subprocess.run(["bash", "-euc", commands], cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}A command failed, so its section is unchanged.")
    return done.stdout.rstrip()


def measure(name: str, page: Path = PAGE) -> None:
    output = output_of(sections(page.read_text("utf-8"))[name]["commands"])
    figures = f"Version {__version__} on {processor()}.\n\n```text\n{output}\n```\n"
    text = page.read_text("utf-8")  # again, since it may have been edited during a long run
    start, end = sections(text)[name].span("figures")
    page.write_text(text[:start] + figures + text[end:], "utf-8")


if __name__ == "__main__":
    known = sections(PAGE.read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no section {unknown[0]}: choose from {', '.join(known)}")
    if not names:
        print(*known, sep="\n")
    for name in names:
        measure(name)
