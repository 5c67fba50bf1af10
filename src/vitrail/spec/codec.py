"""A Spec as versioned JSON."""

import json
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from vitrail.errors import VitrailError
from vitrail.registry import all_tasks
from vitrail.spec.model import HeadSpec, Spec

FORMAT_VERSION = 2


def to_json(spec: Spec) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **_encode(spec)}, indent=1)


def from_json(text: str | bytes) -> Spec:
    """Read what `to_json` wrote. A field that is missing takes its default, and an unknown one is an error."""
    try:
        stored = dict(json.loads(text))
        version = stored.pop("format_version")
        if version <= FORMAT_VERSION:
            return _decode(stored, Spec)
    except (KeyError, TypeError, ValueError) as error:
        raise VitrailError(f"the model's description is damaged or from a newer vitrail: {error}") from error
    raise VitrailError(f"the model has format version {version} and this vitrail reads {FORMAT_VERSION}: upgrade it")


def _kind(cls: type) -> str:
    """The name under which a description's class is stored."""
    return cls.__name__.removesuffix("Spec").lower() or "model"


def _encode(value: Any) -> Any:
    if not is_dataclass(value):
        return value
    return {"kind": _kind(type(value))} | {field.name: _encode(getattr(value, field.name)) for field in fields(value)}


def _options(hint: Any) -> list[Any]:
    """The types that a value may have: the members of a union, the tasks' heads, or a class and its subclasses."""
    if hint is HeadSpec:
        return [head for task in all_tasks() for head in task.heads]
    if get_origin(hint) in (Union, UnionType):
        return [option for member in get_args(hint) for option in _options(member)]
    if isinstance(hint, type) and is_dataclass(hint):
        return [hint, *(option for child in hint.__subclasses__() for option in _options(child))]
    return [hint]


def _decode(value: Any, hint: Any) -> Any:
    """A JSON value as the first type in `hint` that it fits."""
    for option in _options(hint):
        arguments = get_args(option)
        if isinstance(option, type) and is_dataclass(option):
            if isinstance(value, dict) and value.get("kind") == _kind(option):
                hints = get_type_hints(option)
                return option(**{name: _decode(item, hints[name]) for name, item in value.items() if name != "kind"})
        elif get_origin(option) is tuple:
            if isinstance(value, list) and (... in arguments or len(value) == len(arguments)):
                return tuple(_decode(item, arguments[0]) for item in value)
        elif get_origin(option) is Literal:
            if value in arguments:
                return value
        elif isinstance(value, int | float if option is float else option):
            return value
    raise ValueError(f"unexpected value {value!r:.60}")
