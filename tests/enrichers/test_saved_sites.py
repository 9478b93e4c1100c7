"""Real saved pages, served from loopback and read by the command, against the values listed beside them."""

import json
from datetime import datetime
from urllib.parse import urlsplit

import pytest

from tests.support.shared_data import OFFLINE_HEADERS, SHARED_DATA, needs_shared_data
from tests.support.site import Reply, page

pytestmark = needs_shared_data

FIELD_NAMES = {
    "LinkedInProfile": {"name": "full_name"},
    "LinkedInExperience": {"name": "full_name"},
    "XTimeline": {"handle": "account"},
}
INCOMPLETE = {"sdui_profile_before_scroll.html", "public_profile.html", "UserByScreenName.json", "discourse.html"}
# Without its scripts, this page shows its loading indicator for ever.
SHORT_WAIT = {"discourse.html": ("-p", "timeout_s=4")}
QUICK = ("-p", "screenshot=false", "-p", "resources=false")


def serve_folder(site, folder):
    """Each file at the path of its real address, with what it should give."""
    cases = {}
    for name, expected in json.loads((SHARED_DATA / "sites" / folder / "expected.json").read_bytes()).items():
        kind = "application/json" if name.endswith(".json") else "text/html; charset=utf-8"
        path = urlsplit(expected["url"]).path
        body = (SHARED_DATA / "sites" / folder / name).read_bytes()
        reply = Reply(body, status=expected["status"], headers=OFFLINE_HEADERS | {"Content-Type": kind})
        cases[name] = site.serve(f"/{name}" if path == "/" else path, reply), expected
    return cases


def check(metadata, expected, type):
    for key in expected.keys() - {"url", "status", "type", "note"}:
        wanted = expected[key]
        if key == "jobs":
            found = [[each[name] for name in ("name", "role", "since", "until")] for each in metadata.get("jobs", [])]
            wanted = [[each[name] for name in ("company", "role", "start", "end")] for each in wanted]
        elif key == "education":
            found = [each["name"] for each in metadata[key]]
        elif key == "post_count":
            found = len(metadata["posts"])
            assert all(each["author"] and each["date"] for each in metadata["posts"])
        elif key == "first_post":
            post = metadata["posts"][0]
            found = (
                post["id"],
                post["author"],
                datetime.fromisoformat(post["date"]),
                post["text"][: len(wanted["text_start"])],
            )
            wanted = wanted["id"], wanted["author"], datetime.fromisoformat(wanted["date"]), wanted["text_start"]
        else:
            found = metadata.get(FIELD_NAMES.get(type, {}).get(key, key))
        assert found == wanted, (expected["url"], key)


@pytest.mark.parametrize(
    ("folder", "starters"),
    [
        ("linkedin", ["linkedin"]),
        ("x", ["x"]),
        ("telegram", ["telegram"]),
        ("forums", ["xenforo", "phpbb", "discourse"]),
    ],
)
def test_saved_pages_give_their_values(gx, site, folder, starters):
    for starter in starters:
        gx("types", "add", starter)
    for name, (url, expected) in serve_folder(site, folder).items():
        type = expected.get("type", "LinkedInCompany")
        (task,) = gx.json("run", "extract_dom_data", url, "--type", type, *QUICK, *SHORT_WAIT.get(name, ()))["tasks"]
        assert (task["outcome"], task["complete"]) == ("ok", name not in INCOMPLETE), (
            name,
            task["message"],
            task["warnings"],
        )
        check(task["target"]["metadata"], expected, type)


def test_x_is_read_from_the_replies_that_its_page_fetches(gx, site):
    gx("types", "add", "x")
    cases = serve_folder(site, "x").values()
    fetches = ", ".join(f"fetch('{url}?variables=1').then(reply => reply.json())" for url, _ in cases)
    script = f"Promise.all([{fetches}]).then(() => document.querySelector('main').textContent = 'Posts')"
    url = site.serve("/XDevelopers", page(f"<main></main><script>{script}</script>"))
    (task,) = gx.json("run", "extract_dom_data", url, "--type", "XTimeline", *QUICK)["tasks"]
    assert (task["outcome"], task["complete"], task["warnings"]) == ("ok", True, [])
    for _, expected in cases:
        check(task["target"]["metadata"], expected, "XTimeline")


@pytest.mark.parametrize("enricher", ["fetch_webpage", "fetch_webpage_browser"])
def test_saved_walls_are_no_content(project, site, enricher):
    outcomes = {url: expected["outcome"] for url, expected in serve_folder(site, "walls").values()}
    tasks = project.run(enricher, list(outcomes)).tasks
    assert [task.outcome for task in tasks] == list(outcomes.values())
