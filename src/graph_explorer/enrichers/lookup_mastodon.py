from collections.abc import AsyncIterator
from urllib.parse import quote, urlsplit

from graph_explorer import Claim, Context, InputError, JsonReply, Subject, enricher, parsers
from graph_explorer.enrichers._registers.accounts import (
    ACCOUNT_HOLDERS,
    PostsParams,
    account_claims,
    latest,
    other_platform,
    plain_text,
)
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    RegisterEntry,
    candidates,
    no_record,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.subjects import family, field_text

_MASTODON = CreditedService(
    "mastodon", "Mastodon", "https://mastodon.social", credit="Mastodon, under the terms of the account's server"
)
_PAGE_SIZE = 40


@enricher(
    "lookup_mastodon",
    applies_to=ACCOUNT_HOLDERS,
    produces=["Account"],
    params=PostsParams,
    exposure="target",  # people run their own servers
    settings=[_MASTODON],
)
async def lookup_mastodon(node: Subject, params: PostsParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a Mastodon account's profile and latest posts at its own server, or search Mastodon for a name."""
    base = _MASTODON.base(ctx)
    claims: list[Claim] = []
    if family(node, ctx) != "Account" and not field_text(node, "mastodon_account"):
        found = await _MASTODON.ask(ctx, "/api/v2/search", {"q": node.label, "type": "accounts", "limit": params.hits})
        hits = [_hit(each).candidate() for each in found["accounts"].expect(list)]
        claims += candidates(ctx, _MASTODON, node, hits, params.hits)
    else:
        user, host = _address_of(node, ctx)
        # Only the home server has all of an account. A server that the user chose is asked about every account.
        api = f"https://{host}/api/v1" if base == _MASTODON.url else f"{base}/api/v1"
        acct = user if urlsplit(api).hostname == host else f"{user}@{host}"
        if (account := await _MASTODON.find(ctx, f"{api}/accounts/lookup", {"acct": acct})) is None:
            no_record(ctx, _MASTODON, f"{user}@{host}")
        else:
            entry = _profile(account, await _posts(ctx, api, account["id"].expect(str).text, params.posts))
            claims += account_claims(node, ctx, entry, f"{host}:{user}")
    for claim in claims:
        yield claim


def _address_of(node: Subject, ctx: Context) -> tuple[str, str]:
    """The user and the server, from `server:user` or `user@server`."""
    is_account = family(node, ctx) == "Account"
    user, _, host = field_text(node, "handle" if is_account else "mastodon_account").lstrip("@").partition("@")
    try:
        host = parsers.normalise_host(host or (field_text(node, "platform") if is_account else ""))
    except InputError:
        host = ""
    if not user or "." not in host:
        raise other_platform(node, _MASTODON)
    return user, host


def _hit(account: JsonReply) -> RegisterEntry:
    acct = account["acct"].expect(str)  # that of a local account has no server
    address = acct.text if "@" in acct.text else f"{acct.text}@{urlsplit(account['url'].text).hostname}"
    fields: CitedFields = {
        "name": account["display_name"] or account["username"],
        "mastodon_account": reworded(acct, address),
        "mastodon_bio": plain_text(account["note"]),
    }
    return RegisterEntry(_MASTODON, None, address, account, fields)


def _profile(account: JsonReply, posts: list[JsonReply]) -> RegisterEntry:
    def profile_field(row: JsonReply) -> JsonReply:
        text = plain_text(row["value"]).text
        return reworded(row, {"name": row["name"].text, "value": text, "verified": bool(row["verified_at"])})

    identity = account["uri"] or account["id"]  # an id holds only on the server that was asked
    fields: CitedFields = {
        "account_id": identity,
        "description": plain_text(account["note"]),
        "profile_fields": list(map(profile_field, account["fields"])),
        "posts": posts,
        **parts(account, name="display_name", url="url", created="created_at", bot="bot", moved_to="moved.url"),
        **parts(account, followers="followers_count", following="following_count", post_count="statuses_count"),
    }
    return RegisterEntry(_MASTODON, "Account", identity.text, account, fields)


async def _posts(ctx: Context, api: str, account_id: str, count: int) -> list[JsonReply]:
    if not count:
        return []
    query = {"limit": min(count, _PAGE_SIZE), "exclude_reblogs": "true"}
    first = await _MASTODON.ask(ctx, f"{api}/accounts/{quote(account_id, safe='')}/statuses", query)
    pages = _MASTODON.records(ctx, first, "", next_page=lambda reply, _: reply.next_link, limit=count + _PAGE_SIZE)
    return [
        reworded(
            each, {"text": plain_text(each["content"]).text, "date": each["created_at"].text, "url": each["url"].text}
        )
        for each in await latest(pages, count)
        if not each["reblog"]  # a boost is someone else's post
    ]
