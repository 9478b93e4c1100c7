"""A profile that the tasks of one process share, and that it holds only while it is using it."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from graph_explorer.browser.finishing import to_the_end
from graph_explorer.browser.launching.launcher import needs_full
from graph_explorer.browser.profiles.open_profile import BrowserServices, OpenProfile
from graph_explorer.home.profile_locks import ProfileBusyError, ProfileLock
from graph_explorer.home.profile_state import ProfileState
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.policy import AddressPolicy

IDLE_S = 5.0
SHORTEST_TURN_S = 2.0  # or two long runs would spend their time handing over
PAGES_PER_CONTEXT = 300
_POLL_S = 0.1
_SAVE_EVERY_S = 2.0


class SharedProfile:
    def __init__(self, services: BrowserServices, name: str) -> None:
        self._services, self._name = services, name
        self._gate = asyncio.Lock()  # held to let a task in, and to keep all of them out
        self._users = 0
        self._unused = asyncio.Event()
        self._unused.set()
        self._lock: ProfileLock | None = None
        self._watcher: asyncio.Task[None] | None = None
        self._state = ProfileState()
        self._opened: OpenProfile | None = None
        self._pages = 0
        self._last_used = 0.0
        # These last until the end of the run.
        self.warning: str | None = None
        self._has_had_a_turn = False
        self._was_closed = False
        self._busy: ProfileBusyError | None = None

    async def enter(
        self, policy: AddressPolicy, *, headless: bool, full: bool = False, for_a_person: bool = False
    ) -> OpenProfile:
        """`for_a_person` opens a window that stays between pages, and then serves all that need the `full` browser."""
        async with self._gate:
            if self._was_closed:
                raise TaskError(Outcome.PENDING, message("profile.closed", profile=self._name))
            if self._opened is not None and not self._suits(self._opened, policy, headless, full, for_a_person):
                await self._close_context()
            if self._lock is None:
                await self._take()
            self._last_used = time.monotonic()
            if self._opened is None:
                opened = OpenProfile(self._services, self._name, self._state)
                if for_a_person:
                    await opened.open_window(policy)
                else:
                    await opened.open(
                        policy, headless=headless, identity=self._state.identity, attended=False, full=full
                    )
                self._opened, self._pages = opened, 0
            elif self._users:  # whose pages still need what they were granted
                self._opened.proxy.policy = replace(policy, granted=policy.granted | self._opened.proxy.policy.granted)
            else:
                self._opened.proxy.policy = policy
            self._users += 1
            self._pages += 1
            self._opened.running.pages += 1
            self._unused.clear()
            return self._opened

    def leave(self) -> None:
        self._users -= 1
        self._last_used = time.monotonic()
        if not self._users:
            self._unused.set()

    def close_requested(self) -> bool:
        return self._lock is not None and self._lock.close_requested()

    def retire_context(self) -> None:
        self._pages = PAGES_PER_CONTEXT

    async def end_of_run(self) -> None:
        """Saves and releases the profile, unless another run of this process is using it."""
        if self._users or (self._gate.locked() and self._lock is None):
            return
        async with self._gate:
            self.warning, self._has_had_a_turn, self._was_closed, self._busy = None, False, False, None
            if not self._users:
                await self._release()

    async def aclose(self) -> None:
        self._unused.set()  # pages still open end with their context
        if self._lock is not None:
            async with self._gate:
                await self._release()

    def _suits(
        self, opened: OpenProfile, policy: AddressPolicy, headless: bool, full: bool, for_a_person: bool
    ) -> bool:
        same_route = replace(opened.proxy.policy, granted=policy.granted) == policy
        if opened.window_tab is not None:
            same_browser = full and opened.has_window
        else:
            wanted = (headless, full or needs_full(headless, self._state.identity))
            same_browser = not for_a_person and (opened.running.headless, opened.running.full) == wanted
        return opened.is_alive and same_browser and same_route and self._pages < PAGES_PER_CONTEXT

    async def _take(self) -> None:
        lock = ProfileLock(self._services.profiles, self._name)
        if self._busy is not None and self._busy.holder == lock.holder():
            raise ProfileBusyError(self._name, self._busy.holder)  # one long wait is enough for a whole run
        try:
            await lock.acquire(message("profile.for_a_run"), self._services.notify, patient=self._has_had_a_turn)
        except ProfileBusyError as error:
            self._busy = error
            raise
        try:
            self._state, damage = self._services.profiles.take(self._name)
        except BaseException:
            lock.release()
            raise
        if damage:
            self.warning = damage
            self._services.notify(damage)
        self._lock, self._has_had_a_turn, self._busy = lock, True, None
        self._watcher = asyncio.create_task(self._watch(lock))

    async def _watch(self, lock: ProfileLock) -> None:
        taken_at = saved_at = time.monotonic()
        while True:
            await asyncio.sleep(_POLL_S)
            self._was_closed |= lock.close_requested()
            if self._should_release(lock, taken_at):
                async with self._gate:
                    try:
                        await self._release()
                    except GxError as error:
                        self._services.notify(str(error))
                return
            if self._opened is not None and time.monotonic() - saved_at > _SAVE_EVERY_S:
                with suppress(GxError):  # the last save reports it, if it lasts
                    await self._opened.save()
                saved_at = time.monotonic()

    def _should_release(self, lock: ProfileLock, taken_at: float) -> bool:
        idle = not (self._users or self._gate.locked() or (self._opened and self._opened.has_window))
        if self._was_closed or (idle and time.monotonic() - self._last_used >= IDLE_S):
            return True
        return time.monotonic() - taken_at >= SHORTEST_TURN_S and lock.is_wanted()

    async def _close_context(self) -> None:
        await self._unused.wait()
        opened, self._opened = self._opened, None
        if opened is not None:
            await to_the_end(opened.close())

    async def _release(self) -> None:
        watcher, self._watcher = self._watcher, None
        if watcher is not None and watcher is not asyncio.current_task():
            watcher.cancel()
            await asyncio.wait([watcher])
        try:
            await self._close_context()
        finally:
            lock, self._lock, self._state = self._lock, None, ProfileState()
            if lock is not None:
                lock.release()
