"""Serving the explorer on loopback until Ctrl+C."""

import logging
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from graph_explorer.browser.launching.display import has_display
from graph_explorer.home.known_projects import remember_project
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.views import View
from graph_explorer.operations.watching.scheduler import WatchScheduler, projects_with_watches
from graph_explorer.operations.workspace import Workspace
from graph_explorer.web.app import make_app
from graph_explorer.web.guard import TokenGuard
from graph_explorer.web.open_projects import OpenProjects
from graph_explorer.web.token import explorer_token

DEFAULT_PORT = 8737


class Serving(View):
    url: str
    port: int
    token: str
    project: str


def serve(
    workspace: Workspace,
    announce: Callable[[Serving], None],
    *,
    port: int | None = None,
    open_browser: bool = True,
    new_token: bool = False,
) -> None:
    """`announce` is called once the address can be opened. The workspace is closed at the end."""
    with _listen(port) as listener, closing(OpenProjects(workspace)) as projects:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
        workspace.store  # noqa: B018 - made on first use, and a project that cannot be opened is reported now
        remember_project(workspace.home, workspace.folder)
        for folder in projects_with_watches(workspace.home):  # their watches run whichever project is shown
            projects.get(str(folder))
        port, token = listener.getsockname()[1], explorer_token(workspace.home, renew=new_token)
        config = uvicorn.Config(
            TokenGuard(make_app(projects, token), token, port),
            loop="asyncio:SelectorEventLoop",  # Windows' own loop stops listening when one client resets early
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # it would print the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        # Requests that Ctrl+C cuts off, such as one that waits on a login window, are not errors.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
        url = f"http://127.0.0.1:{port}/?token={token}"
        # Ctrl+C is the normal way to stop.
        with suppress(KeyboardInterrupt), closing(WatchScheduler(projects.all)):
            announce(Serving(url=url, port=port, token=token, project=str(workspace.folder)))
            if open_browser and has_display():
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            server.run(sockets=[listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(message("explorer.port_unusable", port=port, cause=error.strerror)) from error
