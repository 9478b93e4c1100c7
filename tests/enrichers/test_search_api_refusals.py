"""A refusal that every query would meet is met once."""

import pytest

from tests.support import engines
from tests.support.site import Reply

FOUND = {"results": [{"url": "https://a.example/", "title": "Harbour"}]}


def brave_error(status, code):
    return Reply({"type": "ErrorResponse", "error": {"code": code}}, status)


@pytest.fixture(autouse=True)
def loopback_engines(isolated, site, monkeypatch):
    monkeypatch.setenv("GX_BRAVE_API_KEY", "BSA-test_key-0123456789")
    engines.point_engines_at(site, extra=f'searxng: {{url: "{site.url()}", delay_s: 0}}')


def search_three(project, engine):
    return project.run("web_search", ["harbour a", "harbour b", "harbour c"], {"engine": engine}, type="text")


@pytest.mark.parametrize(
    ("engine", "path", "refusal", "answer"),
    [
        ("brave_api", "/brave_api", brave_error(422, "SUBSCRIPTION_TOKEN_INVALID"), {"type": "search", "web": FOUND}),
        ("searxng", "/search", Reply("Forbidden", 403), FOUND),
    ],
)
def test_the_rest_of_a_batch_waits_until_the_engine_is_set_up(project, site, engine, path, refusal, answer):
    site.serve(path, refusal)
    run = search_three(project, engine)
    assert (sorted(task.outcome for task in run.tasks), len(site.requests)) == (["failed", "pending", "pending"], 1)
    assert all("not searched for" in task.message for task in run.tasks if task.outcome == "pending")
    site.serve(path, answer)
    assert [task.outcome for task in project.resume(run.id).tasks] == ["ok"] * 3


def test_a_plan_that_is_used_up_is_asked_once(project, site):
    site.serve("/brave_api", brave_error(402, "USAGE_LIMIT_EXCEEDED"))
    tasks = search_three(project, "brave_api").tasks
    assert ([(task.outcome, "quota" in task.message) for task in tasks], len(site.requests)) == (
        [("blocked", True)] * 3,
        1,
    )


def test_a_check_names_the_cure_and_offers_no_resume(project, site):
    site.serve("/search", Reply("Forbidden", 403))
    [check] = project.check_engines(["searxng"]).engines
    assert (check.ok, "search.formats" in check.message, "resume" in check.message) == (False, True, False)
