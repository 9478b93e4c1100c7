"""What a run learns about a profile's logins, and what it tells the person about them."""

from collections.abc import Callable

from graph_explorer.extract.walls.checkpoints import CHECKPOINT_SIGN
from graph_explorer.extract.walls.login_addresses import is_login_address
from graph_explorer.home.profile_state import host_of
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages.shell import quote
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.runs.fetching.judging import login_command


class Accounts:
    def __init__(self, profiles: Profiles, notify: Callable[[str], None]) -> None:
        self._profiles, self._notify = profiles, notify
        self._name_hints: dict[str, str | None] = {}
        self._holders: dict[str, list[str]] = {}
        self._confirmed: set[tuple[str, str]] = set()

    def notices(self, profile: str | None, url: str) -> tuple[str, ...]:
        """Why this page may not be read as the person meant it to be. `profile` is None over plain HTTP."""
        if profile is not None and self._profiles.has_login(profile, url):
            return ()
        return tuple(filter(None, (profile and self._name_hint(profile), self._unused_login(profile, url))))

    def proof(self, profile: str, url: str, selector: str | None) -> str | None:
        """`logged_in_if` says nothing about other sites than the profile's own."""
        applies = self._profiles.has_login(profile, url) or not self._profiles.look(profile).logins
        return selector if applies else None

    def met_wall(self, profile: str, url: str, cause: str) -> bool:
        """Whether that shows the login to have expired. A login page that was asked for by name shows nothing."""
        if not self._profiles.has_login(profile, url) or is_login_address(url):
            return False
        self._profiles.mark(profile, url, False, cause.removesuffix("."))
        self._confirmed.discard((profile, host_of(url)))
        return True

    def met_challenge(self, profile: str, url: str, cause: str) -> None:
        """A checkpoint is about the account, so it is remembered. Other challenges say nothing about the login."""
        if CHECKPOINT_SIGN in cause:
            self._profiles.mark(profile, url, False, cause.removesuffix("."))
            self._confirmed.discard((profile, host_of(url)))

    def refuse_after_checkpoint(self, profile: str, url: str) -> None:
        """Until the person logs in again, only the page that met the checkpoint is asked for, to see if it is gone."""
        site = self._profiles.look(profile).login_site(host_of(url))
        last = self._profiles.last_check(profile, site) if site else None
        if last is not None and not last.valid and CHECKPOINT_SIGN in last.why and last.url != url:
            raise TaskError(
                Outcome.BLOCKED,
                f"Not asked, to protect the account of the profile {profile!r}: {last.why}. "
                f"Answer it yourself with {login_command(profile, last.url)}, then run `gx resume`.",
            )

    def read_page(self, profile: str, url: str, *, proven: bool) -> None:
        """A public page does not revive an expired login. A proof does, and so does the page that met the wall."""
        site = self._profiles.look(profile).login_site(host_of(url))
        if site is None or (profile, host_of(url)) in self._confirmed:
            return
        last = self._profiles.last_check(profile, site)
        if proven or last is None or last.valid or last.url == url:
            why = "showed the mark of a login (logged_in_if)" if proven else "was read with no login wall"
            self._profiles.mark(profile, url, True, f"{url} {why}")
            self._confirmed.add((profile, host_of(url)))

    def _name_hint(self, profile: str) -> str | None:
        """Asked once, since the first page creates the profile."""
        if profile not in self._name_hints:
            hint = self._name_hints[profile] = self._profiles.unknown_name_hint(profile)
            if hint:
                self._notify(hint)
        return self._name_hints[profile]

    def _unused_login(self, profile: str | None, url: str) -> str | None:
        host = host_of(url)
        if host not in self._holders:
            self._holders[host] = self._profiles.with_login_for(url)
        if not self._holders[host]:
            return None
        name = self._holders[host][0]
        option = f"-p browser_profile={quote(name)}"
        how = f"add `{option}`" if profile else f"run `gx run fetch_webpage_browser {quote(url)} {option}`"
        return f"{site_of(url)} was read anonymously, though the profile {name!r} has a login for it. To use it, {how}."
