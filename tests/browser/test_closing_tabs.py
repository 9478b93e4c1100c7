"""No tab outlives its visit, and none takes the visit's result with it."""

import asyncio
import threading

import pytest
from playwright.async_api import Page

from graph_explorer.browser.page import closing
from graph_explorer.browser.profiles import shared_profile
from tests.support.site import page
from tests.support.waiting import wait_until


@pytest.fixture
def first_request_is_missed(monkeypatch):
    """Chromium does this only now and then, to a tab that is changing documents."""

    async def only_wait(tab):
        while not tab.is_closed():
            await asyncio.sleep(0.02)

    monkeypatch.setattr(Page, "close", only_wait)


def test_a_tab_and_a_pop_up_that_miss_the_request_are_asked_again(pool, site, first_request_is_missed):
    script = "const w = open(); setInterval(() => w.closed && (document.body.innerHTML = '<p id=gone>'), 20)"
    url = site.serve("/", page(f"<p>Text</p><script>{script}</script>"))
    assert 'id="gone"' in pool.dom("missed", url, wait_for="#gone")
    assert pool.tabs("missed") == []


def test_a_tab_that_never_closes_costs_its_context_and_not_the_page(pool, site, first_request_is_missed, monkeypatch):
    monkeypatch.setattr(closing, "GRACE_S", 0.01)
    url = site.serve("/", page("<p>Text</p><script>sessionStorage.mine = 1</script>"))
    assert "<p>Text</p>" in pool.dom("stuck", url)
    [stuck] = pool.tabs("stuck")

    assert "<p>Text</p>" in pool.dom("stuck", url)
    assert stuck.is_closed()


@pytest.mark.parametrize("also", ["", "sessionStorage.mine = 1"], ids=["tab kept", "tab closed"])
def test_a_pop_up_that_loads_after_the_visit_is_closed(also, pool, site, monkeypatch):
    monkeypatch.setattr(shared_profile, "IDLE_S", 600)  # or the pop-up would end with its context
    visited, seen = threading.Event(), []
    site.serve("/late", lambda _: visited.wait(60) and page("<p>Late</p>"))
    pool.visit("late", site.serve("/", page(f"<p>Text</p><script>open('/late'); {also}</script>")))
    pool.opened("late").context.on("page", lambda tab: seen.append(tab))
    visited.set()
    wait_until(lambda: seen)
    wait_until(seen[0].is_closed, 20)
