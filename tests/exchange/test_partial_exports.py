"""An export of chosen nodes holds nothing of the others."""
# ruff: noqa: F811

import base64
import gzip
import json
import zipfile
from pathlib import Path

import pytest

from graph_explorer import Project
from tests.mcp.conftest import tools, workspace  # noqa: F401
from tests.support.site import page

ROWS = "Name,Company,Email\nAna Ruiz,Wren Ltd,hidden1@x.example\nTom Hidden2,Hidden3 Ltd,\n"


def everything_in(file):
    data = file.read_bytes()
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            members = [archive.read(name) for name in archive.namelist()]
        return b"".join(gzip.decompress(each) if each[:2] == b"\x1f\x8b" else each for each in members)
    evidence = json.loads(data)["evidence"] if file.suffix == ".json" else ()
    return data + b"".join(base64.b64decode(each["base64"]) for each in evidence)


@pytest.fixture
def chosen(project, site, tmp_path):
    (tmp_path / "staff.csv").write_text(ROWS)
    project.import_file(tmp_path / "staff.csv")
    pages = [site.serve(f"/{at}", page(f"<p>{text} minutes</p>")) for at, text in enumerate(["Harbour", "Hidden4"])]
    kept = project.run("fetch_webpage", pages).tasks[0].target.id
    project.link("n1", project.find("Hidden2").nodes[0].id, "knows")
    return ["n1", project.find("Wren").nodes[0].id, kept]


def test_no_format_names_a_node_that_was_left_out(project, chosen, tmp_path):
    size = project.count_export(nodes=chosen)
    assert (size.node_count, size.link_count) == (3, 1)
    for extension in ("csv", "tsv", "xlsx", "json", "gexf", "graphml", "ijson", "wacz"):
        file = tmp_path / f"part.{extension}"
        written = project.export(file, nodes=chosen)
        content = everything_in(file).lower().replace(b'"hidden_', b"")
        assert not [number for number in b"1234" if b"hidden%c" % number in content], extension
        assert (b"harbour minutes" if extension == "wacz" else b"wren ltd") in content
        assert any("left out: 1 file" in each for each in written.warnings) == (extension in ("json", "wacz"))
    with Project(tmp_path / "other") as other:
        other.import_file(tmp_path / "part.json")
        assert other.nodes().total == 3 and other.find("harbour").total == 1


def test_the_command_line_and_a_model_choose_nodes_too(project, gx, tools, tmp_path):
    project.add(["a.example", "b.example", "c.example"])
    project.link("n1", "n3")
    project.tag(["n1", "n2"], ["lead"])
    file = tmp_path / "part.csv"
    for options, count in (
        (["--tag", "lead"], 2),
        (["--node", "n1"], 1),
        (["--around", "n1", "--depth", 0, "--strict"], 1),
    ):
        assert gx.json("export", file, *options)["node_count"] == count and "c.example" not in file.read_text("utf-8")
    assert project.export(file, nodes=[]).node_count == 0
    first, second = (tools("export_graph", format="csv", nodes=["n2"]) for _ in range(2))
    assert first["node_count"] == 1 and Path(first["file"]).parent == project.path / "exports" and first != second
