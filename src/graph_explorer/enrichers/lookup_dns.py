import ipaddress
from collections.abc import AsyncIterator, Iterator

from graph_explorer import (
    Citation,
    Claim,
    Context,
    DnsAnswer,
    Link,
    Outcome,
    Params,
    Ref,
    Subject,
    TaskError,
    Value,
    enricher,
    joined,
    message,
)
from graph_explorer.parsers import normalise_domain

_DOMAIN_RECORDS = ("A", "AAAA", "CNAME", "MX", "NS", "TXT", "SOA", "CAA")
_HOST_RELATIONS = {"CNAME": "alias_of", "NS": "name_server", "PTR": "reverse_name"}


@enricher("lookup_dns", applies_to=["Domain", "IPAddress"], produces=["IPAddress", "Domain"], exposure="target")
async def lookup_dns(node: Subject, params: Params, ctx: Context) -> AsyncIterator[Claim]:
    """Look up a domain's addresses, mail servers, name servers and text records, or an IP address's name."""
    record_types: tuple[str, ...]
    if ctx.types.is_a(node.type, "IPAddress"):
        name, record_types = ipaddress.ip_address(node.metadata["address"]).reverse_pointer, ("PTR",)
    else:
        name, record_types = normalise_domain(node.metadata["name"]), _DOMAIN_RECORDS
    claims: list[Claim] = []
    errors: dict[str, TaskError] = {}
    missing = False
    for record_type in record_types:
        try:
            answer = await ctx.resolve(name, record_type)
        except TaskError as error:
            if error.outcome is Outcome.REFUSED or (error.outcome is Outcome.TIMEOUT and record_type == "A"):
                raise  # the other questions would meet the same
            errors[record_type] = error
            continue
        claims += _claims(record_type, answer)
        missing = not answer.name_exists
        if missing and record_type == "CNAME":  # asked for even so: a dangling alias answers "no such name" to A
            break
    for record_type, failure in errors.items():
        if not claims:
            raise failure
        ctx.cut_short(joined(message("lookup.records_unknown", type=record_type), str(failure)))
    if not claims:
        ctx.nothing_there(message("lookup.no_such_name" if missing else "lookup.no_records", name=name))
    for claim in claims:
        yield claim


def _claims(record_type: str, answer: DnsAnswer) -> Iterator[Claim]:
    for record in answer.records:
        citation = Citation(answer.capture, f"{record_type} {record}")
        if record_type in ("A", "AAAA"):
            yield Link(None, "resolves_to", Ref("IPAddress", record), citation)
        elif record_type in _HOST_RELATIONS:
            yield Link(None, _HOST_RELATIONS[record_type], Ref("Domain", record.removesuffix(".")), citation)
        elif record_type == "MX" and not record.endswith(" ."):  # "0 ." says that it takes no mail
            priority, host = record.removesuffix(".").split()
            yield Link(None, "mail_server", Ref("Domain", host), citation, {"priority": int(priority)})
        else:
            yield Value(f"dns_{record_type.lower()}", _as_text(record_type, record), citation, many=True)


def _as_text(record_type: str, record: str) -> str:
    """A long text record travels in pieces, which mean their concatenation."""
    if record_type != "TXT":
        return record
    import dns.rdata

    return b"".join(dns.rdata.from_text("IN", "TXT", record).strings).decode(errors="replace")  # type: ignore[attr-defined]
