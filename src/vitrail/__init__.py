"""Vision Transformers for a folder of images and ordinary hardware."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vitrail.errors import UnreadableImage, UsageError, VitrailError
from vitrail.version import __version__

if TYPE_CHECKING:
    from vitrail.checking import check
    from vitrail.model import Model, compare, load, train

__all__ = ["Model", "UnreadableImage", "UsageError", "VitrailError", "__version__", "check", "compare", "load", "train"]


def __getattr__(name: str) -> Any:
    """Import the rest on first use, so that `vitrail --help` waits for none of it."""
    if name in __all__:
        return getattr(import_module("vitrail.checking" if name == "check" else "vitrail.model"), name)
    raise AttributeError(f"module 'vitrail' has no attribute {name!r}")
