"""The middlewares that keep API keys and a profile's secrets out of everything that is stored or shown."""

import asyncio
import re
from dataclasses import replace

from graph_explorer.browser.page.errors import MissingProofError
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import API_KEY_PATTERN, ApiKey, HttpRequest, origin_of
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.masking import MASK, Mask, secrets_of
from graph_explorer.runs.fetching.middleware import FetchAttempt, FetchResult, Middleware, Send


class ApiKeyMasking(Middleware):
    """Adds a service's key to a request, and masks it in the answer. No redirect is followed, as it could hold it."""

    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult:
        request = attempt.request
        if not isinstance(request, HttpRequest) or request.api_key is None:
            return await send(attempt)
        declared, key = request.api_key, self._key_for(request, request.api_key)
        mask = Mask(declared.spellings(key), request.url)
        try:
            visit = (await send(replace(attempt, request=declared.added_to(request, key)))).visit
        except TaskError as error:
            error.args = (mask.text(str(error)),)
            raise error from None
        visit = mask.visit(replace(visit, url=request.url))

        def without_key(body: bytes) -> bytes:  # an error reply can quote the key that it refuses
            for spelling in declared.spellings(key):
                body = body.replace(spelling.encode(), MASK.encode())
            return body

        parts = tuple(replace(each, data=without_key(each.data)) for each in visit.parts)
        exchanges = tuple(replace(each, body=each.body and without_key(each.body)) for each in visit.exchanges)
        return FetchResult(replace(visit, parts=parts, exchanges=exchanges))

    def _key_for(self, request: HttpRequest, declared: ApiKey) -> str:
        name = declared.setting
        if origin_of(request.url) != origin_of(declared.service_url):
            raise TaskError(Outcome.REFUSED, message("setting.wrong_host", name=name, url=request.url))
        found = self.resources.home.settings.values.key(name, request.url, declared.default_url or declared.service_url)
        if found.is_withheld:
            raise TaskError(Outcome.REFUSED, message("setting.key_withheld", name=name, server=declared.service_url))
        key, about = found.value, {"variable": f"GX_{name.upper()}"}
        if not key:
            raise TaskError(Outcome.FAILED, message("setting.missing", needed_by=request.url, name=name, **about))
        if not re.fullmatch(API_KEY_PATTERN, key):
            raise TaskError(Outcome.FAILED, message("setting.malformed_key", name=name, **about))
        return key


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
