"""The pages of one reading: those that the node already holds, and the rest from the browser."""

from dataclasses import replace
from datetime import UTC, datetime

from graph_explorer.enrichers._pages import PageParams, page_request, visit_page
from graph_explorer.model.captures import Visit
from graph_explorer.model.context import Context
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.requests import PageRequest
from graph_explorer.recipes.reading.plan import serves

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


class Visits:
    def __init__(
        self, url: str, params: PageParams, ctx: Context, held: tuple[Visit, ...], last: tuple[Visit, ...]
    ) -> None:
        """`held` may be reused. `last` is the node's last reading, whether or not it may be."""
        self._params, self._ctx = params, ctx
        self.request = page_request(url, params)
        self._held = {normalise_url(visit.url): visit for visit in reversed(held)}
        self.last = {normalise_url(visit.url): visit for visit in reversed(last)}
        self._used: dict[str, Visit] = {}

    async def get(self, request: PageRequest) -> Visit:
        key = normalise_url(request.url)
        visit = self._used.get(key) or self._held.get(key)
        if visit is None or not serves(visit, request):
            visit = await visit_page(request, self._params, self._ctx)
        self._used[key] = visit
        return visit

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
        self._held, self._used = {}, {}

    @property
    def used(self) -> list[Visit]:
        return list(self._used.values())

    @property
    def reused(self) -> list[Visit]:
        return [visit for key, visit in self._used.items() if visit is self._held.get(key)]

    def age_note(self) -> str:
        if not (reused := self.reused):
            return ""
        oldest = min(visit.captured_at for visit in reused)
        seconds = int((datetime.now(UTC) - datetime.fromisoformat(oldest)).total_seconds())
        unit, size = next((each for each in _UNITS if seconds >= each[1]), _UNITS[-1])
        age = counted(max(seconds, 0) // size, unit)
        which = (
            "the last captures" if len(reused) == len(self._used) else f"the captures of {counted(len(reused), 'page')}"
        )
        return f"Reused {which}, {age} old; `-p refresh=true` fetches again."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
