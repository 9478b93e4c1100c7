"""Adds a service's key to a request, and keeps it out of everything that is stored or said about the answer."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from graph_explorer.home.settings import Settings
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import HttpRequest
from graph_explorer.runs.fetching.masking import MASK, Mask


async def fetch_with_key(
    fetch: Callable[[HttpRequest], Awaitable[RawVisit]], request: HttpRequest, settings: Settings
) -> RawVisit:
    """A request with a key follows no redirect, since the new address could itself hold the key."""
    if request.api_key is None:
        return await fetch(request)
    setting = request.api_key.setting
    key = settings.api_keys.get(setting, "")
    if not re.fullmatch(r"[!-~]+", key):
        problem = "holds a space or a character that no key has" if key else "is not set"
        raise TaskError(Outcome.FAILED, f"GX_{setting.upper()}, or {setting} in config.toml, {problem}.")
    mask = Mask([key], request.url)
    try:
        headers = request.headers | {request.api_key.header: key}
        visit = mask.visit(await fetch(replace(request, headers=headers, follow_redirects=False)))
    except TaskError as error:
        error.args = (mask.text(str(error)),)
        raise error from None

    def without_key(body: bytes) -> bytes:  # an error reply can quote the key that it refuses
        return body.replace(key.encode(), MASK.encode())

    return replace(
        visit,
        parts=tuple(replace(each, data=without_key(each.data)) for each in visit.parts),
        exchanges=tuple(replace(each, body=each.body and without_key(each.body)) for each in visit.exchanges),
    )
