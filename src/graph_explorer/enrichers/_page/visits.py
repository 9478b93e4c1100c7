"""The pages of one reading. Stored captures are reused where they can be, and the rest are fetched."""

from dataclasses import replace
from datetime import UTC, datetime

from graph_explorer import Context, PageRequest, Visit, message
from graph_explorer.enrichers._page.capture import PageParams, page_request, visit_page
from graph_explorer.parsers import can_reuse_visit, normalise_url, redirect_refusal

_UNITS = (("age.days", 86_400), ("age.hours", 3_600), ("age.minutes", 60), ("age.seconds", 1))


class Visits:
    def __init__(
        self, url: str, params: PageParams, ctx: Context, reusable: tuple[Visit, ...], last: tuple[Visit, ...]
    ) -> None:
        """`reusable` may be reused. `last` is the node's last reading, whether or not it may be."""
        self._params, self._ctx = params, ctx
        self.request = page_request(url, params)
        self._reusable = {normalise_url(visit.url): visit for visit in reversed(reusable)}
        self.last = {normalise_url(visit.url): visit for visit in reversed(last)}
        self._used: dict[str, Visit] = {}

    async def get(self, request: PageRequest) -> Visit:
        key = normalise_url(request.url)
        visit = self._used.get(key) or self._reusable.get(key)
        if visit is None or not can_reuse_visit(visit, request):
            visit = await self.fetch(request)
        self._used[key] = visit
        return visit

    async def fetch(self, request: PageRequest) -> Visit:
        if request.url != self.request.url and request.redirect_check is None:
            request = replace(request, redirect_check=redirect_refusal)
        return await visit_page(request, self._params, self._ctx)

    def keep_last(self, url: str) -> Visit | None:
        """Makes the last capture of a page that could not be read again a part of this reading."""
        key = normalise_url(url)
        if key in self.last:
            self._used[key] = self.last[key]
        return self.last.get(key)

    def linked(self, url: str) -> PageRequest:
        """For a page that a field leads to, where the first page's waits and scrolling make no sense."""
        return replace(self.request, url=url, wait_for=None, steps=())

    def start_over_in_browser(self) -> None:
        self._params = self._params.model_copy(update={"plain_first": False})
        self._reusable, self._used = {}, {}

    @property
    def used(self) -> list[Visit]:
        return list(self._used.values())

    @property
    def reused(self) -> list[Visit]:
        return [visit for key, visit in self._used.items() if visit is self._reusable.get(key)]

    def age_note(self) -> str:
        if not (reused := self.reused):
            return ""
        oldest = min(visit.captured_at for visit in reused)
        seconds = int((datetime.now(UTC) - datetime.fromisoformat(oldest)).total_seconds())
        code, size = next((each for each in _UNITS if seconds >= each[1]), _UNITS[-1])
        age = message(code, count=max(seconds, 0) // size)
        if len(reused) == len(self._used):
            return message("extract.reused_all", age=age)
        return message("extract.reused_some", count=len(reused), age=age)
