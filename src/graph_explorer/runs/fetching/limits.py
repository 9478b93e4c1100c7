"""The limits of `gx profile set`, which hold across runs and processes."""

import asyncio

from graph_explorer.home.database import Database
from graph_explorer.home.page_counts import count_page, pages_today
from graph_explorer.home.profiles import ProfileLimits
from graph_explorer.home.turns import restart_pause, seconds_until_turn, take_turn
from graph_explorer.messages.shell import quote
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


class Allowance:
    """What one profile may ask of one address. `pause_s` is kept between its pages of that site, by every process."""

    def __init__(self, database: Database, profile: str, limits: ProfileLimits, url: str, pause_s: float) -> None:
        self._database, self._profile, self._limits, self._url, self._pause_s = database, profile, limits, url, pause_s
        self._key = f"profile:{profile}:{site_of(url)}"

    def check(self) -> None:
        """Refuses at once, without waiting for a turn that could not be used."""
        if not self._limits.allows(self._url):
            wider = quote("sites=" + ",".join([*self._limits.sites, site_of(self._url)]))
            raise TaskError(
                Outcome.REFUSED,
                f"The profile {self._profile!r} is kept to {', '.join(self._limits.sites)}, and {self._url} is not "
                f"there. Use another profile, or run `gx profile set {quote(self._profile)} {wider}`.",
            )
        most = self._limits.max_pages_per_day
        if most is not None and pages_today(self._database, self._profile) >= most:
            raise self._used_up()

    async def wait(self) -> None:
        if self._pause_s:
            await asyncio.sleep(seconds_until_turn(self._database, self._key, self._pause_s))

    def take(self) -> bool:
        """Counts the page that is about to be asked for. False if another process took the turn meanwhile."""
        if self._pause_s and take_turn(self._database, self._key, self._pause_s) > 0:
            return False
        if not count_page(self._database, self._profile, self._limits.max_pages_per_day):
            raise self._used_up()
        return True

    def page_ended(self) -> None:
        if self._pause_s:
            restart_pause(self._database, self._key)

    def _used_up(self) -> TaskError:
        return TaskError(
            Outcome.REFUSED,
            f"The profile {self._profile!r} has read its {self._limits.max_pages_per_day} pages for today "
            f"(max_pages_per_day). Run `gx resume` after midnight UTC, or raise the limit with "
            f"`gx profile set {quote(self._profile)} max_pages_per_day=N`.",
        )
