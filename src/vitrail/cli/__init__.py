"""The command line: arguments in, printed results out. Each verb imports what it needs when it runs."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from vitrail.cli.printing import printable
from vitrail.errors import UsageError, VitrailError
from vitrail.version import __version__

VERBS = (
    "predict",
    "embed",
    "evaluate",
    "check",
    "train",
    "compare",
    "explain",
    "optimize",
    "export",
    "inspect",
    "models",
)

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for verb in VERBS:
    app.command(verb)(getattr(import_module(f"vitrail.cli.{verb}"), verb))

log = logging.getLogger("vitrail")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vitrail {__version__}")
        raise typer.Exit


@app.callback()
def vitrail(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Vision Transformers for a folder of images and ordinary hardware."""


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status: 0 all done, 1 some input failed, 2 wrong usage."""
    with _messages():
        try:
            app(list(arguments), prog_name="vitrail")
        except SystemExit as stop:
            return int(stop.code or 0)
        except (VitrailError, OSError, MemoryError) as error:
            log.error("Error: %s", str(error) or "out of memory")
            return 2 if isinstance(error, UsageError) else 1
        except ModuleNotFoundError as error:
            if find_spec("torch"):
                raise
            log.error("Error: %s", _left_out_of_serving(str(error.name).partition(".")[0], arguments[0]))
            return 1
    return 0


def _left_out_of_serving(package: str, verb: str) -> str:
    if package in ("scipy", "matplotlib") and verb in ("predict", "embed", "evaluate"):
        return f"this needs {package}, which the serving install leaves out: pip install {package}"
    return "this needs PyTorch, and the serving install only runs ONNX and OpenVINO exports: install the full vitrail"


def main() -> None:
    logging.getLogger("PIL").setLevel(logging.CRITICAL)  # an unreadable image is reported once, by its name
    sys.exit(run(sys.argv[1:]))


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("\x1b[K" if sys.stderr.isatty() else "") + printable(record.getMessage())  # clears a progress bar


@contextmanager
def _messages() -> Iterator[None]:
    """Show the library's messages on standard error. Under torchrun the other ranks show only errors."""
    level = log.level
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    log.addHandler(handler)
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
