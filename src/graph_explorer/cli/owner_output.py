"""Printing owners, and the links that tie them to a company."""

from typing import TYPE_CHECKING
from urllib.parse import unquote

from graph_explorer.cli.node_output import describe_source
from graph_explorer.cli.terminal import brief, say, warn

if TYPE_CHECKING:
    from graph_explorer.operations.graph.reasoning import SourcedLink
    from graph_explorer.operations.ownership.views import Owner, Owners, OwnerSummary, RelatedParty

_MARKS = {
    "listed": ("ON A LIST", "bold red"),
    "candidate": ("possible list match, not reviewed", "bold yellow"),
    "no_match": ("screened, no match", "bold"),
    "not_screened": ("not screened", "bold"),
}


def print_owners(result: "Owners") -> None:
    say(result.message or f"Owners of {result.node.id} {brief(result.node.label)} on {result.date}")
    _print_own_hits(result)
    for owner in result.owners:
        say()
        _print_owner(owner)
    if result.related:
        say()
    _print_related(result)
    for screening in dict.fromkeys(each.screening for each in result.owners if each.list_status == "no_match"):
        say(f"\nFor the owners marked [screened, no match]: {screening}", "dim")
    warn(result.warnings)


def print_summary(result: "OwnerSummary") -> None:
    for company in result.companies:
        say(f"{company.node.id} {brief(company.node.label)}", "bold underline")
        _print_own_hits(company)
        for owner in company.owners:
            _print_owner(owner)
        _print_related(company)
        for note in filter(None, [company.message, *company.warnings]):
            say(f"  {note}", "dim")
        say()


def _print_own_hits(company: "Owners") -> None:
    mark, style = _MARKS[company.list_status]
    say(f"The company itself  [{mark}]", style if company.list_hits else "dim")
    _print_hits(company)


def _print_related(company: "Owners") -> None:
    for party in company.related:
        mark, style = _MARKS[party.list_status]
        say(f"{party.node.id} {brief(party.node.label, 60)} {party.role}  [{mark}]", style)
        _print_hits(party)
        say(f"      {party.link.id} {link_basis(party.link)}", "dim")


def _print_hits(screened: "Owner | Owners | RelatedParty") -> None:
    for hit in screened.list_hits:
        say(f"  {hit.id} {hit.status}: {hit.source} {hit.entry.id} {brief(hit.entry.name, 60)}")


def _print_owner(owner: "Owner") -> None:
    node, (mark, style) = owner.node, _MARKS[owner.list_status]
    place = "" if owner.ultimate else ", owned by others"
    say(f"{owner.share_text}  {node.id} {brief(node.label, 60)} ({node.type}{place})  [{mark}]", style)
    _print_hits(owner)
    for chain in owner.chains:
        if len(owner.chains) > 1:
            say(f"  {chain.share_text} through:")
        for step in chain.steps:
            share = "an unknown share" if step.share_min is None else step.share_text
            say(f"    {brief(step.owner_label, 40)} owns {share} of {brief(step.owned_label, 40)}")
            for link in step.links:
                say(f"      {link.id} {link_basis(link)}", "dim")


def link_basis(link: "SourcedLink") -> str:
    """Returns the relation with its role, share and dates, and where it is stated."""
    from graph_explorer.resolution.periods import Period
    from graph_explorer.resolution.shares import parse_share, stated_share

    share, source = stated_share(link.fields), link.sources[-1]
    period = Period(link.start, link.end)
    details = [link.fields.get("role"), parse_share(share) or share, any(period) and period]
    shown = ", ".join(brief(each if isinstance(each, list) else str(each), 60) for each in details if each)
    relation = f"{link.relation} ({shown})" if shown else link.relation
    if source.capture is None:
        return f"{relation}: {describe_source(source)}"
    url = source.capture.url
    where = f"{unquote(url.removeprefix('file:'))}, {source.locator}" if url.startswith("file:") else url
    return f"{relation}: {where}"
