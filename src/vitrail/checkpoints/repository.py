"""A folder of model files, on this machine or on the Hugging Face hub."""

import json
import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from vitrail.checkpoints.weights import SAFETENSORS, Weights
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

WEIGHTS = (SAFETENSORS, f"{SAFETENSORS}.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")


class Folder:
    def __init__(self, path: Path, weights: Path | None = None) -> None:
        self.path, self.name = path, str(path)
        self._weights = (weights.name,) if weights and weights.name in WEIGHTS else WEIGHTS

    def find(self, *names: str) -> Path | None:
        """The first of these files that exists."""
        return next((self.path / name for name in names if (self.path / name).is_file()), None)

    def has_weights(self) -> bool:
        """Whether they are on this machine."""
        return any((self.path / name).is_file() for name in WEIGHTS)

    def require(self, *names: str) -> Path:
        if path := self.find(*names):
            return path
        raise VitrailError(f"{self.name} has no {names[0]}")

    def weights(self) -> Weights:
        path = self.require(*self._weights)
        if path.suffix != ".json":
            return Weights(path)
        return Weights(*map(self.require, sorted(set(read_json(path)["weight_map"].values()))))


class HubRepository(Folder):
    """Files are downloaded one by one, when they are first needed, all from the same commit.

    The hub's cache is read directly, in its documented layout: importing the client takes longer than a prediction.
    """

    PATTERN = re.compile(r"\w[\w.-]*/\w[\w.-]*")

    def __init__(self, name: str) -> None:
        from huggingface_hub import constants

        self._cache = Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
        main = self._cache / "refs" / "main"
        self._commit = main.read_text().strip() if main.is_file() else None
        super().__init__(self._cache / "snapshots" / str(self._commit))
        self.name = name

    def find(self, *names: str) -> Path | None:
        absent = self._cache / ".no_exist" / str(self._commit)
        downloads = (self._download(name) for name in names if not (absent / name).exists())
        return super().find(*names) or next(filter(None, downloads), None)

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

        if name.endswith((".safetensors", ".bin")):
            log.info("fetching %s of %s", name, self.name)
        users_choice, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
        try:
            with suppress(errors.HfHubHTTPError):  # with no network this fails at once, where a download keeps trying
                get_hf_file_metadata(hf_hub_url(self.name, name))
            path = Path(hf_hub_download(self.name, name, revision=self._commit))
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.GatedRepoError as error:
            raise VitrailError(f"{self.name} is gated: accept its terms on the hub and set HF_TOKEN") from error
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
            raise VitrailError(f"{self.name} is neither a path here nor a public Hugging Face repository") from error
        except Exception as error:  # the errors of the client's HTTP library share no base with its own
            reason = str(error.__cause__ or error).strip().partition("\n")[0]
            raise VitrailError(
                f"cannot download {name} of {self.name}; check the network, or give a local folder: {reason}"
            ) from error
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY = users_choice
        self.path, self._commit = path.parent, path.parent.name
        return path


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise VitrailError(f"{path} is cut off or damaged: {error}") from error
