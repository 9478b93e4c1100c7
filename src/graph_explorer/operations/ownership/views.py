"""How a company's owners are shown."""

from typing import Literal

from pydantic import Field

from graph_explorer.operations.candidate_views import Candidate
from graph_explorer.operations.graph.reasoning import SourcedLink
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.views import Node, View
from graph_explorer.store.candidates import CandidateRow

ListStatus = Literal["listed", "candidate", "no_match", "not_screened"]


def list_status(hits: list[CandidateRow], *, is_screened: bool) -> ListStatus:
    if hits:
        return "listed" if any(each.status == "accepted" for each in hits) else "candidate"
    return "no_match" if is_screened else "not_screened"


class WithShare(View):
    share: float | None = Field(description="A percentage; null when it is not known, or known only as a range")
    share_min: float | None = Field(description="The least that it can be; null when nothing is known")
    share_max: float | None = Field(description="The most that it can be; null when a part of it is not known")
    share_text: Text = Field(description="Such as `60%`, `25–50%`, `at least 30%` or `unknown`")


class OwnershipStep(WithShare):
    owner: str
    owner_label: str
    owned: str
    owned_label: str
    links: list[SourcedLink] = Field(description="Every link that states this holding. It is counted once")


class OwnershipChain(WithShare):
    steps: list[OwnershipStep] = Field(description="From the owner down to the company")


class Owner(WithShare):
    node: Node
    direct: bool = Field(description="Whether it holds shares of the company itself")
    ultimate: bool = Field(description="Whether the project knows no owner of it")
    list_status: ListStatus = Field(description="`listed` is an accepted hit, and `candidate` one that awaits review")
    list_hits: list[Candidate]
    screening: Text = Field(description="For `no_match`, what the last screening said")
    chains: list[OwnershipChain] = Field(description="The largest ones. The share counts them all")
    chain_count: int


class RelatedParty(View):
    """Someone who controls the company or an owner of it without shares, or a listed officer or former owner."""

    node: Node
    role: Text = Field(description="Such as `controls Tern Ltd`")
    link: SourcedLink
    list_status: ListStatus
    list_hits: list[Candidate]


class Owners(ViewWithMessages):
    node: Node
    list_status: ListStatus = Field(description="Whether the company itself is on a watchlist")
    list_hits: list[Candidate]
    date: str = Field(description="The date for which the owners are given")
    owners: list[Owner] = Field(description="People and the companies in between, largest share first")
    related: list[RelatedParty] = Field(description="Controllers, and the officers and past owners that have a hit")
    complete: bool = Field(description="False when circles had too many chains to add; those shares are lower bounds")
    message: Text
    warnings: list[Text]


class OwnerSummary(View):
    companies: list[Owners] = Field(description="Without chains, and without the companies in between that have no hit")
