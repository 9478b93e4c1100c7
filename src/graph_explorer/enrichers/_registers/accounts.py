"""What the look-ups of accounts share. Each takes an Account, or a person or organisation that may have one."""

from collections.abc import AsyncIterator, Iterator

from pydantic import Field

from graph_explorer import (
    Claim,
    Context,
    JsonReply,
    Link,
    Outcome,
    Ref,
    Service,
    Subject,
    TaskError,
    Value,
    message,
    parsers,
)
from graph_explorer.enrichers._registers.entries import NameSearchParams, RegisterEntry, reworded
from graph_explorer.enrichers._registers.subjects import family, field_text

ACCOUNT_HOLDERS = ["Account", "Person", "Organization"]


class PostsParams(NameSearchParams):
    posts: int = Field(default=20, ge=0, le=1000, description="How many of the latest posts to keep")


def handle_of(node: Subject, ctx: Context, source: Service, field: str, *platforms: str) -> str:
    """An Account's handle, or else the value of `field`. The same handle on another platform may be anyone's."""
    if family(node, ctx) != "Account":
        return field_text(node, field).lstrip("@")
    handle = field_text(node, "handle").lstrip("@")
    if not handle or field_text(node, "platform").lower() not in ("", *platforms):
        raise other_platform(node, source)
    return handle


def other_platform(node: Subject, source: Service) -> TaskError:
    return TaskError(Outcome.FAILED, message("register.other_platform", account=node.label, service=source.name))


def account_claims(node: Subject, ctx: Context, entry: RegisterEntry, account: str) -> Iterator[Claim]:
    """The profile goes on the Account, and never on its holder, whose own description may differ."""
    ref = None if family(node, ctx) == "Account" else Ref("Account", account)
    if ref is not None:
        yield Link(None, "has_account", ref, entry.record.citation)
    elif (known := field_text(node, "account_id")) and known != entry.id:
        ctx.warn(message("register.new_holder", account=node.label, old=known, new=entry.id))
    yield from entry.values(ref)
    yield from (Value("name", each.text, each.citation, ref) for each in entry.fields["name"])


def plain_text(html: JsonReply) -> JsonReply:
    lines = parsers.text_lines(parsers.parse_html(f"<body>{html.text}".encode())) if html.text else []
    return reworded(html, "\n".join(lines))


async def latest(posts: AsyncIterator[JsonReply], count: int) -> list[JsonReply]:
    """The first `count` posts. The user asked for no more, so stopping there does not make the reading partial."""
    kept = []
    async for post in posts:
        kept.append(post)
        if len(kept) == count:
            break
    return kept
