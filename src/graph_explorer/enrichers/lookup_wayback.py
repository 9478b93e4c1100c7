import re
from collections.abc import AsyncIterator, Iterator
from datetime import date
from typing import Self
from urllib.parse import quote, urldefrag, urlencode

from pydantic import Field, model_validator

from graph_explorer import (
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
    enricher,
    joined,
    message,
)
from graph_explorer.parsers import normalise_domain, normalise_url

_WAYBACK = Service("wayback", "The Wayback Machine", "https://web.archive.org", delay_s=2.5)
_PAGE_SIZE = 1000
_DATE = r"^\d{4}(-?\d\d){0,2}$"

Snapshot = tuple[dict[str, str], Citation]


class WaybackParams(Params):
    limit: int = Field(default=1000, ge=1, le=100_000, description="The most snapshots, oldest first")
    since: str | None = Field(default=None, pattern=_DATE, coerce_numbers_to_str=True, description="2019 or 2019-06-30")
    until: str | None = Field(default=None, pattern=_DATE, coerce_numbers_to_str=True, description="The last date")
    changes_only: bool = Field(default=False, description="Skip a snapshot whose content equals the one before")

    @model_validator(mode="after")
    def _is_a_period(self) -> Self:
        """The archive would answer an impossible one with no snapshots."""
        since, until = ((each or "").replace("-", "") for each in (self.since, self.until))
        for digits in filter(None, (since, until)):
            date(int(digits[:4]), int(digits[4:6] or 1), int(digits[6:] or 1))
        if until and since[: len(until)] > until:
            raise ValueError(message("lookup.empty_period"))
        return self


@enricher(
    "lookup_wayback",
    applies_to=["Url", "Domain"],
    produces=["Url"],
    params=WaybackParams,
    exposure="third_party",
    settings=[_WAYBACK],
)
async def lookup_wayback(node: Subject, params: WaybackParams, ctx: Context) -> AsyncIterator[Claim]:
    """List the Wayback Machine's existing snapshots of an address, each as a node. Nothing new is archived."""
    is_url = ctx.types.is_a(node.type, "Url")
    address = urldefrag(normalise_url(node.url)).url if is_url else normalise_domain(node.metadata["name"])
    choices = {"from": params.since, "to": params.until, "collapse": "digest" if params.changes_only else None}
    query = {name: value.replace("-", "") for name, value in choices.items() if value}
    topic = urlencode(query)  # a narrower look-up withdraws nothing that a wider one found
    query |= {"url": address, "output": "json", "showResumeKey": "true", "limit": str(min(params.limit, _PAGE_SIZE))}
    snapshots = await _all_pages(f"/cdx/search/cdx?{urlencode(query)}", params.limit, ctx)
    if not snapshots:
        ctx.nothing_there(message("lookup.no_snapshot_in_period" if topic else "lookup.no_snapshot", url=address))
    for snapshot in snapshots:
        for claim in _claims(snapshot, _WAYBACK.base(ctx), f"snapshots {topic}"):
            yield claim


async def _all_pages(url: str, limit: int, ctx: Context) -> list[Snapshot]:
    snapshots, key = await _page(url, ctx)
    used = set()
    try:
        while key and len(snapshots) < limit:
            if key in used:
                raise TaskError(Outcome.FAILED, message("service.repeated_page", service=_WAYBACK.name))
            used.add(key)
            more, key = await _page(f"{url}&resumeKey={quote(key, safe='%+')}", ctx)  # the key comes encoded
            snapshots += more
    except TaskError as error:
        if not snapshots:
            raise
        ctx.cut_short(joined(message("service.list_stops", count=len(snapshots)), str(error)))
        return snapshots
    if key or len(snapshots) > limit:
        ctx.cut_short(message("lookup.snapshot_limit", limit=limit))
    return snapshots[:limit]


async def _page(url: str, ctx: Context) -> tuple[list[Snapshot], str | None]:
    """A header row, a row for each snapshot and, if there are more, an empty row and the key that resumes the list."""
    visit = await _WAYBACK.fetch(ctx, url)
    if visit.status == 403:
        raise TaskError(Outcome.REFUSED, message("lookup.withheld"))
    reply = _WAYBACK.read(ctx, visit).expect(list)
    rows, key = reply.value, None
    if rows[-2:-1] == [[]] and rows[-1]:
        rows, key = rows[:-2], str(rows[-1][0])
    if not all(isinstance(row, list) for row in rows) or (rows and not {"timestamp", "original"} <= set(rows[0])):
        raise reply.unexpected()
    numbered = [(number, row) for number, row in enumerate(rows) if number and len(row) == len(rows[0])]
    return [(dict(zip(rows[0], row, strict=True)), reply[number].citation) for number, row in numbered], key


def _claims(snapshot: Snapshot, base: str, topic: str) -> Iterator[Claim]:
    row, citation = snapshot
    node = Ref("Url", f"{base}/web/{row['timestamp']}/{row['original']}")
    archived_at = re.sub(r"^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3T\4:\5:\6Z", row["timestamp"])
    yield Link(None, "archived_as", node, citation, {"archived_at": archived_at}, topic=topic)
    fields = {"archived_at": archived_at, "archived_status": row.get("statuscode"), "digest": row.get("digest")}
    yield from (
        Value(name, value, citation, node, topic=topic) for name, value in fields.items() if value not in (None, "-")
    )
