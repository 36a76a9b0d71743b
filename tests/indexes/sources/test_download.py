"""Hugging Face's own client, against a loopback server that answers as the hub does."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from indexes.sources.download import REVISION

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
        server, path = self.server, unquote(urlsplit(self.path).path)
        name, status, headers = "/".join(path.split("/")[-2:]), 200, {}
        if path == f"/api/datasets/wikimedia/wikipedia/revision/{REVISION}":
            files = [{"rfilename": name, "size": len(shard(name))} for name in SHARDS]
            body = json.dumps({"id": "wikimedia/wikipedia", "sha": REVISION, "siblings": files}).encode()
        elif name in SHARDS and name not in server.withheld and f"/resolve/{REVISION}/" in path:
            body = shard(name)
        else:
            body, status = b"", 403
        request = self.command, name
        server.times.setdefault(request, []).append(time.monotonic())
        if server.busy and len(server.times[request]) == 1:
            body, status, headers = b"", 429, server.busy
        self.send_response(status)
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        for header in {
            "Content-Length": len(body),
            "ETag": etag,
            "X-Repo-Commit": REVISION,
            **headers,
        }.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET" and name == server.stalled:
            server.stalling.set()
            self.rfile.read(1)
        elif self.command == "GET":
            server.sent.append(name)
            self.wfile.write(body)

    do_GET = do_HEAD = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sent, server.withheld, server.busy, server.times = [], set(), {}, {}
        server.stalled, server.stalling = None, threading.Event()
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
    assert "Run this again to fetch the rest (whole files kept: 1)" in read("en", hub, tmp_path)
    hub.withheld.clear()
    assert read("en", hub, tmp_path) == "First Second"
    assert (hub.sent.count(first), hub.sent.count(second)) == (1, 1)


def test_a_killed_download_keeps_its_whole_files_and_leaves_no_part_of_one(hub, tmp_path):
    _, first, hub.stalled = SHARDS
    env = os.environ | settings(hub.server_port, tmp_path)
    with subprocess.Popen([sys.executable, "-c", READ, "en"], env=env) as process:
        assert hub.stalling.wait(120)
        process.kill()
    assert list(tmp_path.rglob("*.incomplete"))
    hub.stalled = None
    assert read("en", hub, tmp_path) == "First Second"
    assert hub.sent.count(first) == 1
    assert not list(tmp_path.rglob("*.incomplete"))


def test_every_request_waits_as_long_as_a_busy_hub_asks(hub, tmp_path):
    hub.busy = {"Retry-After": 1}
    assert read("simple", hub, tmp_path) == "Simple"
    waits = [
        times[1] - times[0] for (_, name), times in hub.times.items() if name in SHARDS or REVISION in name
    ]
    assert len(waits) == 3
    assert min(waits) >= 1


@pytest.mark.parametrize("header", [{"Retry-After": 3600}, {"RateLimit": '"api";r=0;t=3600'}])
def test_a_very_long_wait_is_left_to_the_user(hub, tmp_path, header):
    hub.busy = header
    assert "asks for a wait of 3600 s). Try again later" in read("simple", hub, tmp_path)


def test_an_unreachable_hub_names_the_alternative(cli, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        env = settings(unanswered.getsockname()[1], tmp_path)
        result = cli("index", "simple", "--index", tmp_path / "index", env=env)
    announcement, error = result.stderr.splitlines()
    assert (result.returncode, announcement) == (
        2,
        "Fetching wikimedia/wikipedia 20231101.simple from Hugging Face.",
    )
    assert "SOURCE=" in error
    assert not (tmp_path / "index").exists()
