"""The files of a run in its output folder. The model is written last, so an earlier one stays until then."""

import json
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from vitrail.errors import UsageError, VitrailError
from vitrail.files import atomic, remove
from vitrail.training.notes import with_notes
from vitrail.training.options import Options

FORMAT_VERSION = 2
PICTURES = ("curves.png", "confusion.png", "mistakes.png", "examples.png")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._request = path / "training.json"
        self._state = path / "training-state.pt"
        self._new_request: dict[str, Any] | None = None  # until the run first saves, the folder keeps its old one

    def recall(self, asked: Options) -> Options:
        """The options that the run began with. Those that are `asked` again must be the same."""
        if not self._request.exists():
            return asked
        stored = Options(**self._read_request()["options"])
        for name, value in json.loads(json.dumps(asdict(asked))).items():
            if value not in (getattr(Options, name), getattr(stored, name)):
                option = name.replace("_", "-")
                raise UsageError(f"the run in {self.path} has --{option} {getattr(stored, name)}, not {value}")
        return stored

    def begin(self, options: Options, data: str, resume: bool) -> None:
        """Refuse unless a run on the data whose digest is `data` may use the folder. This writes nothing."""
        if resume and self._request.exists():
            if self._read_request()["data"] != data:
                raise VitrailError(f"the images or labels have changed since the run in {self.path} began")
        elif self._state.exists():
            raise VitrailError(f"{self.path} holds an unfinished run: add --resume, or delete {self._state}")
        else:
            self._new_request = {"options": asdict(options), "data": data}

    def figures(self) -> dict[str, Any] | None:
        """The validation figures, once the run has finished."""
        return None if self._new_request else self._read_request().get("figures")

    def read_state(self) -> dict[str, Any] | None:
        if not self._state.exists():
            return None
        try:
            return torch.load(self._state, map_location="cpu", weights_only=True)
        except (RuntimeError, pickle.UnpicklingError, EOFError) as error:
            raise VitrailError(f"{self._state} is damaged: delete it to start the run again") from error

    def write_state(self, state: dict[str, Any]) -> None:
        if self._new_request:
            self._write_request(self._new_request | {"plan": state["decisions"]["plan"]})
            self._new_request = None
        with atomic(self._state) as draft, draft.open("wb") as stream:
            try:
                torch.save(state, stream)
            except RuntimeError as error:  # torch hides a full disk behind an error of its own
                raise error.__context__ or error from None

    def write_metrics(self, history: Sequence[Mapping[str, Any]]) -> None:
        self._write_text("metrics.jsonl", "".join(json.dumps(row) + "\n" for row in history))

    def write_card(self, card: str) -> None:
        """Write README.md. The user's own notes in it stay, byte for byte."""
        readme = self.path / "README.md"
        earlier = readme.read_text("utf-8", "surrogateescape") if readme.exists() else ""
        self._write_text(readme.name, with_notes(card.encode(errors="backslashreplace").decode(), earlier))

    def pictures(self) -> list[Path]:
        return [self.path / name for name in PICTURES if (self.path / name).exists()]

    def remove_pictures(self) -> None:
        for picture in self.pictures():
            picture.unlink()

    def finish(self, plan: dict[str, Any], figures: dict[str, Any], history: Sequence[Mapping[str, Any]]) -> None:
        self.write_metrics(history)
        self._write_request((self._new_request or self._read_request()) | {"plan": plan, "figures": figures})
        for leftover in [self._state, *self.path.glob(".partial-*")]:
            remove(leftover)

    def _read_request(self) -> dict[str, Any]:
        try:
            request = json.loads(self._request.read_bytes())
        except ValueError as error:
            raise VitrailError(f"{self._request} is damaged: {error}") from error
        if request["format_version"] > FORMAT_VERSION:
            raise VitrailError(f"the run in {self.path} is from a newer vitrail: upgrade to resume it")
        return request

    def _write_request(self, request: dict[str, Any]) -> None:
        self._write_text(self._request.name, json.dumps(request | {"format_version": FORMAT_VERSION}, indent=1))

    def _write_text(self, name: str, text: str) -> None:
        with atomic(self.path / name) as draft:
            draft.write_text(text, encoding="utf-8", errors="surrogateescape")
