"""extract_dom_data on applications that nobody here wrote."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from graph_explorer import open_session
from tests.support import machina_forum
from tests.support.django_admin import MEMBERS, USER, django_admin  # noqa: F401
from tests.support.extracting import declare, extract, linked
from tests.support.npm_apps import serve_swagger_ui, serve_virtuoso_chat

OPERATIONS = [
    {"method": method, "path": f"/{name}", "summary": f"{verb} {name}", "detail": f"All about how to {verb} {name}."}
    for name in ("boats", "berths", "crews", "tides")
    for method, verb in (("GET", "list"), ("POST", "add"), ("DELETE", "drop"))
]


def test_swagger_ui_by_its_page_and_by_its_json(project, site):
    paths = {}
    for each in OPERATIONS:
        paths.setdefault(each["path"], {})[each["method"].lower()] = {
            "operationId": f"{each['method']} {each['path']}",
            "summary": each["summary"],
            "description": each["detail"],
            "responses": {"200": {"description": "Done"}},
        }
    url = serve_swagger_ui(site, {"openapi": "3.0.0", "info": {"title": "Harbour", "version": "1"}, "paths": paths})
    declare(
        project,
        r"""
- name: Api
  match: "*/swagger"
  steps:
    - {click: ".opblock:not(.is-open) .opblock-summary-control", repeat: true}
  selectors:
    shown:
      css: .opblock
      many: true
      key: [method, path]
      fields:
        method: .opblock-summary-method
        path: {css: .opblock-summary-path, attr: data-path}
        summary: .opblock-summary-description
        detail: .opblock-description
    served:
      response: "*/openapi.json"
      json: "paths.*.*[]"
      many: true
      fields:
        method: {json: operationId, regex: '^\w+'}
        path: {json: operationId, regex: '/.*'}
        summary: summary
        detail: description
""",
    )
    task = extract(project, url)
    assert (task.outcome, task.complete, task.warnings, task.target.type) == ("ok", True, [], "Api")
    assert task.target.metadata["shown"] == task.target.metadata["served"] == OPERATIONS
    cited = {each.field: each.capture for each in project.show(task.target.id).sources}
    assert (cited["shown"].kind, cited["served"].url) == ("dom", f"{url}/openapi.json")


def test_djangos_admin_as_a_paged_list_behind_a_cookie(project, django_admin):  # noqa: F811
    declare(
        project,
        """
- name: Users
  selectors:
    users:
      css: "#result_list tbody tr"
      many: true
      node: Account
      fields: {handle: .field-username, email: {css: .field-email, as: email}}
  next_page: ".paginator .this-page + a:not(.showall), .paginator li:has([aria-current]) + li a"
""",
    )
    assert extract(project, django_admin.users_url, "Users").outcome == "login_required"
    with open_session("staff") as session:
        session.set_cookies([django_admin.cookie])
    task = extract(project, django_admin.users_url, "Users", browser_profile="staff")
    assert (task.outcome, task.complete, task.warnings) == ("ok", True, [])
    assert task.target.metadata["users"] == [
        {"handle": name, "email": f"{name}@example.org"} for name in (USER, *MEMBERS)
    ]
    assert [node.label for node in task.nodes] == [f"127.0.0.1:{name}" for name in (USER, *MEMBERS)]


def forum_rows(forum):
    with closing(sqlite3.connect(Path(forum.process.args[-1], "forum.db"))) as database:
        return list(database.iterdump())


def test_a_members_only_thread_and_what_changed_in_it(project, gx):
    gx("types", "add", "machina")
    with machina_forum.serve_forum() as forum:
        with open_session("member") as session:
            session.set_cookies([forum.cookie])
        params = {"browser_profile": "member", "screenshot": False, "resources": False, "wait": "load"}
        before = forum_rows(forum)
        crawl = project.run("crawl_site", [forum.base], params | {"depth": 1, "max_pages": 4, "sitemaps": False})
        acting = {each.url.removeprefix(forum.base) for each in crawl.skipped if each.reason.startswith("action")}
        assert (crawl.outcomes, acting) == ({"ok": 4}, {"/accounts/logout/", "/tracking/mark/forums/"})
        assert forum_rows(forum) == before
        project.undo(crawl.id)

        first = extract(project, forum.thread_url, "MachinaTopic", **params)
        assert (first.outcome, first.complete, first.warnings) == ("ok", True, [])
        posts = first.target.metadata["posts"]
        assert [post["text"] for post in posts] == [machina_forum.post_text(number) for number in range(1, 91)]
        authors = {(link.node.type, link.node.metadata["handle"]) for link in linked(project, first.target, "author")}
        assert authors == {("Account", name) for name in machina_forum.AUTHORS}
        files = linked(project, first.target, "attachments")
        assert {(each.node.type, each.fields["record"], each.node.label) for each in files} == {
            ("Document", str(number), name) for number, name in machina_forum.ATTACHMENTS.items()
        }
        assert files[0].node.id in {node.id for node in project.find("The text of").nodes}

        forum.change(add="A late remark.", edit=(40, "Second thoughts."), delete=11)
        assert extract(project, first.target.id, refresh=True, **params).complete
    changes = gx.json("diff")["changes"]
    assert sorted((each["change"], each["field"], each["key"]) for each in changes) == [
        ("added", "posts", "91"),
        ("edited", "posts", "40"),
        ("removed", "posts", "11"),
    ]


@pytest.mark.parametrize(
    "records",
    [
        "css: .message, fields: {id: {attr: data-id}, text: .text}",
        "response: '*/api/messages*', fields: {id: id, text: text}",
    ],
    ids=["from the page", "from its JSON"],
)
def test_a_second_reading_of_a_chat_adds_only_its_new_end(project, site, records):
    texts = [f"Message {number}" for number in range(150)]
    url = serve_virtuoso_chat(site, texts)
    declare(
        project,
        f"""
- name: Chat
  steps:
    - {{scroll: up, until: known}}
  selectors:
    messages: {{many: true, key: id, {records}}}
""",
    )
    first = extract(project, url, "Chat")
    assert first.complete
    assert [each["text"] for each in first.target.metadata["messages"]] == texts
    texts += [f"Message {number}" for number in range(150, 190)]
    site.requests.clear()
    second = extract(project, url, refresh=True)
    assert [each["text"] for each in second.target.metadata["messages"]] == texts
    assert (second.outcome, second.complete) == ("ok", False)
    assert len(site.hits("/api/messages")) <= 2
