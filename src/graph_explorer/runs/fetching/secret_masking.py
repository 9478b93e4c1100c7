"""The middlewares that keep API keys and a profile's secrets out of everything that is stored or shown."""

import asyncio
import re
from dataclasses import replace

from graph_explorer.browser.page.errors import MissingProofError
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import HttpRequest
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.masking import MASK, Mask, secrets_of
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send


class ApiKeyMasking(Middleware):
    """Adds a service's key to a request, and masks it in the answer. No redirect is followed, as it could hold it."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        request = attempt.request
        if not isinstance(request, HttpRequest) or request.api_key is None:
            return await send(attempt)
        setting = request.api_key.setting
        key = self.resources.home.settings.api_keys.get(setting, "")
        if not re.fullmatch(r"[!-~]+", key):
            code = "fetch.malformed_key" if key else "fetch.missing_key"
            raise TaskError(Outcome.FAILED, message(code, variable=f"GX_{setting.upper()}", setting=setting))
        mask = Mask([key], request.url)
        request = replace(request, headers=request.headers | {request.api_key.header: key}, follow_redirects=False)
        try:
            visit = mask.visit((await send(replace(attempt, request=request))).visit)
        except TaskError as error:
            error.args = (mask.text(str(error)),)
            raise error from None

        def without_key(body: bytes) -> bytes:  # an error reply can quote the key that it refuses
            return body.replace(key.encode(), MASK.encode())

        parts = tuple(replace(each, data=without_key(each.data)) for each in visit.parts)
        exchanges = tuple(replace(each, body=each.body and without_key(each.body)) for each in visit.exchanges)
        return FetchResult(replace(visit, parts=parts, exchanges=exchanges))


class ProfileMasking(Middleware):
    """Masks the profile's cookies and tokens, from both before and after the visit, since a site can replace them."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        if not attempt.profile:
            return await send(attempt)
        earlier = secrets_of(self.resources.profiles, attempt.profile)

        def mask() -> Mask:
            return Mask(earlier | secrets_of(self.resources.profiles, attempt.profile), attempt.url)

        try:
            visit = (await send(attempt)).visit
        except MissingProofError:  # nothing of that page is stored
            raise
        except TaskError as error:
            raise FetchError(error.outcome, mask().text(str(error))) from None
        return FetchResult(await asyncio.to_thread(mask().visit, visit))
