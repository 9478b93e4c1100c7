"""Choosing the site and the way in which a node is looked up, and making the request."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.lookup import Lookup
from graph_explorer.model.recipe import Recipe
from graph_explorer.model.requests import PageRequest, Step, SubmitForm, WaitFor
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import NodeType, Types
from graph_explorer.recipes.reading.plan import plan_request


@dataclass(frozen=True)
class SiteQuery:
    site: NodeType
    lookup: Lookup
    values: dict[str, str]  # the node's fields that are sent

    @property
    def url(self) -> str:
        return self.lookup.url.filled(lambda name: quote(self.values[name], safe=""))

    def request(self, base: PageRequest, *then: Step) -> PageRequest:
        """The search, followed by the steps of `then`."""
        lookup, recipe = self.lookup, self.site.recipe
        controls = tuple((selector, value.filled(self.values.__getitem__)) for selector, value in lookup.form)
        form = [SubmitForm(controls=controls, button=lookup.submit)] if controls else []
        wait = [WaitFor(selector=lookup.wait_for)] if lookup.wait_for else []
        signs = Recipe(fields=tuple(filter(None, (lookup.results, lookup.none))))
        planned = plan_request(replace(base, url=self.url), recipe)
        responses = tuple(dict.fromkeys((*planned.responses, *plan_request(base, signs).responses)))
        return replace(planned, steps=(*lookup.steps, *form, *wait, *then), responses=responses, may_be_missing=True)

    def later_page(self, linked: PageRequest) -> PageRequest:
        """A further page of results, for which the form is not filled in again."""
        wait = (WaitFor(selector=self.lookup.wait_for),) if self.lookup.wait_for else ()
        return replace(self.request(linked), url=linked.url, steps=wait)


def lookup_sites(types: Types, name: str | None = None) -> list[NodeType]:
    """The types that have a `lookup`, or the one of them that is named."""
    sites = {each.name: each for each in types if each.recipe.lookups}
    if not sites:
        raise InputError(message("site.none_declared"))
    if name and name not in sites:
        raise InputError(joined(message("site.unknown", name=name, sites=list(sites)), suggestion(name, sites)))
    return [sites[name]] if name else list(sites.values())


def site_query(node: Subject, types: Types, site_name: str | None) -> SiteQuery:
    """The first of the site's look-ups for which the node has every field."""
    ways = {
        site.name: fitting
        for site in lookup_sites(types, site_name)
        if (fitting := [each for each in site.recipe.lookups if types.is_a(node.type, *each.node_types)])
    }
    if not ways:
        raise InputError(message("site.not_for_type", type=node.type))
    if len(ways) > 1:
        raise InputError(message("site.choose", sites=list(ways)))
    [(name, lookups)] = ways.items()
    values = _texts({"label": node.label, types[node.type].value_field: node.label} | node.metadata)
    for lookup in lookups:
        if not (missing := [field for field in lookup.fields if field not in values]):
            return SiteQuery(types[name], lookup, {field: values[field] for field in lookup.fields})
    problem = message("site.missing_field", label=node.label, node=node.id, fields=missing)
    raise InputError(joined(problem, suggestion(missing[0], values)))


def _texts(fields: Mapping[str, Any]) -> dict[str, str]:
    """A list gives its first item. Dots alone are no value: in an address they would name another folder."""
    texts = {}
    for name, value in fields.items():
        first = value[0] if isinstance(value, list) and value else value
        first = int(first) if isinstance(first, float) and first.is_integer() else first
        if isinstance(first, str | int | float) and (text := " ".join(str(first).split())).strip("."):
            texts[name] = text
    return texts
