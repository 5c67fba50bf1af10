"""Matplotlib figures and PNG files, made the same way everywhere."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from vitrail.outputs import check_replaceable, writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE: Any = {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}


def save_png(image: Image.Image, path: Path) -> None:
    with writing(path) as draft:
        image.save(draft, "PNG", compress_level=1)


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """Yield a figure of that many inches and save it as a PNG. Text in it is never read as mathematics."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    check_replaceable(path)
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        drawing = Figure((width, height), dpi=110, layout="constrained")
        yield drawing
        with writing(path) as draft:
            drawing.savefig(draft, format="png", metadata={"Software": None})
