"""Counting events by decade, year, month or day."""

from collections import Counter
from datetime import timedelta

from pydantic import Field

from graph_explorer.operations.timeline.period import first_day, last_day
from graph_explorer.operations.views import View
from graph_explorer.store.queries.events import EventRow

_DECADE, _YEAR, _MONTH, _DAY = 3, 4, 7, 10  # how much of an ISO date names each
_MOST_YEARS, _MOST_MONTHS_IN_YEARS, _MOST_DAYS = 80, 4, 62


class TimelineBar(View):
    since: str
    until: str
    count: int = Field(description="The events that begin in it, or that end in it if their start is not known")


def count_bars(rows: list[EventRow], since: str, until: str) -> list[TimelineBar]:
    """An event that began earlier, or whose date is vaguer than a bar, is in none."""
    dates = Counter((row.dated.start or row.dated.end or "")[:_DAY] for row in rows)
    inside = {each: count for each, count in dates.items() if since <= each + "~" and each <= until + "~"}
    if not inside:
        return []
    first, last = first_day(since or min(inside)), last_day(until or max(inside, key=lambda each: each + "~"))
    years = last.year - first.year
    size = _DECADE if years >= _MOST_YEARS else _YEAR if years >= _MOST_MONTHS_IN_YEARS else _MONTH
    size = _DAY if (last - first).days < _MOST_DAYS else size
    size = min(size, max(map(len, inside)))
    counts: Counter[str] = Counter()
    for each, count in inside.items():
        counts[each[:size]] += count
    step = timedelta(days=1 if size == _DAY else 14)
    days = [*(first + step * at for at in range((last - first) // step + 1)), last]
    names = dict.fromkeys(day.isoformat()[:size] for day in days)
    return [TimelineBar(since=each.ljust(4, "0"), until=each.ljust(4, "9"), count=counts[each]) for each in names]
