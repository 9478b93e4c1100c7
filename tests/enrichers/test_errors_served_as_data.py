"""A data request that answers 200 with an error removes nothing."""

from tests.enrichers.test_complete_readings import FILL, PROSE, asking, crew, read_twice
from tests.support.extracting import extract
from tests.support.site import Reply, page

JSON = {"Content-Type": "application/json"}


def test_an_error_with_the_status_200_removes_nothing_and_is_named(project, site):
    errors = {
        "/error": {"error": "Rate limit exceeded"},
        "/query": {"data": {"vessel": {"crew": None}}, "errors": [{"message": "Timeout", "path": ["crew"]}]},
        "/success": {"success": False, "messages": ["Database down"], "items": []},
        "/status": {"StatusCode": 503},
        "/cut": Reply(b'["Ada", "B', headers=JSON),
        "/blank": Reply(b"", headers=JSON),
        "/api/crew": "<!doctype html><h1>Maintenance</h1>",
    }
    pages = {f"p{number}": asking(site.serve(path, answer)) for number, (path, answer) in enumerate(errors.items())}
    site.serve("/login", "<form><input type=password></form>")
    pages["diverted"] = asking(site.serve("/crew", Reply(b"", 302, {"Location": "/login"})))
    pages["posted"] = asking(extra="<script>fetch('/query', {method: 'POST'}).then(r => r.json())</script>")
    tasks = read_twice(project, site, pages).values()
    for path, task in zip([*errors, "/login", "/query"], tasks, strict=True):
        assert (task.complete, crew(project, task)) == (False, ["Ada", "Bo"]), path
        assert f"{path} answered with" in " ".join(task.warnings), path


def test_an_answer_that_only_resembles_an_error_is_data(project, site):
    answers = {
        "/none": {"error": None, "errors": [], "error_code": "0", "status": 200, "items": []},
        "/beside": {"errors": [{"message": "One picture is missing"}], "data": {"vessels": [{"name": "Tern"}]}},
        "/guarded": Reply(b")]}'\n[]", headers=JSON),
        "/next": page("<h1>A page that is fetched ahead of a click</h1>"),
    }
    pages = {path[1:]: asking(site.serve(path, answer)) for path, answer in answers.items()}
    site.serve("/flaky", lambda request: [] if request.query["attempt"] == "2" else {"error": "Busy"})
    retry = "fetch('/flaky?attempt=1').then(r => r.json()).then(() => fetch('/flaky?attempt=2')).then(r => r.json())"
    pages["retried"] = asking(extra=f"<script>{retry}.then({FILL})</script>")
    for name, task in read_twice(project, site, pages).items():
        assert (task.complete, task.warnings, crew(project, task)) == (True, [], []), name


def test_the_diff_does_not_call_text_removed_that_failed_to_load(project, site):
    site.serve("/crew", ["Ada Lovelace"])
    url = site.serve("/vessel", asking("/crew", extra=PROSE.replace("harbour", "port")))
    assert extract(project, url).complete
    site.serve("/crew", Reply({}, 500))
    assert not extract(project, url, refresh=True).complete
    assert project.diff().changes == []
