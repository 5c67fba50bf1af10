"""OpenVINO, imported so that it reports nothing to its makers.

Its converter sends a usage event on a bare `import openvino`, but falls back to a stub where `openvino_telemetry`
cannot be imported. Blocking that import, in this process alone, leaves the user's own consent file as it is.
"""

import sys
from functools import cache

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402

__all__ = ["core", "ov"]


@cache
def core() -> ov.Core:
    return ov.Core()
