"""A folder of model files, on this machine or on the Hugging Face hub."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from vitrail.checkpoints.native import DESCRIPTION
from vitrail.checkpoints.weights import SAFETENSORS, Weights
from vitrail.errors import VitrailError
from vitrail.files import atomic

T = TypeVar("T")
log = logging.getLogger(__name__)

CONFIG = "config.json"
WEIGHTS = (SAFETENSORS, f"{SAFETENSORS}.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")


class Folder:
    """`weights` is the file to read, for a folder that holds the weights in several forms."""

    def __init__(self, path: Path, weights: Path | None = None) -> None:
        self.path = path
        self.name = str(path)
        self._weight_files = (weights.name,) if weights and weights.name in WEIGHTS else WEIGHTS

    def read(self, reader: Callable[["Folder"], T]) -> T:
        """Call `reader` on this folder."""
        return reader(self)

    def find(self, *names: str) -> Path | None:
        """The first of these files that exists."""
        return next((self.path / name for name in names if (self.path / name).is_file()), None)

    def require(self, *names: str) -> Path:
        if path := self.find(*names):
            return path
        raise VitrailError(f"{self.name} has no {names[0]}")

    def has_local_weights(self) -> bool:
        return any((self.path / name).is_file() for name in WEIGHTS)

    def weights(self) -> Weights:
        path = self.require(*self._weight_files)
        if path.suffix != ".json":
            return Weights(path)
        shards = sorted(set(read_json(path)["weight_map"].values()))
        return Weights(*map(self.require, shards))


class HubRepository(Folder):
    """`owner/name` or `owner/name@revision`. Files are downloaded when first needed, all from the same commit.

    The hub's cache is read directly, in its documented layout: importing the client takes longer than a prediction.
    With `refresh`, the hub is asked for the revision's current commit even if one is cached.
    """

    PATTERN = re.compile(r"\w[\w.-]*/\w[\w.-]*(@\w[\w.+-]*(/\w[\w.+-]*)*)?")

    def __init__(self, name: str, refresh: bool = False) -> None:
        from huggingface_hub import constants

        self._repository, _, revision = name.partition("@")
        self._revision = revision or "main"
        self._refresh = refresh
        self._cache = Path(constants.HF_HUB_CACHE) / f"models--{self._repository.replace('/', '--')}"
        self._ref = self._cache / "refs" / self._revision  # holds the commit of a branch or a tag
        self.commit = self._ref.read_text().strip() if self._ref.is_file() else ""
        if re.fullmatch("[0-9a-f]{40}", revision):
            self.commit = revision
        super().__init__(self._cache / "snapshots" / self.commit)
        self.name = name

    def read(self, reader: Callable[[Folder], T]) -> T:
        """Call `reader` on the cached commit, or on the hub's current one if there is none or `reader` fails on it.

        A commit is remembered only after `reader` has succeeded, so a failure never replaces a model that works.
        """
        if self.commit and not self._refresh:
            try:
                return reader(self)
            except VitrailError:
                failed_commit = self.commit
                with suppress(VitrailError):
                    self._use_current_commit()
                if self.commit == failed_commit:
                    raise
        else:
            self._use_current_commit()
        result = reader(self)
        if self.commit != self._revision:
            with suppress(OSError), atomic(self._ref) as draft:  # the cache may be read-only
                draft.write_text(self.commit)
        return result

    def find(self, *names: str) -> Path | None:
        """The first of these files that is cached, or else the first that the hub has."""
        if not self._refresh and (path := super().find(*names)):
            return path
        known_absent = self._cache / ".no_exist" / self.commit
        for name in names:
            if path := super().find(name):
                return path
            if not (known_absent / name).exists() and (path := self._download(name)):
                return path
        return None

    def _use_current_commit(self) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        for name in (CONFIG, DESCRIPTION):
            with self._request(name):
                commit = get_hf_file_metadata(hf_hub_url(self._repository, name, revision=self._revision)).commit_hash
                if not commit or not commit.isalnum():
                    raise ValueError("the server's answer names no commit")
                self.commit = commit
                self.path = self._cache / "snapshots" / commit
                return
        raise VitrailError(f"cannot download {self.name} as a model: the hub has no {CONFIG} or {DESCRIPTION} for it")

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

        if name.endswith((".safetensors", ".bin")):
            log.info("fetching %s of %s", name, self.name)
        with self._request(name):
            with suppress(errors.HfHubHTTPError):  # with no network this fails at once, where a download keeps trying
                get_hf_file_metadata(hf_hub_url(self._repository, name, revision=self.commit))
            return Path(hf_hub_download(self._repository, name, revision=self.commit))
        return None

    @contextmanager
    def _request(self, name: str) -> Iterator[None]:
        """Ask for the file `name` with telemetry off. If there is no such file, the block ends with no error."""
        from huggingface_hub import constants, errors

        users_setting = constants.HF_HUB_DISABLE_TELEMETRY
        constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            yield
        except errors.GatedRepoError as error:
            raise VitrailError(f"{self.name} is gated: accept its terms on the hub and set HF_TOKEN") from error
        except errors.RevisionNotFoundError as error:
            raise VitrailError(f"{self._repository} has no branch, tag or commit named {self._revision}") from error
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
            raise VitrailError(f"{self.name} is neither a path here nor a public Hugging Face repository") from error
        except Exception as error:  # the errors of the client's HTTP library share no base class with its own
            cause = error if isinstance(error, errors.HfHubHTTPError) else error.__cause__ or error
            if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 404:
                return  # by the status and not the error's class, because mirrors do not say what is missing
            reason = str(cause).strip().partition("\n")[0]
            raise VitrailError(
                f"cannot download {name} of {self.name}; check the network, or give a local folder: {reason}"
            ) from error
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY = users_setting


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise VitrailError(f"{path} is cut off or damaged: {error}") from error
