"""Hugging Face's own client, against a loopback server that answers as the hub does."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SHARDS = {
    "20231101.simple/train-00000-of-00001.parquet": "Simple",
    "20231101.en/train-00000-of-00002.parquet": "First",
    "20231101.en/train-00001-of-00002.parquet": "Second",
}
READ = """
import sys
from indexes.errors import OnpromptError
from indexes.sources import read_articles
try:
    print(*(article.title for article in read_articles(sys.argv[1:])))
except OnpromptError as error:
    print(error)
"""


def shard(name):
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.table({"id": ["1"], "url": [""], "title": [SHARDS[name]], "text": ["Cats purr."]}), sink
    )
    return sink.getvalue().to_pybytes()


class Hub(BaseHTTPRequestHandler):
    def answer(self):
        path = unquote(urlsplit(self.path).path)
        name, status = "/".join(path.split("/")[-2:]), 200
        if path == "/api/datasets/wikimedia/wikipedia":
            files = [{"rfilename": name, "size": len(shard(name))} for name in SHARDS]
            body = json.dumps({"id": "wikimedia/wikipedia", "sha": "a" * 40, "siblings": files}).encode()
        elif name in SHARDS and name not in self.server.withheld:
            body = shard(name)
        else:
            body, status = b"", 403
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET":
            self.server.sent.append(name)
            self.wfile.write(body)

    do_GET = do_HEAD = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sent, server.withheld = [], set()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def settings(port, home):
    return {
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HOME": str(home),
        "HF_HUB_CACHE": str(home / "hub"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "no_proxy": "127.0.0.1",
    }


def read(wiki, hub, home):
    env = os.environ | settings(hub.server_port, home)
    result = subprocess.run(
        [sys.executable, "-c", READ, wiki], env=env, capture_output=True, text=True, check=True
    )
    assert result.stderr == ""
    return result.stdout.strip()


def test_simple_is_downloaded_once_and_then_needs_no_network(hub, tmp_path):
    assert read("simple", hub, tmp_path) == "Simple"
    hub.sent.clear()
    assert read("simple", hub, tmp_path) == "Simple"
    assert hub.sent == []


def test_a_broken_download_is_not_indexed_and_resumes(hub, tmp_path):
    _, first, second = SHARDS
    hub.withheld.add(second)
    assert "Cannot download" in read("en", hub, tmp_path)
    hub.withheld.clear()
    assert read("en", hub, tmp_path) == "First Second"
    assert (hub.sent.count(first), hub.sent.count(second)) == (1, 1)


def test_an_unreachable_hub_names_the_alternative(cli, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        env = settings(unanswered.getsockname()[1], tmp_path)
        result = cli("index", "simple", "--index", tmp_path / "index", env=env)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "SOURCE=" in result.stderr
    assert not (tmp_path / "index").exists()
