import random

import pytest

from graph_explorer.operations.graph import canvas, edits, merging
from graph_explorer.operations.provenance import sources
from graph_explorer.operations.running import runs
from graph_explorer.operations.teaching import pointing
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries import canvas as stored
from tests.support.site import page


@pytest.fixture
def workspace():
    with Workspace() as opened:
        yield opened


class Viewer:
    """Applies drawings as the explorer's page does."""

    def __init__(self, drawing):
        self.nodes, self.links = {}, {}
        self.apply(drawing)

    def apply(self, drawing):
        touched = {*drawing.gone, *(node.id for node in drawing.nodes)}
        self.nodes = {id: node for id, node in self.nodes.items() if id not in touched}
        self.nodes |= {node.id: node.label for node in drawing.nodes}
        self.links = {id: link for id, link in self.links.items() if not touched & {link.source, link.target}}
        self.links |= {link.id: link for link in drawing.links}
        self.revision = drawing.revision


@pytest.mark.parametrize("hub_degree", [1000, 3])
def test_following_the_changes_gives_the_graph_as_it_stands(workspace, monkeypatch, hub_degree):
    monkeypatch.setattr(stored, "HUB_DEGREE", hub_degree)
    chance, viewer, done = random.Random(8), Viewer(canvas.draw_opening(workspace)), []
    for number in range(80):
        ids = list(viewer.nodes)
        if len(ids) < 5:
            done.append(edits.add_nodes(workspace, [f"Person {number}"], type="Person").run)
        elif (action := chance.random()) < 0.6:
            done.append(edits.link_nodes(workspace, *chance.choices(ids, k=2)).run)
        elif action < 0.7:
            done.append(edits.delete(workspace, [chance.choice([*ids, *viewer.links])]).run)
        elif action < 0.8:
            done.append(merging.merge_nodes(workspace, chance.sample(ids, 2)).run)
        else:
            runs.undo_run(workspace, done.pop(-chance.randint(1, 3)))
        viewer.apply(canvas.draw_changes(workspace, viewer.revision, ids))
        graph = workspace.store.graph
        assert viewer.nodes == {f"n{node.id}": node.label for node in graph.select()}
        assert {id: (link.source, link.target) for id, link in viewer.links.items()} == {
            f"l{link.id}": (f"n{link.source}", f"n{link.target}") for link in graph.links()
        }


def test_a_large_graph_opens_on_a_neighbourhood_and_expands_in_batches(workspace, monkeypatch):
    for name, size in {"DRAWN_WHOLE": 10, "NEIGHBOURHOOD": 4, "AT_ONCE": 5}.items():
        monkeypatch.setattr(canvas, name, size)
    edits.add_nodes(workspace, [f"site{number}.example" for number in range(20)])
    for leaf in range(2, 13):
        edits.link_nodes(workspace, "n1", f"n{leaf}")
    opening = canvas.draw_opening(workspace)
    assert opening.left_out and [node.id for node in opening.nodes] == ["n1", "n2", "n3", "n12"]
    viewer = Viewer(opening)
    for held, more in ((9, True), (12, False)):
        viewer.apply(drawing := canvas.draw_nodes(workspace, ["n1"], list(viewer.nodes), neighbours=True))
        assert (len(viewer.nodes), len(viewer.links), drawing.left_out) == (held, held - 1, more)


def test_two_captures_are_compared_and_metadata_is_marked_in_the_source(project, workspace, site):
    head, prose = '<meta name="author" content="Ada Roe">', "<p>The board met, as it does every month.</p>"
    for chair in ("Bo Lund", "Cy Park"):
        project.run("fetch_webpage", [site.serve("/board", page(f"{prose}<p>Chair: {chair}</p>", head=head))])
    after, before = (visit.captures[1].sha256 for visit in sources.list_visits(workspace, "n1").visits)
    changed = [(line.change, line.text) for line in sources.compare_captures(workspace, before, after).lines][1:]
    assert changed == [("removed", "Chair: Bo Lund"), ("added", "Chair: Cy Park")]
    said = next(source for source in project.show("n1").sources if source.field == "author")
    cited = said.capture
    opened = sources.open_source(workspace, cited.sha256, cited.captured_at, "n1", said.task, said.locator, said.value)
    assert opened.page == "n1" and [each.text for each in opened.passages if each.marked] == ["Ada Roe"]


def test_a_top_level_page_lends_its_type_only_to_a_site_of_such_pages(project, workspace, site):
    def match_after(path):
        project.run("fetch_webpage", [site.serve(path, page("<p>The board met, as it does every month.</p>"))])
        return pointing.begin_pointing(workspace, "n1").match

    suggested = [match_after(path) for path in ("/ada", "/bo", "/news/1")]
    assert suggested == [site.url("/ada"), site.url("/*"), site.url("/ada")]
