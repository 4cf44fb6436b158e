"""A loopback HTTP server for the fakes of outside services to build on."""

import json
import threading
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
    target: str = ""

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class LoopbackServer:
    """Subclass with `handle(request)`: give a Response, or None to drop the connection. Use in `with`."""

    port = 0  # Any that is free.

    def __init__(self):
        self.requests = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.fake = self
        self._server.socket.listen(256)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def handle(self, request):
        raise NotImplementedError

    def hang(self):
        """Answer nothing until the server closes."""
        self.closing.wait()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def serve(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        query = dict(parse_qsl(address.query))
        request = Request(self.command, address.path, query, self.headers, body, self.path)
        self.server.fake.requests.append(request)
        response = self.server.fake.handle(request)
        if response is None:
            return
        body, kind = response.body, "text/html; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        data = body.encode() if isinstance(body, str) else body
        try:
            self.send_response(response.status)
            for name, value in {
                "Content-Type": kind,
                "Content-Length": len(data),
                **response.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The client gave up, which is what some tests are about.

    do_GET = do_POST = do_DELETE = serve

    def log_message(self, *_):
        pass
