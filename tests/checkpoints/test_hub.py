"""Downloads, from a mock of the hub on this machine. Each opening is a new process, as a user's is."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import numpy as np
import pytest
from safetensors.numpy import save

LABELS = "open_checkpoint('someone/pets{}').spec.labels"
REFRESH = "run(['models', '--refresh', 'someone/pets'])"


def model_files(*labels):
    return {
        "config.json": json.dumps({"model_type": "vit", "id2label": dict(enumerate(labels))}).encode(),
        "preprocessor_config.json": b'{"size": 224}',
        "model.safetensors": save({"classifier.weight": np.zeros((len(labels), 768), np.float32)}),
        "pytorch_model.bin": b"not needed",
    }


class Hub(HTTPServer):
    """It holds one repository, someone/pets."""

    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.home = home
        self.commits = {}
        self.refs = {}
        self.requests = []
        self.explains_errors = True

    def push(self, files, ref="main"):
        commit = f"{len(self.commits) + 10:x}" * 40
        self.commits[commit] = files
        self.refs[ref] = commit
        return commit

    def __call__(self, expression, port=None):
        """What a new process prints for the expression, and the requests that it makes."""
        self.requests.clear()
        script = f"""import sys
from vitrail.checkpoints import describe, open_checkpoint
{"from vitrail.cli import run" if expression == REFRESH else ""}
try:
    print({expression}, "torch" in sys.modules)
except ValueError as error:
    print(error)"""
        plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        endpoint = f"http://127.0.0.1:{port or self.server_port}"
        settings = {"HF_HOME": str(self.home), "HF_ENDPOINT": endpoint, "no_proxy": "127.0.0.1"}
        done = subprocess.run([sys.executable, "-c", script], env=plain | settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), list(self.requests)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        repository, _, rest = self.path.partition("/resolve/")
        revision, _, name = rest.partition("/")
        self.server.requests.append((self.command, name, self.headers["User-Agent"]))
        commit = self.server.refs.get(unquote(revision), revision)
        content = self.server.commits.get(commit, {}).get(name, b"")
        error = None
        if repository != "/someone/pets":
            error = "RepoNotFound"
        elif commit not in self.server.commits:
            error = "RevisionNotFound"
        elif not content:
            error = "EntryNotFound"
        self.send_response(404 if error else 200)
        if error and self.server.explains_errors:
            self.send_header("X-Error-Code", error)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path) as server:
        server.push(model_files("cat", "dog"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_only_what_is_needed_is_fetched_and_only_once(hub):
    _, requests = hub("describe('someone/pets')")
    assert [name for method, name, _ in requests if method == "GET"] == ["config.json", "preprocessor_config.json"]

    printed, requests = hub("open_checkpoint('someone/pets').spec.labels")
    assert [name for method, name, _ in requests if method == "GET"] == ["model.safetensors"]
    assert not any("torch/" in agent or "agent/" in agent for *_, agent in requests)

    assert hub("open_checkpoint('someone/pets').spec.labels") == (printed, [])
    assert printed == "('cat', 'dog') False"


def test_a_revision_pins_and_a_refresh_updates(hub):
    first = hub.refs["main"]
    assert hub(LABELS.format(""))[0] == "('cat', 'dog') False"
    second = hub.push(model_files("ant", "bee"))
    hub.push(model_files("elk", "fox"), "refs/pr/1")
    assert hub(LABELS.format("@refs/pr/1"))[0] == "('elk', 'fox') False"
    assert hub(LABELS.format("")) == ("('cat', 'dog') False", [])

    assert f"now at commit {second}" in hub(REFRESH)[0]
    assert hub(LABELS.format("")) == ("('ant', 'bee') False", [])
    assert hub(LABELS.format(f"@{first}")) == ("('cat', 'dog') False", [])
    assert hub(LABELS.format("@refs/pr/1")) == ("('elk', 'fox') False", [])
    assert hub(LABELS.format("@v9"))[0] == "someone/pets has no branch, tag or commit named v9"


def test_a_failed_refresh_keeps_the_model_that_works(hub):
    hub(LABELS.format(""))
    hub.push({"config.json": model_files("ant", "bee")["config.json"]})
    assert hub(REFRESH)[0] == "1 False"
    assert hub(LABELS.format("")) == ("('cat', 'dog') False", [])


def test_a_repository_that_was_tried_before_its_upload_ended(hub):
    files = model_files("ant", "bee")
    hub.push({})
    assert "has no config.json" in hub(LABELS.format(""))[0]
    hub.push({"config.json": files["config.json"]})
    assert hub("describe('someone/pets').task")[0] == "embed False"  # which remembers this commit
    assert "has no model.safetensors" in hub(LABELS.format(""))[0]
    hub.push(files)
    assert hub(LABELS.format(""))[0] == "('ant', 'bee') False"
    assert hub(LABELS.format(""))[1] == []


def test_a_cache_that_another_program_filled_needs_no_network(hub, tmp_path):
    files = model_files("ant", "bee") | {"processor_config.json": b'{"image_processor": {"size": 96}}'}
    commit = hub.push(files)
    cache = tmp_path / "hub/models--someone--pets"
    (cache / "snapshots" / commit).mkdir(parents=True)
    (cache / "refs").mkdir()
    (cache / "refs/main").write_text(commit)
    for name in "config.json", "preprocessor_config.json", "model.safetensors":
        (cache / "snapshots" / commit / name).write_bytes(files[name])
    size = "open_checkpoint('someone/pets').spec.preprocess.size"
    assert hub(size) == ("(224, 224) False", [])
    assert "already" in hub(REFRESH)[0]
    assert hub(size) == ("(96, 96) False", [])


def test_a_mirror_that_answers_with_a_plain_404(hub):
    hub.explains_errors = False
    assert hub(LABELS.format(""))[0] == "('cat', 'dog') False"
    assert hub(LABELS.format(""))[1] == []


def test_a_missing_repository(hub):
    printed, _ = hub("open_checkpoint('nobody/nothing')")
    assert printed == "nobody/nothing is neither a path here nor a public Hugging Face repository"


def test_no_network(hub):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (line,) = hub("open_checkpoint('swin_tiny')", deaf.getsockname()[1])[0].splitlines()
    assert "microsoft/swin-tiny" in line and "check the network" in line
