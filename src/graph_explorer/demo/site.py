"""The practice site's server, on loopback."""

import pkgutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from urllib.parse import parse_qsl, urlsplit

from graph_explorer.demo import pages
from graph_explorer.demo.http import DemoReply, DemoRequest, layout, not_found
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

USUAL_PORT = 8642  # the same addresses each time, so that a second demo adds no duplicate
Route = Callable[[DemoRequest], DemoReply]


class _PracticeServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _PracticeHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        modules = [import_module(f"{pages.__name__}.{each.name}") for each in pkgutil.iter_modules(pages.__path__)]
        menu = "".join('<li><a href="{}">{}</a></li>'.format(*module.MENU) for module in modules)
        home = layout("Port Averly Register", f"<h1>Port Averly Register</h1><ul>{menu}</ul>")
        self.routes: dict[str, Route] = {"/": lambda _: home}
        for module in modules:
            self.routes |= module.ROUTES

    def reply_to(self, request: DemoRequest) -> DemoReply:
        prefixes = [path for path in self.routes if path.endswith("*") and request.path.startswith(path[:-1])]
        route = self.routes.get(request.path) or self.routes.get(max(prefixes, key=len, default=""))
        return route(request) if route else not_found()


class _PracticeHandler(BaseHTTPRequestHandler):
    server: _PracticeServer

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        cookies = {name: each.value for name, each in SimpleCookie(self.headers.get("Cookie", "")).items()}
        query = dict(parse_qsl(address.query))
        reply = self.server.reply_to(
            DemoRequest(self.command, address.path, self.server.origin, query, dict(parse_qsl(form)), cookies)
        )
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.media_type, "Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""


@contextmanager
def practice_site(port: int | None = None) -> Iterator[str]:
    """Serves the site and gives its origin. With no `port`, the usual one or, if that is taken, any."""
    try:
        server = _PracticeServer(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise InputError(message("demo.port_taken", port=port, reason=error.strerror)) from error
        server = _PracticeServer(0)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield server.origin
    finally:
        server.shutdown()
        server.server_close()
