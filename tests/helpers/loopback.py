"""A web server on loopback that can misbehave as real ones do."""

import http.server
import ssl
import threading
import time
import zlib
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from urllib3.util import retry


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.ranges = True
        self.faults = {}
        """For a path, what its next requests get: a `status`, another `body`, a `cut` after so
        many bytes, or a range with a `shift` or of at `most` so many bytes."""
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
    def do_GET(self):
        server, path = self.server, unquote(self.path)
        server.headers.append(self.headers)
        fault = server.faults[path].pop(0) if server.faults.get(path) else {}
        if "status" in fault:
            headers = {"Retry-After": fault.get("wait", "0"), "Location": fault.get("to", path)}
            return self.answer(fault["status"], headers)
        if path not in server.files:
            return self.answer(404)
        body, status = fault.get("body", server.files[path]), 200
        headers = {"ETag": f'"{zlib.crc32(body)}"'}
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
def server_fixture(monkeypatch, waits):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    server = Server()
    yield server
    server.stop()


@pytest.fixture(name="waits")
def waits_fixture(monkeypatch):
    """The seconds that the client would have slept between its tries."""
    waits = []
    monkeypatch.setattr(retry, "time", SimpleNamespace(sleep=waits.append, time=time.time))
    return waits
