"""Teaching a site by pointing at its saved pages. Elements are named by the numbers that `show_page` gives them."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.errors import InputError
from graph_explorer.model.recipe import address_matches
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.canvas import Canvas

if TYPE_CHECKING:
    from lxml.html import HtmlElement

SIMILAR_PAGES = 200
_COMPARED_PAGES = 5
Element = Annotated[int, Field(ge=0, lt=10**9)]


class SitePage(View):
    id: str
    label: str
    url: str
    login: str | None = Field(description="The profile that was logged in when it was captured")


class Lesson(View):
    url: str
    login: str | None = Field(description="The profile that was logged in when this page was captured")
    dom: str
    network: str | None
    match: str = Field(description="A pattern that this page's address and its neighbours' fit")
    others: list[SitePage] = Field(description="Other saved pages of the site, the most alike first")
    others_total: int = Field(description="How many other pages of the site are saved, counted up to 20,000")


class Pointed(View):
    rule: dict[str, Any] = Field(description="As in types.yaml")
    column: dict[str, Any] | None = Field(description="Within a row of the list, what was pointed at")
    name: str = Field(description="A guess at the field's name, or nothing")
    elements: list[int] = Field(description="What the rule selects")
    label: str | None = Field(None, description="The value's label, if the rule takes only the text after it")


class Part(View):
    regex: str


@operation(Effect.READ)
def begin_pointing(workspace: Workspace, /, id: NodeId) -> Lesson:
    """The capture that selectors are tried on for this node, and the other saved pages of its site."""
    node = node_row(workspace, id)
    visit = _latest_visit(workspace, node.id)
    if visit is None or (dom := visit.capture("dom")) is None:
        raise InputError(message("pointing.no_page", id=id))
    address, network = urlsplit(node.key), visit.capture("network")
    site = f"{address.scheme}://{address.netloc}"
    folder = site + address.path.rstrip("/").rpartition("/")[0]
    match = f"{site}{address.path}?*" if address.query else f"{folder}/*"
    canvas = Canvas(workspace.store.db)
    found = [each for start in (match[:-1], f"{site}/") for each in canvas.captured_under(start, SIMILAR_PAGES)]
    others = [each for each in workspace.store.graph.visible(found) if each.id != node.id][:SIMILAR_PAGES]
    if match == f"{site}/*" and not (others and all(_is_at_top(each.key) for each in others)):
        match = node.key  # or /about would give its type to every page of the site
    return Lesson(
        url=node.key,
        login=_login_of(visit),
        dom=dom.sha256,
        network=network.sha256 if network else None,
        match=match,
        others=[
            SitePage(
                id=f"n{each.id}", label=each.label, url=each.key, login=_login_of(_latest_visit(workspace, each.id))
            )
            for each in others
        ],
        others_total=len(set(canvas.captured_under(f"{site}/", -1)) - {node.id}),
    )


@operation(Effect.READ)
def point_at(
    workspace: Workspace,
    /,
    id: NodeId,
    dom: Annotated[str, Field(description="The capture that is on show")],
    elements: Annotated[list[Element], Field(min_length=1, max_length=2, description="Two make a list")],
    within: Annotated[str | None, Field(description="The selector of a list's rows, to add a column")] = None,
    next_page: Annotated[bool, Field(description="The element is the link to the next page")] = False,
    text_after: Annotated[
        Element | None,
        Field(description="The child that the clicked text follows in the first element, or that element itself"),
    ] = None,
) -> Pointed:
    """A selector for one element, for the list that two belong to, or for a part of a list's rows."""
    from graph_explorer.extract.documents import element_text, parse_html
    from graph_explorer.recipes.pointing import fields, next_link, rows, single, values

    lesson, read = begin_pointing(workspace, id), workspace.store.evidence.read
    if lesson.dom != dom:
        raise InputError(message("pointing.captured_again"))
    root = parse_html(read(dom), lesson.url)
    everything = list(root.iter())
    if max(*elements, text_after or 0) >= len(everything):
        raise InputError(message("pointing.no_such_element", count=len(everything)))
    one, *other = (fields.intended_element(everything[number]) for number in elements)
    clicked = None if text_after is None else everything[text_after]
    column, value = None, None
    if other:
        row, second_row = rows.rows_of(one, other[0])
        within = rows.list_selector(row, second_row, _similar_roots(workspace, lesson))
    if next_page:
        selector = next_link.next_link_selector(one, root)
        rule, selected = fields.selector_rule(selector), single.select(root, selector)
    elif within is None:
        value = values.value_at(one, root, _similar_roots(workspace, lesson), clicked)
        rule, selected = value.rule, [value.element]
    else:
        selected = single.select(root, within)
        row = fields.enclosing_row(one, selected)
        peers = [each for each in dict.fromkeys([row, *selected[:30]]) if not isinstance(each, str | float | bool)]
        rule = fields.selector_rule(within) | {"many": True}
        if not (other and one.tag != "img" and element_text(one) == element_text(row)):
            value = values.value_at(fields.intended_in_row(one), row, peers, clicked)
            column = value.rule
    wanted = set(selected)
    numbers = [number for number, each in enumerate(everything) if each in wanted]
    name, label = (value.name, value.label) if value else (fields.guess_name(one), None)
    return Pointed(rule=rule, column=column, name=name, elements=numbers, label=label)


@operation(Effect.READ)
def find_part(
    workspace: Workspace,
    /,
    part: Annotated[str, Field(min_length=1, max_length=500)],
    texts: Annotated[list[str], Field(max_length=100, description="What a field gives, in several rows or pages")],
) -> Part:
    """A regex that cuts `part` out of the first text that holds it, and the like part out of the others."""
    from graph_explorer.recipes.pointing.parts import part_regex

    if regex := next(filter(None, (part_regex(text, part, texts) for text in texts)), None):
        return Part(regex=regex)
    raise InputError(message("pointing.not_a_part", part=part))


def _login_of(visit: Visit | None) -> str | None:
    return visit.profile if visit and visit.logged_in else None


def _is_at_top(url: str) -> bool:
    return "/" not in urlsplit(url).path.strip("/")


def _latest_visit(workspace: Workspace, node: int) -> Visit | None:
    store = workspace.store
    return next((reading[0] for reading in store.sources.readings(store.graph.group(node), 1)), None)


def _similar_roots(workspace: Workspace, lesson: Lesson) -> list["HtmlElement"]:
    from graph_explorer.extract.documents import parse_html

    alike = (page for page in lesson.others if address_matches(lesson.match, page.url))
    visits = (_latest_visit(workspace, node_row(workspace, page.id).id) for page in alike)
    doms = islice((dom for visit in visits if visit and (dom := visit.capture("dom"))), _COMPARED_PAGES)
    return [parse_html(workspace.store.evidence.read(dom.sha256), dom.url) for dom in doms]
