"""A loopback HTTP server that stands in for an outside service."""

import contextlib
import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Reply:
    """`body` is JSON data, bytes, or an iterator of bytes to stream."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class StandIn:
    """Subclasses define `answer(request) -> Reply`. Use it as a context manager."""

    def __init__(self):
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        self.server.stand_in.requests.append(request)
        reply = self.server.stand_in.answer(request)
        with contextlib.suppress(ConnectionError):
            self._send(reply)

    def _send(self, reply):
        chunks = reply.body
        if not isinstance(chunks, Iterator):
            chunks = [chunks if isinstance(chunks, bytes) else json.dumps(chunks).encode()]
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Transfer-Encoding": "chunked"}
        for name, value in {**headers, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in filter(None, chunks):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST = do_PUT = _serve

    def log_message(self, *_):
        pass
