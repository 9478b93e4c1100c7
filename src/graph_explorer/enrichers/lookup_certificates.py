from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

from pydantic import Field

from graph_explorer import Claim, Context, InputError, Link, Params, Ref, Service, Subject, Value, enricher, message
from graph_explorer.parsers import normalise_domain, normalise_email

_CRTSH = Service("crtsh", "crt.sh", "https://crt.sh", delay_s=12, timeout_s=120)
_MOST_ROWS = 10_000  # crt.sh has no paging: it stops here, and its JSON does not say so


class CertificateParams(Params):
    expired: bool = Field(default=True, description="Include certificates that have expired")
    limit: int = Field(default=10_000, ge=1, description="The most names to keep")


@enricher(
    "lookup_certificates",
    applies_to=["Domain"],
    produces=["Domain", "Email"],
    params=CertificateParams,
    exposure="third_party",
    settings=[_CRTSH],
)
async def lookup_certificates(node: Subject, params: CertificateParams, ctx: Context) -> AsyncIterator[Claim]:
    """Find a domain's subdomains in certificate transparency logs, through crt.sh."""
    domain = normalise_domain(node.metadata["name"])
    # Left to choose, crt.sh takes a hyphen as the sign of a full-text search, in which % is no wildcard.
    query = {"q": f"%.{domain}", "output": "json", "match": "ILIKE"}
    query |= {} if params.expired else {"exclude": "expired"}
    reply = (await _CRTSH.ask(ctx, "/", query)).expect(list)
    rows = reply.value
    if not all(isinstance(row, dict) and "name_value" in row for row in rows):
        raise reply.unexpected()
    if not rows:
        ctx.nothing_there(
            message("lookup.no_certificates" if params.expired else "lookup.none_in_force", domain=domain)
        )
        return
    if sum(row.get("result_count") or 1 for row in rows) >= _MOST_ROWS:
        ctx.cut_short(message("lookup.certificate_cap", limit=_MOST_ROWS))
    topic = "certificates" if params.expired else "certificates in force"  # the narrower list withdraws nothing
    ctx.looked_for(f"{topic}*")
    yield Value("certificates", _summary(rows)["certificates"], reply.citation, topic=topic)
    names = _rows_by_name(rows)
    names.pop(Ref("Domain", domain), None)
    if len(names) > params.limit:
        ctx.cut_short(message("lookup.name_limit", limit=params.limit, total=len(names)))
    for name, numbers in list(names.items())[: params.limit]:
        is_below = name.type == "Domain" and name.value.endswith(f".{domain}")
        fields = _summary([rows[number] for number in numbers])
        relation = "has_subdomain" if is_below else "shares_certificate"
        yield Link(None, relation, name, reply[numbers[0]].citation, fields, key="crt.sh", topic=topic)


def _rows_by_name(rows: list[dict[str, Any]]) -> dict[Ref, list[int]]:
    names = defaultdict(list)
    for number, row in enumerate(rows):
        for written in dict.fromkeys(f"{row['name_value'] or ''}\n{row.get('common_name') or ''}".splitlines()):
            name = written.strip().removeprefix("*.")
            try:
                found = Ref("Email", normalise_email(name)) if "@" in name else Ref("Domain", normalise_domain(name))
            except InputError:
                continue  # a common name can be any phrase
            names[found].append(number)
    return names


def _summary(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A certificate and its precertificate are logged apart, under one serial number."""
    return {
        "certificates": len({(row.get("issuer_name"), row.get("serial_number") or row.get("id")) for row in rows}),
        "valid_from": min(filter(None, (row.get("not_before") for row in rows)), default=None),
        "valid_until": max(filter(None, (row.get("not_after") for row in rows)), default=None),
    }
