from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, JsonReply, Outcome, Subject, TaskError, enricher, message
from graph_explorer.enrichers._registers.accounts import ACCOUNT_HOLDERS, PostsParams, account_claims, handle_of, latest
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    RegisterEntry,
    candidates,
    no_record,
    parts,
    reworded,
)

_BLUESKY = CreditedService(
    "bluesky",
    "Bluesky",
    "https://public.api.bsky.app/xrpc",
    credit="Bluesky. Posts belong to their authors",
    delay_s=0.2,
    errors=["error"],
)


@enricher(
    "lookup_bluesky",
    applies_to=ACCOUNT_HOLDERS,
    produces=["Account"],
    params=PostsParams,
    exposure="third_party",
    settings=[_BLUESKY],
)
async def lookup_bluesky(node: Subject, params: PostsParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a Bluesky account's profile and latest posts, or search Bluesky for a name."""
    claims: list[Claim] = []
    if not (actor := handle_of(node, ctx, _BLUESKY, "bluesky_account", "bluesky", "bsky", "bsky.app")):
        found = await _BLUESKY.ask(ctx, "/app.bsky.actor.searchActors", {"q": node.label, "limit": params.hits})
        hits = [_hit(each).candidate() for each in found["actors"].expect(list) if not _is_private(each)]
        claims += candidates(ctx, _BLUESKY, node, hits, params.hits)
    elif (profile := await _profile(ctx, actor if "." in actor or ":" in actor else f"{actor}.bsky.social")) is None:
        no_record(ctx, _BLUESKY, actor)
    elif _is_private(profile):
        raise TaskError(Outcome.REFUSED, message("register.signed_in_only", account=actor, service=_BLUESKY.name))
    else:
        did, handle = profile["did"].expect(str), profile["handle"].expect(str)
        fields: CitedFields = {
            "account_id": did,  # a handle can change
            "url": reworded(did, f"https://bsky.app/profile/{did.text}"),
            "posts": await _posts(ctx, did.text, params.posts),
            **parts(profile, name="displayName", description="description", created="createdAt"),
            **parts(profile, followers="followersCount", following="followsCount", post_count="postsCount"),
        }
        entry = RegisterEntry(_BLUESKY, "Account", did.text, profile, fields)
        claims += account_claims(node, ctx, entry, f"bluesky:{handle.text}")
    for claim in claims:
        yield claim


async def _profile(ctx: Context, actor: str) -> JsonReply | None:
    visit = await _BLUESKY.fetch(ctx, "/app.bsky.actor.getProfile", {"actor": actor})
    body = visit.capture("file", "response")
    is_unknown = visit.status == 400 and body is not None and b"Profile not found" in ctx.read(body)
    return None if is_unknown else _BLUESKY.read(ctx, visit)


def _is_private(profile: JsonReply) -> bool:
    return any(each["val"].text == "!no-unauthenticated" for each in profile["labels"])


def _hit(actor: JsonReply) -> RegisterEntry:
    fields = parts(actor, bluesky_account="did", bluesky_handle="handle", bluesky_bio="description")
    fields["name"] = actor["displayName"] or actor["handle"]
    return RegisterEntry(_BLUESKY, None, actor["did"].expect(str).text, actor, fields)


async def _posts(ctx: Context, did: str, count: int) -> list[JsonReply]:
    def next_page(reply: JsonReply, _count: int) -> dict[str, str] | None:
        return {"cursor": reply["cursor"].text} if reply["cursor"] else None

    if not count:
        return []
    first = await _BLUESKY.ask(ctx, "/app.bsky.feed.getAuthorFeed", {"actor": did, "limit": min(count, 100)})
    items = await latest(_BLUESKY.records(ctx, first, "feed", next_page=next_page, limit=count + 100), count)
    # The feed holds reposts of other people's posts too.
    return [_post(each["post"], did) for each in items if each["post.author.did"].text == did]


def _post(post: JsonReply, did: str) -> JsonReply:
    url = f"https://bsky.app/profile/{did}/post/{post['uri'].text.rpartition('/')[2]}"
    # The author's own program sets `createdAt`, and the service sets `indexedAt`.
    dates = {"date": post["record.createdAt"].text, "indexed": post["indexedAt"].text}
    return reworded(post, {"text": post["record.text"].text, **dates, "url": url})
