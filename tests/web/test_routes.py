"""The server as any HTTP client meets it."""

import hashlib
import json
import re
import socket
import stat
from urllib.parse import unquote

import pytest
from fastapi.routing import iter_route_contexts

from graph_explorer.operations.workspace import Workspace
from graph_explorer.web.app import make_app
from graph_explorer.web.open_projects import OpenProjects
from tests.support.explorer import Server
from tests.support.site import page
from tests.support.systems import needs_posix


@pytest.fixture(scope="module")
def module_server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("served"))
    yield started
    started.stop()


def test_every_route_refuses_a_caller_without_the_token(server):
    app = make_app(OpenProjects(Workspace()), "unused")
    routes = {(method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods}
    described = server.request("GET", "/openapi.json").json()["paths"]
    assert {"/", "/openapi.json", "/static/{name}", "/frame", "/api/add_nodes", *described} <= {p for _, p in routes}
    wrong = [{}, {"params": {"token": server.token[:-1]}}, {"headers": {"Cookie": f"token={server.token}"}}]
    for method, pattern in routes | {("GET", "/no-such-route"), ("OPTIONS", "/api/add_nodes")}:
        path = re.sub(r"\{\w+\}", "explorer.js", pattern)
        for attempt in wrong:
            reply = server.http.request(method, path, **attempt)
            assert (path, reply.status_code) == (path, 401) and server.token not in reply.text
    assert server.http.get("/api/pulse", headers={"Authorization": f"Bearer {server.token}"}).status_code == 200
    assert server.request("GET", "/static/explorer.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Host", "rebound.example:{port}", 403),
        ("Host", "127.0.0.1.example:{port}", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ],
)
def test_host_and_origin_must_be_its_own(module_server, header, value, status):
    headers = {header: value.format(port=module_server.port)}
    reply = module_server.request("POST", "/api/list_nodes", json={}, headers=headers)
    assert reply.status_code == status
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert not {"set-cookie", "access-control-allow-origin"} & set(reply.headers)


@needs_posix("it checks file modes")
def test_it_listens_on_loopback_alone_and_keeps_its_token_private(module_server):
    import psutil

    listening = [each.laddr for each in psutil.Process(module_server.process.pid).net_connections() if not each.raddr]
    assert ("127.0.0.1", module_server.port) in listening and {each.ip for each in listening} == {"127.0.0.1"}
    assert stat.S_IMODE((module_server.folder / "home" / "explorer.token").stat().st_mode) == 0o600
    assert module_server.token not in module_server.log.read_text()


def test_no_caller_can_name_a_file_a_cluster_or_a_folder(server, tmp_path):
    description = server.request("GET", "/openapi.json").json()
    inputs = [each for name, each in description["components"]["schemas"].items() if name.endswith("_input")]
    assert len(inputs) > 40
    assert not {"file", "from_file", "cluster"} & {name for each in inputs for name in each["properties"]}
    assert not {"/api/export_cookies", "/api/import_file", "/api/export_graph"} & set(description["paths"])
    asked = {"enricher": "extract_domain", "targets": ["a@b.example"], "from_file": str(tmp_path)}
    assert "from_file" in server.request("POST", "/api/start_run", json=asked).json()["error"]
    elsewhere = server.request("POST", "/api/list_nodes", {"project": str(tmp_path / "new")}, json={})
    assert elsewhere.status_code == 400 and not (tmp_path / "new").exists()
    for name in (" ", "", "a\0b", server.call("list_projects")["current"]["name"].upper()):
        assert server.request("POST", "/api/create_project", json={"name": name}).status_code == 400


@pytest.mark.parametrize("body", [b"", b"[", b"[]", b'{"values": []}', b'{"values": ["\\ud800"]}', b"\xff\xfe{"])
def test_bad_input_is_named_and_changes_nothing(module_server, body):
    before = module_server.call("list_runs")
    reply = module_server.request("POST", "/api/add_nodes", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400 and reply.json()["error"]
    assert module_server.call("list_runs") == before


def test_a_body_past_the_limit_is_refused_before_it_is_read(module_server):
    with socket.create_connection(("127.0.0.1", module_server.port)) as connection:
        head = f"POST /api/upload/import?token={module_server.token} HTTP/1.1\r\nHost: 127.0.0.1:{module_server.port}"
        connection.sendall(f"{head}\r\nContent-Length: {2**40}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_evidence_is_a_download_of_checked_bytes(server, site):
    run = server.run("fetch_webpage", site.serve("/a", page("<h1>Minutes</h1><p>Agreed to meet again.</p>")))
    dom = next(each for each in run["tasks"][0]["captures"] if each["kind"] == "dom")
    reply = server.request("GET", f"/api/evidence/{dom['sha256']}")
    assert hashlib.sha256(reply.content).hexdigest() == dom["sha256"]
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"] == f'attachment; filename="{dom["sha256"]}"'
    with open(dom["path"], "ab") as file:  # noqa: PTH123
        file.write(b"!")
    assert "was changed" in server.request("GET", f"/api/evidence/{dom['sha256']}").json()["error"]


def test_uploads_leave_nothing_behind_and_downloads_carry_their_warnings(server):
    empty = server.request("POST", "/api/download/export", {"extension": "graphml"}, json={})
    assert "empty" in json.loads(unquote(empty.headers["x-gx-warnings"]))[0]
    cookies = b"a.example\tFALSE\t/\tFALSE\t0\tsid\tplanted\n"
    sent = server.request("POST", "/api/upload/cookies", {"name": "c.txt", "profile": "mine"}, content=cookies)
    assert sent.json()["imported"] == 1 and "planted" not in sent.text
    broken = server.request("POST", "/api/upload/import", {"name": "leads.xlsx"}, content=b"PK\x03\x04 not a book")
    assert broken.status_code == 400 and "leads.xlsx" in broken.json()["error"]
    assert not list((server.folder / "home").rglob("upload"))
    server.request("POST", "/api/upload/import", {"name": "leads.csv"}, content=b"Name;Email\nAda Roe;ada@a.example\n")
    for extension in ("csv", "xlsx", "wacz", "json", "gexf", "ijson"):
        reply = server.request("POST", "/api/download/export", {"extension": extension}, json={})
        assert reply.status_code == 200 and extension in reply.headers["content-disposition"], reply.text
    assert b"ada@a.example" in reply.content


def test_a_port_in_use_is_bad_input(module_server, gx):
    assert "--port" in gx("serve", "--no-open", "--port", module_server.port, expect=2).stderr
