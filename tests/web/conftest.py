import re

import pytest

from tests.support.explorer import Server, Tab, viewing_browser
from tests.support.provider import Provider
from tests.support.screen import virtual_screen  # noqa: F401
from tests.support.site import Site


@pytest.fixture(scope="module")
def provider():
    site = Site()
    yield Provider(site)
    site.close()


@pytest.fixture(scope="module")
def module_server(tmp_path_factory, provider, virtual_screen):  # noqa: F811
    started = Server(tmp_path_factory.mktemp("served"), **provider.env, **virtual_screen.env, WAYLAND_DISPLAY="")
    yield started
    started.stop()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with viewing_browser(tmp_path_factory.mktemp("viewer")) as opened:
        yield opened


@pytest.fixture
def server(module_server, request):
    """The module's server, in a new project."""
    module_server.use_new_project(re.sub(r"\W", "", request.node.name)[:80])
    return module_server


@pytest.fixture
def tab(server, browser):
    opened = Tab(browser, server.url)
    yield opened
    opened.page.close()
    assert opened.errors == []
    assert [url for url in opened.requests if not url.startswith((server.origin, "data:", "blob:"))] == []
