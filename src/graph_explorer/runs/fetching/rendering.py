"""One try at a page in the browser, with the care that a logged-in account needs."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from graph_explorer.browser.page.errors import MissingProofError
from graph_explorer.extract.walls.undrawn import brought_records
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.captures import Part, RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import PageRequest
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.runs.fetching.accounts import Accounts
from graph_explorer.runs.fetching.attempts import Answer, Lanes
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.judging import Verdict, judge_page, login_command
from graph_explorer.runs.fetching.limits import Allowance
from graph_explorer.runs.fetching.masking import Mask, secrets_of
from graph_explorer.runs.fetching.pacing import site_key

if TYPE_CHECKING:
    from graph_explorer.browser.pool import BrowserPool


@dataclass(frozen=True, kw_only=True)
class Rendering:
    request: PageRequest
    params: BrowserParams
    pool: "BrowserPool"
    policy: Callable[[], AddressPolicy]
    profiles: Profiles
    accounts: Accounts
    lanes: Lanes
    allowance: Allowance
    logged_in: bool
    proof: str | None

    @property
    def profile(self) -> str:
        return self.params.browser_profile

    async def ask(self) -> Answer:
        self.accounts.refuse_after_checkpoint(self.profile, self.request.url)
        visit = await self._masked_visit()
        at_stake = [url for url in (self.request.url, visit.final_url) if self.profiles.has_login(self.profile, url)]
        if not (self.request.judge or at_stake):
            return visit, None
        verdict = await asyncio.to_thread(judge_page, visit, self.profile)
        is_blank = verdict and verdict.outcome in (Outcome.TIMEOUT, Outcome.FAILED) and (visit.status or 200) < 300
        if is_blank and await asyncio.to_thread(brought_records, visit, self.request):
            verdict = None
        if verdict is not None and verdict.is_rebuff and at_stake:
            verdict = self._protect_account(at_stake, verdict)
        if not self.request.judge:
            return visit, None
        if verdict is None:
            self.accounts.read_page(self.profile, self.request.url, proven=self.proof is not None)
        elif verdict.outcome == Outcome.LOGIN_REQUIRED:
            verdict = self._note_expiry(verdict)
        return visit, verdict

    async def _masked_visit(self) -> RawVisit:
        """The secrets of before the visit count too, since the site may have rotated them during it."""
        url, secrets = self.request.url, secrets_of(self.profiles, self.profile)
        try:
            visit = await self._visit(secrets)
        except MissingProofError as error:
            verdict = await self._without_proof(error.dom)
            raise FetchError(verdict.outcome, str(verdict)) from None
        except TaskError as error:
            raise FetchError(error.outcome, Mask(secrets, url).text(str(error))) from None
        return replace(await asyncio.to_thread(Mask(secrets, url).visit, visit), profile=self.profile)

    async def _visit(self, secrets: set[str]) -> RawVisit:
        """The pause is waited out without the profile, so that another process can have it meanwhile."""
        params = self.params
        while True:
            await self.allowance.wait()
            lease = self.pool.lease(
                self.profile,
                headless=params.headless,
                stealth=params.stealth,
                policy=self.policy(),
                full=self.request.full_browser,
            )
            async with lease as held:
                self.lanes.check_open(self.request.url)
                if not self.allowance.take():
                    continue
                try:
                    return await held.visit(self.request, params.timeout_s, self.logged_in, self.proof)
                except Exception:
                    if not await held.was_closed_by_person():
                        raise
                finally:
                    self.allowance.page_ended()
                    secrets |= secrets_of(self.profiles, self.profile)

    async def _without_proof(self, dom: bytes) -> Verdict:
        """A challenge lacks the mark of a login too, and says nothing about that login."""
        url = self.request.url
        part = Part(kind="dom", url=url, data=dom, media_type="text/html")
        shown = RawVisit(url=url, final_url=url, status=200, captured_at=now(), rendered=True, parts=(part,))
        verdict = await asyncio.to_thread(judge_page, shown, self.profile)
        if verdict is not None and verdict.is_rebuff:
            return self._protect_account([url], verdict)
        cause = f"{url} does not show {self.proof!r}, the profile's mark of a login (logged_in_if)."
        step = f"Log in with {login_command(self.profile, url)}, then run `gx resume`."
        return self._note_expiry(Verdict(Outcome.LOGIN_REQUIRED, cause, step))

    def _protect_account(self, urls: list[str], verdict: Verdict) -> Verdict:
        self.accounts.met_challenge(self.profile, self.request.url, verdict.cause)
        for url in urls:
            self.lanes.stop_asking(url, f"Not asked, to protect the account of the profile {self.profile!r}: {verdict}")
        cause = f"{verdict.cause} To protect the account, this run asks {site_key(urls[-1])} for nothing more."
        return replace(verdict, cause=cause, is_final=True)

    def _note_expiry(self, verdict: Verdict) -> Verdict:
        url = self.request.url
        if not self.accounts.met_wall(self.profile, url, verdict.cause):
            return verdict
        expired = f"login of the profile {self.profile!r} for {site_key(url)} has expired"
        self.lanes.stop_asking(url, f"Not asked: the {expired}. {verdict.next_step}")
        return replace(verdict, cause=f"The {expired}: {verdict.cause}")
