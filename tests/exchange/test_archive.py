import gzip
import hashlib
import json
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from warcio.archiveiterator import ArchiveIterator

from graph_explorer import GxError, InputError
from graph_explorer.operations.files.archiving import export_archive, verify_archive
from tests.support.replay import player
from tests.support.site import Reply, page, redirect

SCRIPT = """Promise.all([fetch("/api?b=2&a=1"), fetch("/query", {method: "POST", body: '{"q": 1}'})])
    .then((replies) => Promise.all(replies.map((each) => each.json())))
    .then(([one, two]) => document.body.innerHTML = `<h1>${one.name}</h1><h2>${two.role}</h2>`)"""


def rewritten(archive, change):
    """A copy in which `change(name, data)` gives each file's bytes, or None to drop it."""
    copy = archive.with_name("altered.wacz")
    with ZipFile(archive) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)
    return copy


def problems(project, archive):
    return {(each.problem, each.path, each.url) for each in verify_archive(project._workspace, archive).problems}


@pytest.fixture
def plain(project, site, tmp_path):
    urls = [site.serve(f"/{name}", page(f"<p>The {name} page, with some words.</p>")) for name in ("one", "two")]
    project.run("fetch_webpage", urls)
    export_archive(project._workspace, tmp_path / "case.wacz")
    return tmp_path / "case.wacz"


def test_outside_readers_accept_it_and_replay_a_javascript_page_without_its_server(project, make_site, tmp_path):
    origin, file = make_site(), tmp_path / "case.wacz"
    packed = {"Content-Type": "text/javascript", "Content-Encoding": "gzip"}
    origin.serve("/app.js", Reply(gzip.compress(SCRIPT.encode()), headers=packed))
    origin.serve("/api", {"name": "Inés Varga"})
    origin.serve("/query", {"role": "Director"})
    origin.serve("/people/in%C3%A9s", page('<script src="/app.js"></script>', "Profile"))
    url = origin.serve("/old", redirect("/people/in%C3%A9s"))
    [task] = project.run("fetch_webpage_browser", [url], {"screenshot": True}).tasks
    written = export_archive(project._workspace, file)
    origin.close()

    validated = subprocess.run([Path(sys.executable).with_name("wacz"), "validate", "-f", file], capture_output=True)
    assert validated.returncode == 0, validated.stdout + validated.stderr
    with ZipFile(file) as zipped:
        held = {hashlib.sha256(zipped.read(name)).hexdigest() for name in zipped.namelist()}
        [_, listed] = map(json.loads, zipped.read("pages/pages.jsonl").splitlines())
    assert {each.kind for each in task.captures if each.sha256 in held} >= {"response", "dom", "screenshot", "network"}
    assert (written.pages, written.warnings, listed["title"]) == (1, [], "Profile")
    with player(make_site(), file) as play:
        for address in (listed["url"], url):
            frame = play(address)
            assert (frame.locator("h1").inner_text(), frame.locator("h2").inner_text()) == ("Inés Varga", "Director")


def test_verify_names_each_changed_missing_and_added_file(project, site, plain, gx):
    texts = [project.show(node.id).captures for node in project.nodes().nodes]
    changed, missing = (f"evidence/{next(c.sha256 for c in each if c.kind == 'text')}.txt" for each in texts)
    assert problems(project, plain) == set()
    altered = rewritten(plain, lambda name, data: None if name == missing else data + b"!" * (name == changed))
    with ZipFile(altered, "a") as zipped:
        zipped.writestr("evidence/planted.txt", "?")
    result = gx.json("verify", altered, expect=1)
    assert {(each["problem"], each["path"], each["url"]) for each in result["problems"]} == {
        ("changed", changed, texts[0][0].url),
        ("missing", missing, texts[1][0].url),
        ("unlisted", "evidence/planted.txt", ""),
    }


def test_verify_names_the_response_that_changed_and_an_edited_manifest(project, site, plain):
    def forge(name, data):
        return gzip.decompress(data).replace(b"The two page", b"The 2nd page") if name.endswith(".gz") else data

    warc = "archive/data.warc.gz"
    assert problems(project, rewritten(plain, forge)) == {("changed", warc, ""), ("changed", warc, site.url("/two"))}
    edited = rewritten(plain, lambda name, data: data.replace(b"Evidence for", b"Proof for"))
    assert problems(project, edited) == {("changed", "datapackage.json", "")}
    for dropped in ("datapackage.json", "datapackage-digest.json"):
        without = rewritten(plain, lambda name, data, dropped=dropped: None if name == dropped else data)
        assert problems(project, without) == {("missing", dropped, "")}


def test_what_is_no_archive_is_refused_by_its_cause(project, plain, tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        problems(project, tmp_path / "absent.wacz")
    plain.write_bytes(plain.read_bytes()[:-100])
    with pytest.raises(GxError, match="cut short"):
        problems(project, plain)
    plain.write_text("name,email")
    with pytest.raises(InputError, match="not a WACZ"):
        problems(project, plain)


def test_a_part_holds_only_its_own_visits_and_damaged_evidence_stops_it(project, site, plain):
    first = project.nodes().nodes[0]
    export_archive(project._workspace, plain, around=first.id)
    with ZipFile(plain) as zipped:
        records = ArchiveIterator(BytesIO(zipped.read("archive/data.warc.gz")))
        assert {each.rec_headers["WARC-Target-URI"] for each in records} == {None, first.metadata["url"]}
    before = plain.read_bytes()
    Path(project.show(first.id).captures[0].path).write_text("edited")
    with pytest.raises(GxError, match="gx verify"):
        export_archive(project._workspace, plain)
    assert plain.read_bytes() == before
    assert not list(plain.parent.glob(".*.partial"))
