import json

import networkx
import pytest

from graph_explorer.exchange.targets import read_targets
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.importing import import_file
from tests.support.exchanging import graph_of, labels, links_of, load, node_named, scratch_project, stored_rows
from tests.support.shared_data import SHARED_DATA, needs_shared_data

GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="l" for="all" attr.name="Label"/><key id="t" for="node" attr.name="type"/>
<key id="w" for="edge" attr.name="weight" attr.type="double"><default>1</default></key>
<graph edgedefault="directed">
<edge source="a" target="b"><data key="l">Knows well</data></edge>
<node id="a"><data key="l">Al Roe</data><data key="t">person</data></node>
<node id="b"><data key="l">Al Roe</data><data key="t">person</data></node>
<node id="c"><data key="l">al@x.example</data></node>
<edge source="a" target="c"/><edge source="a" target="c"/>
<edge source="b" target="nobody"/>
</graph></graphml>"""


def entities(*records):
    return "\n".join(json.dumps({"id": id, "schema": schema, "properties": props}) for id, schema, props in records)


@pytest.fixture
def workspace():
    with scratch_project() as opened:
        yield opened


@needs_shared_data
def test_real_files_come_in_whole_side_by_side_and_only_once(workspace):
    counts = {
        "csv/dotgov-current-federal.csv": (1321 + 146, 1321),
        "ftm/donations_orgs_only.ijson": (131, 228 + 71),
        "gexf/edge_data.gexf": (4, 5),
        "gexf/les_miserables.gexf": (77, 254),
        "gexf/liststring.gexf": (4, 5),
        "gexf/v1_3.gexf": (2, 1),
        "graphml/attributes.graphml": (6, 7),
        "graphml/miserables.graphml": (77, 254),
    }
    for name, expected in counts.items():
        result = import_file(workspace, SHARED_DATA / "imports" / name)
        assert (result.new_nodes, result.new_links, result.bad_rows) == (*expected, []), name
        assert import_file(workspace, SHARED_DATA / "imports" / name).repeats == result.id
    result = import_file(workspace, SHARED_DATA / "imports/graphml/mixed_multigraph.graphml")
    assert (result.node_count, result.link_count) == (6, 8)
    suzy = node_named(workspace, "Suzy").metadata
    assert [suzy[name] for name in ("pipe", "comma", "raw", "double", "mixed")] == [["a", "b", "c"]] * 5
    assert (suzy["single"], suzy["numbers"]) == (["a", "'b'", "c"], [1, 1.5, 2])
    assert suzy["booleans"] == [True, False, False]
    with pytest.raises(InputError, match="line 12: The key 'label' is used"):
        import_file(workspace, SHARED_DATA / "imports/graphml/miserables_broken.graphml")


def test_graphml_keeps_namesakes_and_parallel_edges_and_lists_a_loose_edge(workspace):
    result = load(workspace, GRAPHML, "a.graphml")
    assert (result.types, result.link_count) == ({"Person": 2, "Email": 1}, 3)
    assert [(each.line, "'nobody'" in each.problem) for each in result.bad_rows] == [(10, True)]
    assert [["Person", "Al Roe"], "knows_well", ["Person", "Al Roe"], {"weight": 1}] in graph_of(workspace)[1]
    again = load(workspace, GRAPHML.replace("<graph ", "\n<graph "), "b.graphml")
    assert (again.new_nodes, again.new_links) == (0, 0)


def test_two_graphs_that_number_their_nodes_alike_stay_apart(workspace, tmp_path):
    networkx.write_gexf(networkx.star_graph(3), tmp_path / "star.gexf")
    networkx.write_graphml(networkx.path_graph(4), tmp_path / "path.graphml")
    networkx.write_gexf(networkx.Graph([(3, 2), (1, 3), (0, 2)]), tmp_path / "other.gexf")
    assert [
        import_file(workspace, tmp_path / each).new_nodes for each in ("star.gexf", "path.graphml", "other.gexf")
    ] == [4] * 3


def test_followthemoney_edges_become_links_wherever_they_stand(workspace):
    text = entities(
        (
            "job-00001",
            "Directorship",
            {"director": ["person-01"], "organization": ["firm-0001"], "startDate": ["2020"]},
        ),
        ("person-01", "Person", {"name": ["Al Roe", "A. Roe"], "birthDate": ["1970"]}),
        ("person-02", "Person", {"name": ["Al Roe"]}),
        ("firm-0001", "Company", {"name": ["Acme"], "addressEntity": ["place-001"], "country": ["de"]}),
        ("firm-0001", "Company", {"name": ["Acme"], "country": ["fr"]}),
        ("place-001", "Address", {"full": ["4 Quay Road"]}),
    )
    result = load(workspace, text + '\n{"id": "x"}\n', "entities.json")
    assert (result.format, [each.line for each in result.bad_rows]) == ("ftm", [7])
    assert labels(workspace, "Person") == ["Al Roe", "Al Roe"]
    assert links_of(workspace) == {("Al Roe", "director_of", "Acme"), ("Acme", "has_address", "4 Quay Road")}
    assert node_named(workspace, "Acme").metadata["country"] == ["de", "fr"]
    assert workspace.store.graph.node(1).metadata == {
        "name": "Al Roe",
        "alias": "A. Roe",
        "aliases": ["A. Roe"],
        "birth_date": "1970",
        "schema": "Person",
    }


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.graphml", GRAPHML[:-30], "not well-formed XML"),
        (
            "a.graphml",
            '<!DOCTYPE graphml [<!ENTITY x "Roe">]>' + GRAPHML.replace("Roe", "&x;"),
            "declares XML entities",
        ),
        ("a.gexf", "<html><p>Sign in</p></html>", "starts with <html>"),
        (
            "a.ijson",
            entities(("person-01", "Person", {"name": ["Al"]})) + '\n{"id": "b", "sch',
            "line 2: This is not valid JSON",
        ),
        ("a.ijson", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"nodes": [], "links": []}', "neither a graph_explorer export"),
        ("a.json", '[{"name": "Al"}]', "neither a graph_explorer export"),
    ],
    ids=range(7),
)
def test_a_broken_graph_names_the_cause_and_changes_nothing(workspace, name, content, says):
    before = stored_rows(workspace)
    with pytest.raises(InputError) as raised:
        load(workspace, content, name)
    assert says in str(raised.value)
    assert stored_rows(workspace) == before


LEADS = "Leads\nName;Site;E-mail\nAna Ruiz;x.example/a?utm_source=b;a@x.example\nBo Li;;b@y.example\n"


@pytest.mark.parametrize(
    ("name", "content", "applies_to", "targets"),
    [
        ("a.csv", LEADS, ["Url", "Webpage"], ["https://x.example/a?utm_source=b"]),
        ("a.csv", LEADS, ["Url", "Email"], ["a@x.example", "b@y.example"]),
        ("a.csv", LEADS, ["text", "Person"], ["Ana Ruiz", "Bo Li"]),
        ("a.csv", "Domain,City\nx.example,Lima\n", ["Url"], ["x.example"]),
        ("a.csv", "id\nn1\nn22\n", ["Url"], ["n1", "n22"]),
        (
            "list",
            '# mine\nn12\n\nhttps://x.example/\n"exact phrase"\n',
            ["Url"],
            ["n12", "https://x.example/", '"exact phrase"'],
        ),
        ("a.txt", "phone scams\nport tenders\n", ["text"], ["phone scams", "port tenders"]),
        ("a.graphml", GRAPHML, ["Email"], ["al@x.example"]),
    ],
    ids=range(8),
)
def test_a_run_takes_the_values_that_its_enricher_applies_to(workspace, tmp_path, name, content, applies_to, targets):
    (tmp_path / name).write_text(content)
    assert read_targets(tmp_path / name, workspace.types, applies_to, None) == targets


def test_a_run_is_not_started_on_a_file_with_nothing_for_it(workspace, tmp_path):
    (tmp_path / "a.csv").write_text(LEADS)
    with pytest.raises(InputError, match="holds no IPAddress"):
        read_targets(tmp_path / "a.csv", workspace.types, ["IPAddress"], None)
