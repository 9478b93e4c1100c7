"""Middleware for every route: the Host, Origin, token and size checks, and the security headers."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph_explorer.messages import message
from graph_explorer.web.wording import error_reply

MAX_JSON_BYTES = 20 * 2**20
MAX_UPLOAD_BYTES = 500 * 2**20
UPLOADS = "/api/upload/"
_OWN_LIMITS = {f"{UPLOADS}document": 100_000 * 2**20}  # it is never held in memory, and a mailbox can be this large

_LOCAL_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data: blob:; font-src data:; frame-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


@dataclass
class TokenGuard:
    """The token is never a cookie, which a browser would also send to every other port of this machine."""

    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(event: Message) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(event)

        if refusal := self._refusal(request := HTTPConnection(scope)):
            await error_reply(request, *refusal)(scope, receive, send_secured)
        else:
            await self.app(scope, receive, send_secured)

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host not in (name if self.port == 80 else f"{name}:{self.port}" for name in _LOCAL_HOSTS):
            return 403, message("explorer.wrong_host")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, message("explorer.wrong_origin")
        given = request.query_params.get("token") or headers.get("authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            return 401, message("explorer.wrong_token")
        if "transfer-encoding" in headers:
            return 411, message("explorer.length_required")
        limit = MAX_UPLOAD_BYTES if request.scope["path"].startswith(UPLOADS) else MAX_JSON_BYTES
        limit = _OWN_LIMITS.get(request.scope["path"], limit)
        if int(headers.get("content-length", 0)) > limit:
            return 413, message("explorer.too_large", megabytes=limit >> 20)
        return None
