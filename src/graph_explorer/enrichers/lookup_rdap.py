from collections.abc import AsyncIterator, Iterator
from typing import Any

from pydantic import Field

from graph_explorer import (
    Capture,
    Citation,
    Claim,
    Context,
    Link,
    Outcome,
    Params,
    Ref,
    Service,
    Subject,
    TaskError,
    Value,
    Visit,
    enricher,
    joined,
    message,
)
from graph_explorer.parsers import (
    normalise_domain,
    normalise_ip,
    rdap_contacts,
    rdap_fields,
    rdap_name_servers,
    rdap_registrar_link,
    rdap_truncations,
    registry_domain,
    site_of,
)

_RDAP = Service("rdap", "RDAP", "https://rdap.org", delay_s=1.1, headers={"Accept": "application/rdap+json"})


class RdapParams(Params):
    registrar: bool = Field(default=False, description="Also ask the registrar, which holds the contacts of a .com")


@enricher(
    "lookup_rdap",
    applies_to=["Domain", "IPAddress"],
    produces=["Organization", "Person", "Email", "Phone", "Domain"],
    params=RdapParams,
    exposure="third_party",
    settings=[_RDAP],
)
async def lookup_rdap(node: Subject, params: RdapParams, ctx: Context) -> AsyncIterator[Claim]:
    """Ask the registry who holds a domain or an IP address: dates, registrar, name servers and public contacts."""
    if ctx.types.is_a(node.type, "IPAddress"):
        kind, name, holder = "ip", normalise_ip(node.metadata["address"]), None
    else:
        kind, name = "domain", registry_domain(host := normalise_domain(node.metadata["name"]))
        holder = None if name == host else Ref("Domain", name)
    visit = await _RDAP.fetch(ctx, f"/{kind}/{name}")
    if visit.status == 404:
        _check_that_a_registry_answered(visit, name, ctx)
        ctx.nothing_there(message("lookup.not_registered", name=name))
        return
    reply, capture = _read(visit, ctx)
    claims: list[Claim] = [Link(None, "in_domain", holder, Citation(capture, "ldhName"))] if holder else []
    claims += [Value(field, value, Citation(capture, path), holder) for field, value, path in rdap_fields(reply)]
    for server, path in rdap_name_servers(reply):
        claims.append(Link(holder, "name_server", Ref("Domain", server.lower()), Citation(capture, path)))
    claims += _contacts(reply, capture, holder)
    if params.registrar and (url := rdap_registrar_link(reply)):
        try:
            claims += _contacts(*_read(await _RDAP.fetch(ctx, url), ctx), holder)
        except TaskError as error:
            ctx.cut_short(joined(message("lookup.registrar_unread"), str(error)))
    for claim in claims or [Value("rdap_url", visit.final_url, Citation(capture))]:
        yield claim


def _check_that_a_registry_answered(visit: Visit, name: str, ctx: Context) -> None:
    """A redirector's own 404 means that it knows no registry for the suffix, not that the name is free."""
    body = visit.capture("file", "response")
    says_so = body is not None and b"no rdap service" in ctx.read(body).lower()
    if says_so or site_of(visit.final_url) == site_of(_RDAP.url):
        raise TaskError(Outcome.FAILED, message("lookup.no_rdap_server", name=name))


def _read(visit: Visit, ctx: Context) -> tuple[dict[str, Any], Capture]:
    whole = _RDAP.read(ctx, visit).expect(dict)
    reply, capture = whole.value, whole.capture
    if "errorCode" in reply or not {"objectClassName", "ldhName", "handle"} & reply.keys():
        raise whole.unexpected()
    for note in rdap_truncations(reply):
        (ctx.warn if "authorization" in note else ctx.cut_short)(message("lookup.registry_note", note=note))
    return reply, capture


def _contacts(reply: dict[str, Any], capture: Capture, holder: Ref | None) -> Iterator[Claim]:
    for contact in rdap_contacts(reply):
        citation = Citation(capture, contact.path)
        parties = [Ref("Organization", contact.organisation)] if contact.organisation else []
        if contact.name not in ("", contact.organisation):
            key = f"iana-registrar:{contact.registrar_id}" if contact.registrar_id else None
            is_person = contact.is_person or (bool(parties) and "registrant" in contact.roles)
            parties.insert(0, Ref("Person" if is_person else "Organization", contact.name, key))
        ways = [*(Ref("Email", each) for each in contact.emails), *(Ref("Phone", each) for each in contact.phones)]
        for role in contact.roles:
            relation = role if role in ("registrant", "registrar", "reseller", "contact") else f"{role}_contact"
            yield from (Link(holder, relation, each, citation) for each in parties + ways)
        if parties and contact.address:
            yield Value("address", contact.address, citation, parties[0])
