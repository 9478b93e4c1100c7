"""What is exported comes back: everything from JSON, and every node, link and field from the other formats."""

import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Link, Reading, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.network_log import LoggedResponse, write_network_log
from graph_explorer.operations.files.exporting import export_graph
from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.finding.search import find_nodes
from graph_explorer.operations.graph import edits
from graph_explorer.operations.graph.merging import merge_nodes
from graph_explorer.operations.graph.nodes import get_node
from graph_explorer.operations.provenance.evidence import verify_project
from graph_explorer.operations.running.runs import undo_run
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.observation import Observer
from tests.support.exchanging import graph_of, in_order, labels, load, node_named, scratch_project, stored_rows

TYPES = (
    '# Our own.\n- name: Vessel\n  fields: [flag]\n- name: Profile\n  selectors:\n    skills: {css: ".s", many: true}\n'
)
AWKWARD = [
    'Zoë "Z" O\'Neil',
    "two\nlines\r\n",
    "=1+1",
    "'quoted",
    " padded ",
    "a;=b",
    "-5",
    "007",
    "true",
    "",
    "\x01",
    "x [n1] {",
    "_x000D_",
    "<r>x</r>",
    "a\u2028b",
]
texts = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=8)
scalars = texts | st.integers(-(10**20), 10**20) | st.floats(allow_nan=False, allow_infinity=False) | st.booleans()
values = scalars | st.lists(scalars | st.dictionaries(texts, scalars | st.none(), max_size=2), max_size=3)
names = st.sampled_from(["role", "id", "type", "source", "links", "weight", "field:x", "Año nuevo", "=x", "key"])
picks = st.integers(0, 50)
steps = st.lists(
    st.tuples(st.just("add"), st.sampled_from(["Person", "Organization", "Vessel", "text"]), texts)
    | st.tuples(st.just("set"), picks, names, values | st.none())
    | st.tuples(st.just("link"), picks, picks, texts, st.dictionaries(names, values | st.none(), max_size=2))
    | st.tuples(st.sampled_from(["tag", "note", "rename"]), picks, texts)
    | st.tuples(st.just("merge"), picks, picks)
    | st.tuples(st.sampled_from(["delete", "undo"]), picks)
    | st.tuples(st.just("capture"), st.integers(0, 1), st.lists(texts, max_size=2), st.booleans()),
    max_size=14,
)
EVERYTHING = [
    *(("add", "Person", "Al Roe"), ("add", "Person", "Al Roe"), ("add", "Vessel", AWKWARD[0])),
    *(("capture", 0, ["old"], True), ("capture", 0, ["new", "=x"], True), ("capture", 0, ["more"], False)),
    *(("set", 0, f"f{at}", text) for at, text in enumerate(AWKWARD)),
    *(("set", 1, "jobs", [{"role": None, "firm": "É"}]), ("tag", 0, "=hot"), ("note", 2, "two\nlines")),
    *(("link", 5, 0, "works at", {"to": None, "id": 3}), ("link", 5, 1, "works at", {"to": None, "id": 3})),
    *(("link", 0, 0, "=self", {}), ("rename", 2, "Tern"), ("merge", 4, 5), ("delete", 3)),
]


def capture_page(workspace, number, skills, complete):
    """As a task that read a page would commit it."""
    store, url = workspace.store, f"https://x.example/{number}"
    target = int(edits.add_nodes(workspace, [url]).nodes[0].id[1:])
    at = f"2025-01-01T00:00:{store.runs.count_runs() % 60:02}.000Z"

    def stored(kind, data):
        sha256 = store.evidence.put(data)
        return Capture(kind=kind, url=url, sha256=sha256, size=len(data), media_type="text/html", captured_at=at)

    script = store.evidence.put(b"let page = 1")
    log = [
        LoggedResponse(url=url, method="GET", status=200, headers={}, time=at, resource_type="script", sha256=script)
    ]
    dom, text = stored("dom", json.dumps(skills).encode()), stored("text", b"albatross")
    visit = Visit(
        url=url,
        final_url=url,
        status=200,
        captured_at=at,
        captures=(dom, text, stored("network", write_network_log(log))),
    )
    claims = [
        Reading(visit, type="Profile", label=f"Page {number}"),
        Link(None, "lists", Ref("Person", "Al Roe"), Citation(dom, "h1")),
    ]
    claims += [Value("skills", each, Citation(dom, ".s"), many=True, topic="skills") for each in skills]
    with store.db.transaction():
        run = store.runs.add_run("enricher", "read", "person")
        observer = Observer(
            run=run,
            origin="enricher",
            node=target,
            enricher="read",
            profile="",
            complete=complete,
            looked_for=("skills",),
        )
        with store.observe(observer) as observation:
            ClaimWriter(observation, workspace.types, f"page {number}").write(claims)


def build(workspace, script):
    workspace.types_file.write_text(TYPES)
    edits.add_nodes(workspace, ["a@x.example", "@al"])

    def node(pick):
        ids = [each.id for each in workspace.store.graph.select()] or [1]
        return f"n{ids[pick % len(ids)]}"

    actions = {
        "add": lambda kind, name: edits.add_nodes(workspace, [name], kind),
        "set": lambda at, name, value: edits.set_fields(workspace, node(at), {name: value}),
        "rename": lambda at, label: edits.set_fields(workspace, node(at), {"label": label}),
        "link": lambda one, other, relation, fields: edits.link_nodes(
            workspace, node(one), node(other), relation, fields
        ),
        "tag": lambda at, tag: edits.tag_nodes(workspace, [node(at)], [tag]),
        "note": lambda at, text: edits.add_note(workspace, node(at), text),
        "merge": lambda one, other: merge_nodes(workspace, [node(one), node(other)]),
        "delete": lambda at: edits.delete(workspace, [node(at)]),
        "undo": lambda at: undo_run(workspace, f"r{at % workspace.store.runs.count_runs() + 1}"),
        "capture": lambda *arguments: capture_page(workspace, *arguments),
    }
    for action, *arguments in script:
        with suppress(InputError):
            actions[action](*arguments)


def sources_of(workspace):
    """For each node, its sources and captures without the ids and paths of its project."""
    details = [get_node(workspace, f"n{each.id}") for each in workspace.store.graph.select()]
    own = {"link": True, "run": True, "task": True, "capture": {"path"}}
    return in_order(
        [
            each.label,
            len(each.merged),
            in_order(source.model_dump(exclude=own) for source in each.sources),
            in_order(capture.model_dump(exclude={"path"}) for capture in each.captures),
        ]
        for each in details
    )


def exported(workspace, name="out.json", **options):
    export_graph(workspace, file := workspace.folder.parent / name, **options)
    return file


@settings(max_examples=20)
@given(steps)
@example(EVERYTHING)
def test_json_keeps_every_node_link_field_and_source(script):
    with scratch_project() as first, scratch_project() as second:
        build(first, script)
        file = exported(first)
        import_file(second, file)
        assert (graph_of(second), sources_of(second)) == (graph_of(first), sources_of(first))
        assert verify_project(second).ok
        for project, again in ((second, file), (first, file), (first, exported(second))):
            facts = stored_rows(project)[0][1:]
            import_file(project, again)
            assert stored_rows(project)[0][1:] == facts
        undo_run(second, "r1")
        assert graph_of(second) == ([], [])


@settings(max_examples=8)
@given(steps)
@example(EVERYTHING)
def test_the_other_formats_keep_every_node_link_and_field(script):
    with scratch_project() as first:
        build(first, script)
        expected = graph_of(first)
        files = [exported(first, f"out.{each}") for each in ("csv", "tsv", "xlsx", "graphml", "gexf", "ijson")]
        for file in files if expected[0] else ():
            with scratch_project() as second:
                second.types_file.write_text(TYPES)
                assert import_file(second, file).bad_rows == []
                assert graph_of(second) == expected, file.name
            again = import_file(first, file, dry_run=True)
            assert (again.new_nodes, again.new_links) == (0, 0), file.name


@pytest.fixture
def pair():
    with scratch_project() as first, scratch_project() as second:
        build(first, EVERYTHING)
        yield first, second


def test_json_joins_a_project_that_has_nodes_of_its_own(pair):
    first, second = pair
    second.types_file.write_text("- name: Vessel\n  fields: [port]\n")
    edits.add_nodes(second, ["Al Roe"], "Person")
    edits.add_nodes(second, ["a@x.example"], fields={"f2": "mine, and newer"})
    edits.delete(first, [edits.add_nodes(first, ["b@x.example"]).nodes[0].id])
    edits.add_nodes(second, ["b@x.example"])
    before = graph_of(second)
    result = import_file(second, exported(first))
    assert labels(second, "Person") == ["Al Roe", *labels(first, "Person")]
    assert labels(second, "Email") == ["a@x.example", "b@x.example"]
    assert node_named(second, "a@x.example").metadata["f2"] == "mine, and newer"
    assert list(second.types["Vessel"].fields) == ["port"]
    assert second.types["Profile"].recipe == first.types["Profile"].recipe
    assert "declares the type Vessel differently" in result.warnings[0]
    assert [each.label for each in find_nodes(second, "albatross").nodes] == ["Page 0"]
    undo_run(second, result.id)
    assert graph_of(second) == before


def test_verify_tells_which_evidence_did_not_travel(pair):
    first, second = pair
    result = import_file(second, exported(first, evidence=False))
    assert "did not come with the file" in result.warnings[-1]
    assert {each.problem for each in verify_project(second).problems} == {"missing"}
    import_file(second, exported(first))
    assert (verify_project(second).ok, verify_project(second).checked) == (True, verify_project(first).checked)
    assert find_nodes(second, "albatross").total == 1


def test_a_part_and_a_reformatted_file_come_in(pair):
    first, second = pair
    document = json.loads(exported(first, around=f"n{node_named(first, 'Page 0').id}").read_text(encoding="utf-8"))
    load(second, json.dumps(document, indent=2, sort_keys=True).encode("utf-16"), "part.json")
    assert [each[1] for each in graph_of(second)[0]] == ["@al", "a@x.example", "Al Roe", "Page 0"]
    assert node_named(second, "Page 0").metadata["skills"] == ["new", "=x", "more"]
    import_file(second, exported(first))
    assert graph_of(second) == graph_of(first)


def mention(document):
    return next(each for each in document["facts"] if each["field"] == "@node")


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda d: d["evidence"][0].update(base64="AAAA"), "no longer has that hash"),
        (lambda d: d["evidence"][0].update(sha256="../types.yaml"), "sha256: String should match"),
        (lambda d: d["captures"].pop(0), "is cited, but is not in the file"),
        (lambda d: d["nodes"].pop(0), "n1 is named, but is not in the file"),
        (lambda d: d["observations"][0].update(observed_at="2999-01-01T00:00:00.000Z"), "time that has passed"),
        (lambda d: mention(d).update(value="Person"), "line 1"),
        (lambda d: mention(d)["value"][3].update(url="ftp://x.example/"), "not a web address"),
        (lambda d: d.update(types="- name: [}"), "the types of damaged.json"),
        (lambda d: d.update(version=2), "newer release"),
    ],
)
def test_a_damaged_export_is_refused_whole(pair, damage, says):
    first, second = pair
    document = json.loads(exported(first).read_text(encoding="utf-8"))
    damage(document)
    before = stored_rows(second)
    with pytest.raises(InputError) as raised:
        load(second, json.dumps(document), "damaged.json")
    assert says in str(raised.value)
    assert stored_rows(second) == before
