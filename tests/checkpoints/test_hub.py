"""Downloads, from a stand-in for the hub on this machine. Each opening is a new process, as a user's is."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

FILES = {
    "config.json": json.dumps({"model_type": "vit", "id2label": {"0": "cat", "1": "dog"}}).encode(),
    "model.safetensors": save({"classifier.weight": np.zeros((2, 768), np.float32)}),
    "pytorch_model.bin": b"not needed",
}


@pytest.fixture
def hub(tmp_path):
    """A function that runs a call against the stand-in, and returns what it printed and the requests that it made."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append((self.command, self.path.rpartition("/")[2], self.headers["User-Agent"]))
            known = self.path.startswith("/someone/pets/")
            content = FILES.get(requests[-1][1]) if known else None
            self.send_response(200 if content else 404)
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(content or b"").hexdigest())
            self.send_header("Content-Length", str(len(content or b"")))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD() or b"")

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def call(expression, port=server.server_port):
        requests.clear()
        script = f"""import sys
from vitrail.checkpoints import describe, open_checkpoint
try:
    print({expression}, "torch" in sys.modules)
except ValueError as error:
    print(error)"""
        plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        settings = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{port}", "no_proxy": "127.0.0.1"}
        done = subprocess.run([sys.executable, "-c", script], env=plain | settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), list(requests)

    yield call
    server.shutdown()
    server.server_close()


def test_only_what_is_needed_is_fetched_and_only_once(hub):
    _, requests = hub("describe('someone/pets')")
    assert [name for method, name, _ in requests if method == "GET"] == ["config.json"]

    printed, requests = hub("open_checkpoint('someone/pets').spec.labels")
    assert [name for method, name, _ in requests if method == "GET"] == ["model.safetensors"]
    assert not any("torch/" in agent or "agent/" in agent for *_, agent in requests)

    assert hub("open_checkpoint('someone/pets').spec.labels") == (printed, [])
    assert printed == "('cat', 'dog') False"


def test_a_missing_repository(hub):
    printed, _ = hub("open_checkpoint('nobody/nothing')")
    assert printed == "nobody/nothing is neither a path here nor a public Hugging Face repository"


def test_no_network(hub):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (line,) = hub("open_checkpoint('swin_tiny')", deaf.getsockname()[1])[0].splitlines()
    assert "microsoft/swin-tiny" in line and "check the network" in line
