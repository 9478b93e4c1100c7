import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.scripted import install_plugin
from tests.support.site import Reply, page


def test_editing_by_hand(gx):
    added = gx.json("add", "Ada Lovelace", "--type", "Person", "--set", "zip=007", "--set", "a=1", "--set", "a=2")
    assert added["nodes"][0]["metadata"] == {"name": "Ada Lovelace", "zip": "007", "a": ["1", "2"]}
    gx("add", "ada@a.example")
    gx("link", "n1", "uses", "n2")
    gx("tag", "n1", "lead")
    gx("set", "n1", "a=", "role=[bold]x\x1b[2J")
    shown = gx("show", "n1").stdout
    assert all(text in shown for text in ("uses →", "Tags: lead", "[bold]x\ufffd[2J", "r5 person"))
    gx("delete", "n2")
    assert gx.json("nodes")["total"] == 1
    gx("undo", "r6")
    assert gx.json("find", "ada")["total"] == 2
    assert [run["status"] for run in gx.json("runs", "--limit", 2)["runs"]] == ["undone", "finished"]


def test_exit_codes_follow_the_outcomes_and_verify_names_damage(gx, site):
    good = site.serve("/good", page("<p>An ordinary page about the harbour and its berths.</p>"))
    walled = site.serve("/walled", Reply(page("Sign in"), 401))
    captures = gx.json("run", "fetch_webpage", good)["tasks"][0]["captures"]
    assert all(hashlib.sha256(Path(each["path"]).read_bytes()).hexdigest() == each["sha256"] for each in captures)
    assert "1 ok, 1 failed" in gx("run", "fetch_webpage", site.url("/absent"), good, expect=1).stdout
    gx("run", "fetch_webpage", site.url("/absent"), walled, expect=3)

    assert gx.json("verify")["ok"]
    changed, missing = list(dict.fromkeys(each["path"] for each in captures))[:2]
    Path(changed).write_text("forged")
    Path(missing).unlink()
    problems = gx.json("verify", expect=1)["problems"]
    assert [(each["path"], each["problem"]) for each in problems] == [(changed, "changed"), (missing, "missing")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run fetch_webpag URL", "Did you mean 'fetch_webpage'"),
        ("run fetch_webpage_browser URL -p scrol=true", "Did you mean 'scroll'"),
        ("run fetch_webpage_browser URL -p browser_profile=../x", "profile"),
        ("run fetch_webpage URL ada@a.example", "looks like Email"),
        ("run fetch_webpage URL file:///etc/hosts", "not an http or https address"),
        ("run fetch_webpage n9", "no node n9"),
        ("nodes --bogus", "--bogus"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(gx, project, site, arguments, message):
    assert message in gx.json(*arguments.replace("URL", site.url()).split(), expect=2)["error"]
    assert (project.runs().total, site.requests) == (0, [])


def test_the_project_is_found_upward_else_the_default_is_used(gx, tmp_path):
    def project_from(folder):
        return gx.json("runs", "r1", cwd=folder, env={"GX_PROJECT": ""})["project"]

    gx("init", tmp_path / "case")
    gx("add", "x", "--project", tmp_path / "case")
    gx("add", "y", cwd=tmp_path, env={"GX_PROJECT": ""})
    assert project_from(tmp_path / "case" / "playbooks") == str(tmp_path / "case")
    assert project_from(tmp_path) == str(tmp_path / "home" / "projects" / "default")
    assert (tmp_path / "home" / ".gitignore").read_text() == "*\n"


def test_commands_that_need_no_browser_never_load_playwright(site):
    url = site.serve("/", page("<p>An ordinary page about the harbour and its berths.</p>"))
    commands = [["--help"], ["nodes"], ["enrichers"], ["run", "fetch_webpage", url], ["show", "n1"], ["verify"]]
    program = f"""
import sys
from graph_explorer.cli.main import _run
assert [_run(each) for each in {commands}] == [0] * {len(commands)}
assert "playwright" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-I", "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_broken_plugin_is_named_and_the_others_work(gx, tmp_path):
    install_plugin(tmp_path / "plugins", "no_such_module")
    listed = gx.json("enrichers", env={"PYTHONPATH": str(tmp_path / "plugins")})
    assert "no_such_module could not be loaded" in listed["warnings"][0]
    assert "extract_dom_data" in [each["id"] for each in listed["enrichers"]]


def test_doctor_starts_the_browser_and_names_each_cure(gx, site):
    checks = gx.json("doctor", "--url", site.serve("/", "hello"), env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})["checks"]
    details = {check["name"]: check["detail"] for check in checks}
    assert "starts, version" in details["browser"]
    assert "status 200" in details["network"]
    assert "GX_MODEL" in details["model"]
    site.close()
    broken = gx.json("doctor", env={"GX_BROWSER": os.devnull, "GX_PROXY": site.url()}, expect=1)["checks"]
    assert [check["name"] for check in broken if check["status"] == "failed"] == ["browser", "network"]
