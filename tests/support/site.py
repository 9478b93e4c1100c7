"""A threaded web server on loopback whose routes a test sets."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # lower-case names
    body: bytes
    time: float
    handler: BaseHTTPRequestHandler  # for a route that speaks on the socket itself, and then returns None

    @property
    def cookies(self):
        return {name: morsel.value for name, morsel in SimpleCookie(self.headers.get("cookie", "")).items()}


@dataclass
class Reply:
    """`body` is HTML text, bytes, a dict or list (sent as JSON), or an iterator of chunks (streamed)."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)  # a list as a value repeats the header


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def page(body, title="A page", head=""):
    return f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


class Site:
    """A route is a body, a Reply, or a function from a Request to either. A path ending in * is a prefix."""

    def __init__(self, host="127.0.0.1"):
        self.routes = {}
        self.requests = []
        try:
            self._server = _Server((host, 0), _Handler)
        except OSError:
            if sys.platform == "darwin" and host != "127.0.0.1":
                import pytest

                pytest.skip(f"macOS lacks this loopback address until you run: sudo ifconfig lo0 alias {host} up")
            raise
        self._server.site = self
        self.host, self.port = host, self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return f"http://{self.host}:{self.port}{path}"

    def serve(self, path, route):
        self.routes[path] = route
        return self.url(path.removesuffix("*"))

    def hits(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, request):
        self.requests.append(request)
        prefixes = [path for path in self.routes if path.endswith("*") and request.path.startswith(path[:-1])]
        path = request.path if request.path in self.routes else max(prefixes, key=len, default=None)
        route = self.routes.get(path, Reply(page("<h1>Not found</h1>"), 404))
        reply = route(request) if callable(route) else route
        return reply if reply is None or isinstance(reply, Reply) else Reply(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # browsers hang up whenever they like

    def answer(self):
        parts = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(self.command, parts.path, dict(parse_qsl(parts.query)), headers, body, time.time(), self)
        reply = self.server.site.reply_to(request)
        if reply is None:
            self.close_connection = True
        else:
            self.send(reply)

    do_GET = do_POST = do_HEAD = do_OPTIONS = answer

    def send(self, reply):
        body, headers = reply.body, {"Content-Type": "text/html; charset=utf-8"}
        if isinstance(body, dict | list):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        headers |= {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, values in (headers | reply.headers).items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    def log_message(self, *args):
        pass
