"""OpenVINO, imported so that it reports nothing to its makers.

Its converter sends a usage event on a bare `import openvino`, but falls back to a stub where `openvino_telemetry`
cannot be imported. Blocking that import, in this process alone, leaves the user's own consent file as it is.
"""

import ctypes
import os
import sys
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from vitrail.errors import VitrailError

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402

__all__ = ["core", "load", "new_request", "offer", "ops", "ov"]

_loaded: WeakKeyDictionary[object, dict[str, ov.CompiledModel]] = WeakKeyDictionary()
_offered: WeakKeyDictionary[object, dict[str, ov.CompiledModel]] = WeakKeyDictionary()
_alive: WeakSet[ov.Core | ov.CompiledModel | ov.InferRequest] = WeakSet()
_threads_are_lost = False


@cache
def core() -> ov.Core:
    if _threads_are_lost:
        raise VitrailError("this process was forked while OpenVINO was at work")
    started = ov.Core()
    _alive.add(started)
    return started


def load(owner: object, blob: Any, settings: dict[str, object]) -> ov.CompiledModel:
    """The exported graph in the array `blob`, ready to run. It stays loaded until a fork, or the end of `owner`."""
    graphs = _loaded.setdefault(owner, {})
    key = repr(settings)
    offered = _offered.pop(owner, {})
    if (graph := graphs.get(key)) is None:
        graph = offered.get(key) or core().import_model(ov.Tensor(blob, shared_memory=True), "CPU", settings)
        graphs[key] = graph
        _alive.add(graph)
    return graph


def offer(owner: object, graph: ov.CompiledModel, settings: dict[str, object]) -> None:
    """Keep a graph that has just been compiled until the next `load`, which uses it if its settings are the same."""
    _offered[owner] = {repr(settings): graph}


def new_request(graph: ov.CompiledModel) -> ov.InferRequest:
    request = graph.create_infer_request()
    _alive.add(request)
    return request


def _stop_before_fork() -> None:
    """Threads do not survive a fork, so OpenVINO ends them first. Each process starts it again when it needs it."""
    _loaded.clear()
    _offered.clear()
    if core.cache_info().currsize:
        core().set_property({"FORCE_TBB_TERMINATE": True})
        core.cache_clear()


def _check_after_fork() -> None:
    """Keep the child from freeing what was in use at the fork: that would wait for ever for threads that are gone."""
    global _threads_are_lost
    for survivor in _alive:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(survivor))
        _threads_are_lost = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_stop_before_fork, after_in_child=_check_after_fork)
