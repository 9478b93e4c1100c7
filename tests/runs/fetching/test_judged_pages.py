"""Whole runs against httpbin, and against walls that only a browser can show."""

import json
from pathlib import Path

import pytest

from graph_explorer.runs.fetching import retries
from tests.support.httpbin_app import httpbin  # noqa: F401
from tests.support.site import Reply, page


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF_S", (0.01, 0.02))


@pytest.mark.parametrize("enricher", ["fetch_webpage", "fetch_webpage_browser"])
def test_httpbin(enricher, httpbin, project):  # noqa: F811
    expected = {
        "/redirect/3": "ok",
        "/gzip": "ok",
        "/html": "ok",
        "/brotli": "ok",
        "/image/png": "ok",
        "/status/404": "failed",
        "/status/429": "blocked",
        "/status/500": "failed",
        "/basic-auth/ann/secret": "login_required",
        "/redirect/40": "failed",
    }
    tasks = project.run(enricher, [httpbin + path for path in expected], per_host=4).tasks
    assert {path: task.outcome for path, task in zip(expected, tasks, strict=True)} == expected
    assert all("`gx " in task.message for task in tasks if task.outcome not in ("ok", "login_required"))
    # No profile can keep a Basic login, so no command or button is offered for it.
    assert [(each.code, each.action) for each in tasks[8].messages] == [("wall.password_prompt", None)]
    assert tasks[0].target.metadata["final_url"] == f"{httpbin}/get"
    served = next(each for each in tasks[1].captures if each.kind in ("response", "file"))
    assert json.loads(Path(served.path).read_bytes())["gzipped"] is True


def test_walls_that_scripts_put_up(site, project):
    def later(code):
        return page(f"<div id=root></div><script>setTimeout(() => {{ {code} }}, 100)</script>")

    form = "<h1>Witaj</h1><form><input type=email><button>Dalej</button></form>"
    site.serve("/konto", page(form))
    answers = [Reply(page("Slow down"), 429, {"Retry-After": 1}), None, page("At last")]
    expected = {
        "/sent-away": (later("location = '/konto?powrot=/sent-away'"), "login_required"),
        "/routed": (later(f"history.replaceState(0, '', '/signin'); root.innerHTML = '{form}'"), "login_required"),
        "/shadow": (later("root.attachShadow({mode: 'open'}).innerHTML = '<input type=password>'"), "login_required"),
        "/captcha": (later("root.innerHTML = '<p>Jeszcze jedno</p><div class=h-captcha>?</div>'"), "blocked"),
        "/filled": (later("root.textContent = 'Open from nine'"), "ok"),
        "/patience": (lambda _: answers.pop(0), "ok"),
    }
    urls = [site.serve(path, route) for path, (route, _) in expected.items()]
    tasks = project.run("fetch_webpage_browser", urls, per_host=6).tasks
    assert [task.outcome for task in tasks] == [outcome for _, outcome in expected.values()]
    first, second, _ = site.hits("/patience")
    assert second.time - first.time >= 1

    broken = site.serve("/broken", page("<div id=root></div><script src=/missing.js></script>"))
    [task] = project.run("fetch_webpage_browser", [broken], {"timeout_s": 2}).tasks
    assert task.outcome in ("failed", "timeout")
