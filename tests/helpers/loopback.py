"""A web server on loopback that can misbehave as real ones do."""

import hashlib
import http.server
import json
import ssl
import threading
import time
from types import SimpleNamespace
from urllib.parse import unquote

import pytest


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.ranges = True
        self.faults = {}
        """For a path, what its next requests get: a `status` with any `headers`, another `body`, a
        `cut` after so many bytes, or a range with a `shift` or of at `most` so many bytes."""
        self.log = []
        """The path of each request that got a body, and the number of bytes that it got."""
        self.headers = []
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = unquote(self.path)
        if self.server.faults.get(path) and "status" in self.server.faults[path][0]:
            return self.do_GET()
        body = self.server.files[path]
        about = {"ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": path.split("/")[4]}
        return self.answer(200, {**about, "Content-Length": len(body)})

    def do_GET(self):
        server, path = self.server, unquote(self.path.partition("?")[0])
        server.headers.append(self.headers)
        fault = server.faults[path].pop(0) if server.faults.get(path) else {}
        if "status" in fault:
            return self.answer(fault["status"], {"Location": path, **fault.get("headers", {})})
        if path not in server.files:
            return self.answer(404)
        body, status, headers = fault.get("body", server.files[path]), 200, {}
        if server.ranges and self.headers["Range"]:
            first, last = self.headers["Range"].removeprefix("bytes=").split("-")
            first, size = max(int(first) + fault.get("shift", 0), 0), len(body)
            body, status = body[first : int(last) + 1 if last else None][: fault.get("most")], 206
            headers["Content-Range"] = f"bytes {first}-{first + len(body) - 1}/{size}"
            if not body:
                return self.answer(416)
        sent = body[: fault.get("cut")]
        server.log.append((path, len(sent)))
        self.answer(status, {"Content-Length": len(body), **headers})
        return self.wfile.write(sent)

    def answer(self, status, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(name="server")
def server_fixture(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    server = Server()
    yield server
    server.stop()


@pytest.fixture(name="mock_hub")
def mock_hub_fixture(server, cache, tmp_path, monkeypatch):
    """The server as a hub with one model, `owner/model`, and an empty cache for its client."""
    from huggingface_hub import constants
    from huggingface_hub.utils import _http

    from wordturn.support import hub

    address = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    waits = []
    for module in (_http, hub):
        monkeypatch.setattr(module, "time", SimpleNamespace(**vars(time) | {"sleep": waits.append}))

    def publish(files, commit="1" * 40):
        if not isinstance(files, dict):
            found = (path for path in files.rglob("*") if path.is_file())
            files = {path.relative_to(files).as_posix(): path.read_bytes() for path in found}
        about = {"id": "owner/model", "sha": commit, "siblings": [{"rfilename": n} for n in files]}
        tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": n} for n in files]
        for revision in ("main", commit):
            server.files[f"/api/models/owner/model/revision/{revision}"] = json.dumps(
                about
            ).encode()
        server.files[f"/api/models/owner/model/tree/{commit}"] = json.dumps(tree).encode()
        server.files |= {f"/owner/model/resolve/{commit}/{n}": files[n] for n in files}

    def go_offline():
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
        server.headers.clear()

    return SimpleNamespace(publish=publish, go_offline=go_offline, waits=waits)
