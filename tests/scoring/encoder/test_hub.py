"""Fetching a model's file from a hub on loopback."""

import hashlib
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CONTENT, COMMIT = b'{"model": "tiny"}', "a" * 40
FETCH = f"""if True:
    import sys
    from scoring.encoder import hub
    hub._PATIENCE_SECONDS = 0.5
    try:
        print(hub.fetch_file("someone/tiny", "config.json", "{COMMIT}").read_text())
    except hub.FetchError as error:
        sys.exit(str(error))"""


@pytest.fixture
def fetch(tmp_path):
    """The client reads its address when it is imported, so each fetch has a process of its own."""

    def run(port):
        kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        env = kept | {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(tmp_path), "no_proxy": "*"}
        return subprocess.run([sys.executable, "-c", FETCH], env=env, capture_output=True, text=True)

    return run


class BusyHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        busy = len(self.server.paths) <= 2
        self.send_response(429 if busy else 200)
        self.send_header("Retry-After", "1")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha1(CONTENT).hexdigest()}"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *arguments):
        pass


def test_a_busy_hub_is_asked_again_for_the_pinned_revision_and_then_left_alone(fetch):
    with ThreadingHTTPServer(("127.0.0.1", 0), BusyHub) as hub:
        hub.paths = []
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        first = fetch(hub.server_port)
        asked = list(hub.paths)
        second = fetch(hub.server_port)
        hub.shutdown()
    assert first.stdout == second.stdout == f"{CONTENT.decode()}\n", first.stderr
    assert "asks for a wait of 1 s" in first.stderr
    assert "Fetching config.json of someone/tiny" in first.stderr
    assert f"/someone/tiny/resolve/{COMMIT}/config.json" in asked
    assert hub.paths == asked


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_an_unreachable_hub_gives_one_line_that_names_the_file(fetch, listening):
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if listening:
            hub.listen()
        [line] = fetch(hub.getsockname()[1]).stderr.splitlines()
    assert line.startswith("config.json of someone/tiny could not be downloaded")


class HubWithoutTheFile(BusyHub):
    def do_HEAD(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", "0")
        self.end_headers()


def test_a_file_that_a_model_lacks_is_known_to_be_absent_offline(fetch):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubWithoutTheFile) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        online = fetch(hub.server_port)
        hub.shutdown()
    assert "HTTP 404" in online.stderr
    assert fetch(hub.server_port).stderr == "someone/tiny has no config.json.\n"
