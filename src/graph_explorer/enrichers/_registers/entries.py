"""One entry of a register, which becomes a candidate after a search, or facts after a look-up by number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from graph_explorer import Claim, Context, JsonReply, Link, Params, PossibleMatch, Ref, Service, Subject, Value, message

CitedFields = dict[str, JsonReply | list[JsonReply]]


class NameSearchParams(Params):
    hits: int = Field(default=10, ge=1, le=25, description="The most hits of a search by name to put up for review")


class RecordListParams(NameSearchParams):
    limit: int = Field(default=1000, ge=1, description="The most records to keep of each list")


@dataclass(frozen=True)
class CreditedService(Service):
    credit: str = ""  # the attribution that the source's licence asks for


@dataclass(frozen=True)
class RegisterEntry:
    """`fields` has a `name`. Each of its values is a part of the reply, so each fact cites its own path."""

    source: CreditedService
    type: str | None
    id: str
    record: JsonReply
    fields: CitedFields

    @property
    def name(self) -> str:
        return next((each.text for each in self.fields["name"] if each.text), self.id)

    @property
    def ref(self) -> Ref:
        return Ref(self.type or "Organization", self.name, key=f"{self.source.id}:{self.id}")

    def candidate(self, *, listed: bool = False) -> PossibleMatch:
        fields: dict[str, Any] = {"name": self.name}
        for each in self.values(None):
            fields[each.field] = [*fields.get(each.field, []), each.value] if each.many else each.value
        return PossibleMatch(self.source.id, self.id, fields, self.record.citation, self.type, self.ref.key, listed)

    def facts_of(self, node: Subject) -> Iterator[Value]:
        """The node keeps the name that the user knows it by, and the register's name becomes an alias."""
        yield from self.values(None)
        if self.name.casefold() != node.label.casefold():
            yield from (Value("aliases", [self.name], name.citation) for name in self.fields["name"])

    def linked(self, relation: str, *, to_target: bool, cited: JsonReply | None = None, **link: str) -> Iterator[Claim]:
        """The entry as a node of its own, with a link to or from the task's target."""
        ends = (self.ref, None) if to_target else (None, self.ref)
        fields = {name: value for name, value in link.items() if value}
        # The key leaves out the end and the share, so that a resignation changes the link instead of adding one.
        key = " ".join((self.source.id, link.get("role", ""), link.get("start", "")))
        yield Link(ends[0], relation, ends[1], (cited or self.record).citation, fields, key)
        yield from self.values(self.ref)

    def values(self, node: Ref | None) -> Iterator[Value]:
        for field, stated in self.fields.items():
            many = isinstance(stated, list) or isinstance(stated.value, list)
            for part in filter(None, stated if field != "name" else ()):
                yield Value(field, part.value, part.citation, node, many=many)
        yield Value("credits", self.source.credit, self.record.citation, node, many=True)


def candidates(
    ctx: Context, source: Service, node: Subject, hits: Sequence[PossibleMatch], most: int
) -> Sequence[PossibleMatch]:
    """The hits to yield. The task's message says how the search went."""
    if not hits:
        ctx.nothing_there(message("register.no_hits", service=source.name, name=node.label))
    elif len(hits) >= most:
        ctx.say(message("register.first_hits", service=source.name, count=most))
    return hits[:most]


def no_record(ctx: Context, source: Service, number: str) -> None:
    ctx.nothing_there(message("register.no_record", service=source.name, number=number))


def parts(record: JsonReply, **paths: str) -> CitedFields:
    return {field: record[path] for field, path in paths.items()}


def reworded(part: JsonReply, value: Any) -> JsonReply:
    """Another value with the citation of `part`."""
    return replace(part, value=value)


def one_line(record: JsonReply, paths: Iterable[str]) -> JsonReply:
    """An address from its parts."""
    return reworded(record, ", ".join(each.text for path in paths for each in record[path] if each.text))
