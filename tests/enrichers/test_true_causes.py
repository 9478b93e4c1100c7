import random
import time
from pathlib import Path

import pytest

from tests.support.network import CountingSite, write_certificate
from tests.support.site import Reply, page

UNDECLARED = {"Content-Type": "text/html"}
NAME = "Ana Muñoz — Иван"


def fetched(project, enricher, urls, **params):
    """For each name, the outcome, all that was said about it, and the stored text."""
    run = project.run(enricher, list(urls.values()), params)
    found = {}
    for name, task in zip(urls, run.tasks, strict=True):
        texts = [Path(each.path).read_text("utf-8") for each in task.captures if each.kind == "text"]
        found[name] = task.outcome, " ".join([task.message or "", *task.warnings]), "".join(texts)
    return found


def late(_):
    yield "<p>plain words</p>" * 500
    time.sleep(0.2)
    yield f"<p>{NAME}</p>"


@pytest.mark.parametrize("enricher", ["fetch_webpage", "fetch_webpage_browser"])
def test_each_failure_names_its_cause(project, site, tmp_path, enricher):
    routes = {
        "undeclared": Reply(page(f"<p>{NAME}</p>"), headers=UNDECLARED),
        "late": lambda request: Reply(late(request), headers=UNDECLARED),
        "csv": Reply("Ana Muñoz,Madrid".encode("cp1252"), headers={"Content-Type": "text/csv"}),
        "stray": Reply(page(f"<p>{NAME}#</p>").encode().replace(b"#", b"\xff")),
        "binary": Reply(random.Random(1).randbytes(3000)),
        "gzip": Reply(page("<p>Not compressed</p>"), headers={"Content-Encoding": "gzip"}),
        "basic": Reply(page("Who?"), 401, {"WWW-Authenticate": 'Basic realm="Staff"'}),
        "embed": page("<p>Minutes</p><embed src=a.pdf><object data=/b type=application/pdf></object>"),
    }
    with CountingSite(certificate=write_certificate(tmp_path / "own.pem")) as secure:
        urls = {name: site.serve(f"/{name}", route) for name, route in routes.items()}
        got = fetched(project, enricher, urls | {"certificate": secure.serve("/", page("Hello"))})
    assert got["undeclared"][0::2] == ("ok", NAME) and "encoding" not in got["undeclared"][1]
    assert NAME in got["late"][2] and got["csv"][2] == "Ana Muñoz,Madrid"
    for name, outcome, cause in [
        ("csv", "ok", "guessed: cp1252"),
        ("stray", "ok", "could not be decoded"),
        ("binary", "failed", "cannot be decoded"),
        ("gzip", "failed", "damaged compressed body"),
        ("basic", "login_required", "Basic authentication"),
        ("certificate", "failed", "certificate"),
        ("embed", "ok", site.url("/a.pdf")),
        ("embed", "ok", site.url("/b")),
    ]:
        assert got[name][0] == outcome and cause in got[name][1], (name, got[name])


def test_dialogs_are_named(project, site):
    bodies = {
        "gate": "<script>if (confirm('Over 18?')) document.write('Members')</script>",
        "part": "<p>A list</p><script>if (confirm('Show all?')) document.write('More')</script>",
        "alert": "<p>A list</p><script>alert('Closed on Monday')</script>",
    }
    urls = {name: site.serve(f"/{name}", page(body)) for name, body in bodies.items()}
    got = fetched(project, "fetch_webpage_browser", urls)
    endless = site.serve("/endless", page("<p>Text</p><script>for (;;) alert('Again')</script>"))
    got |= fetched(project, "fetch_webpage_browser", {"endless": endless}, timeout_s=2)
    for name, outcome, cause in [
        ("gate", "failed", "confirm() dialog 'Over 18?'"),
        ("part", "ok", "confirm() dialog 'Show all?'"),
        ("alert", "ok", "Closed on Monday"),
        ("endless", "timeout", "alert() dialog 'Again' again"),
    ]:
        assert got[name][0] == outcome and cause in got[name][1], (name, got[name])
