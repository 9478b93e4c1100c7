from collections.abc import AsyncIterator
from urllib.parse import quote

from graph_explorer import ApiKey, Claim, Context, JsonReply, Outcome, Subject, TaskError, enricher, message
from graph_explorer.enrichers._registers.accounts import ACCOUNT_HOLDERS, account_claims, handle_of
from graph_explorer.enrichers._registers.entries import (
    CitedFields,
    CreditedService,
    NameSearchParams,
    RegisterEntry,
    candidates,
    no_record,
    parts,
    reworded,
)
from graph_explorer.enrichers._registers.identification import USER_AGENT
from graph_explorer.enrichers._registers.subjects import family

_GITHUB = CreditedService(
    "github",
    "GitHub",
    "https://api.github.com",
    credit="GitHub, under its terms, which restrict the use of personal data",
    key=ApiKey(prefix="Bearer ", required=False),
    headers={"User-Agent": USER_AGENT, "Accept": "application/vnd.github+json"},
    check_path="/rate_limit",
)


@enricher(
    "lookup_github",
    applies_to=ACCOUNT_HOLDERS,
    produces=["Account"],
    params=NameSearchParams,
    exposure="third_party",
    settings=[_GITHUB],
)
async def lookup_github(node: Subject, params: NameSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a GitHub account's profile, or search GitHub for a person's or an organisation's name."""
    claims: list[Claim] = []
    if not (login := handle_of(node, ctx, _GITHUB, "github_account", "github", "github.com")):
        phrase, kind = node.label.replace('"', " "), "user" if family(node, ctx) == "Person" else "org"
        found = await _find(ctx, "/search/users", q=f'"{phrase}" in:name type:{kind}', per_page=str(params.hits))
        if found is None or (found["incomplete_results"].value and not found["items"]):
            raise TaskError(Outcome.FAILED, message("register.partial_search", service=_GITHUB.name))
        # A hit has only a login, so its profile is read for the name.
        users = [await _user(ctx, each["login"].expect(str).text) for each in found["items"].expect(list)]
        claims += candidates(ctx, _GITHUB, node, [_hit(each).candidate() for each in users if each], params.hits)
    elif (user := await _user(ctx, login)) is None:
        no_record(ctx, _GITHUB, login)
    else:
        claims += account_claims(node, ctx, _profile(user), f"github:{user['login'].expect(str).text}")
    for claim in claims:
        yield claim


async def _user(ctx: Context, login: str) -> JsonReply | None:
    return await _find(ctx, f"/users/{quote(login, safe='')}")


async def _find(ctx: Context, path: str, **query: str) -> JsonReply | None:
    visit = await _GITHUB.fetch(ctx, path, query)
    body = visit.capture("file", "response")
    # The limit can come as HTTP 403. Its words hold the caller's IP address, so the message does not quote them.
    if visit.status in (403, 429) and body is not None and b"rate limit" in ctx.read(body).lower():
        raise TaskError(Outcome.BLOCKED, message("register.rate_limit", service=_GITHUB.name))
    return _GITHUB.read_if_found(ctx, visit)


def _hit(user: JsonReply) -> RegisterEntry:
    fields = parts(user, github_account="login", github_bio="bio", github_company="company", github_location="location")
    return RegisterEntry(
        _GITHUB, None, user["id"].expect().text, user, fields | {"name": user["name"] or user["login"]}
    )


def _profile(user: JsonReply) -> RegisterEntry:
    account_id = reworded(user["id"], user["id"].expect().text)  # a login can be renamed and taken by someone else
    fields: CitedFields = {
        "account_id": account_id,
        **parts(user, name="name", url="html_url", description="bio", company="company", location="location"),
        **parts(user, email="email", website="blog", twitter_username="twitter_username", account_type="type"),
        **parts(user, created="created_at", followers="followers", following="following", repositories="public_repos"),
    }
    return RegisterEntry(_GITHUB, "Account", account_id.text, user, fields)
