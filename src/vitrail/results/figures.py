"""Matplotlib figures and PNG files, made the same way everywhere."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image, PngImagePlugin

from vitrail.errors import VitrailError
from vitrail.files import atomic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIGNATURE = {"Software": "vitrail"}
_STYLE: Any = {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}


def check_replaceable(path: Path) -> None:
    """Raise if `path` holds anything but a picture that vitrail drew: a photo or a labelled mask, say."""
    if not path.exists():
        return
    try:
        with Image.open(path) as image:
            if _SIGNATURE.items() <= image.info.items():
                return
    except OSError:
        pass
    raise VitrailError(f"{path} exists and vitrail did not draw it, so it stays: choose another place for the output")


def save_png(image: Image.Image, path: Path) -> None:
    check_replaceable(path)
    text = PngImagePlugin.PngInfo()
    for key, value in _SIGNATURE.items():
        text.add_text(key, value)
    with atomic(path) as draft:
        image.save(draft, "PNG", pnginfo=text, compress_level=1)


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
        with atomic(path) as draft:
            drawing.savefig(draft, format="png", metadata=_SIGNATURE)
