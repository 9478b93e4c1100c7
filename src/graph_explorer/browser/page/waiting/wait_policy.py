"""How long to go on waiting. The less finished a page looks, the more of its activity is worth waiting for."""

from dataclasses import dataclass
from math import inf

from graph_explorer.browser.page.waiting.page_state import PageState, Stage, Timer
from graph_explorer.browser.page.waiting.traffic import Role, Traffic
from graph_explorer.messages import message


@dataclass(frozen=True, kw_only=True)
class WaitPolicy:
    """Seconds without anything new on the page, after which each kind of activity is given up on."""

    idle: float  # none that can be seen: IndexedDB, messages between frames and the like
    timer: float
    request: float
    listening: float
    repeating: float  # intervals and animation frames


WAIT_POLICIES = {
    Stage.SHELL: WaitPolicy(idle=10, timer=inf, request=inf, listening=inf, repeating=inf),
    Stage.LOADING: WaitPolicy(idle=8, timer=20, request=inf, listening=20, repeating=20),
    Stage.GAPS: WaitPolicy(idle=0.5, timer=10, request=10, listening=5, repeating=4),
    Stage.FINISHED: WaitPolicy(idle=0.04, timer=5, request=5, listening=2, repeating=1.2),
}
# Between two screens of a scroll. The full wait comes at the end of the list.
BETWEEN_SCREENS = WaitPolicy(idle=0, timer=1.1, request=10, listening=0, repeating=0)
SCRIPTS_AT_WORK = message("wait.scripts_at_work")
_PICTURES_S = 2.0
_JOB_S = 15.0
_BETWEEN_ROUNDS_S = 0.6
_BLIND_S = 0.4  # added when timers cannot be seen


@dataclass
class ContentProgress:
    """Tells new content from a clock, a counter or a rotating quotation."""

    last: PageState
    at: float  # when something new last appeared
    has_changed: bool = False
    grew_at: float = -inf
    ticks: bool = False
    _most: tuple[int, int] = (0, 0)
    _swaps: int = 0

    def note(self, state: PageState, now: float) -> bool:
        """Whether something new has appeared."""
        last, self.last = self.last, state
        most = self._most = (max(self._most[0], last.pieces), max(self._most[1], last.text))
        if state.shape == last.shape and state.stage == last.stage:
            self.ticks |= state.exact != last.exact
            return False
        grew = state.pieces > most[0] or state.text > most[1]
        self._swaps = 0 if grew else self._swaps + 1
        if self._swaps > 3:
            self.ticks = True
        else:
            self.at, self.has_changed = now, True
            self.grew_at = now if grew else self.grew_at
        return self._swaps <= 3


def awaited(progress: ContentProgress, traffic: Traffic, policy: WaitPolicy, now: float, since: float) -> str | None:
    """Returns what is still worth waiting for. Requests made before `since` have had their wait."""
    state, quiet = progress.last, now - progress.at
    if state.ready == "loading" or traffic.waiting_for(Role.DOCUMENT, since):
        return message("wait.document_arriving")
    for request in traffic.waiting_for(Role.CONTENT, since):
        if min(quiet, now - request.started) < policy.request and quiet < 2 * policy.request:
            return message("request.unanswered", url=request.url)
    # A `load` handler waits for the last image.
    holds_up_scripts = state.scripted and state.ready != "complete" and not since
    if traffic.waiting_for(Role.PICTURE, since) and quiet < (policy.request if holds_up_scripts else _PICTURES_S):
        return message("wait.images_arriving")
    if not (state.scripted or (state.has_spinner and state.stage is Stage.SHELL)):
        return None
    if traffic.unread and quiet < policy.request:
        return message("wait.still_changing")
    if traffic.job_is_running and quiet < _JOB_S and policy is not BETWEEN_SCREENS:
        return message("wait.job_running")
    timers = state.timers
    if policy is BETWEEN_SCREENS:  # only those that this move set
        timers = [timer for timer in timers if not timer.repeats and timer.period - timer.due_in < now - since + 0.05]
    # A loop that asks again and again has no timer set while its request is out.
    is_looping = traffic.waiting_for(Role.REPEATED, since) or now - traffic.last_repeat < _BETWEEN_ROUNDS_S
    may_fill_a_gap = is_looping and state.stage < Stage.FINISHED and quiet < policy.repeating
    if may_fill_a_gap or any(_is_worth_it(timer, progress, traffic, policy, quiet) for timer in timers):
        return SCRIPTS_AT_WORK
    if traffic.is_listening and quiet < policy.listening:
        return message("wait.listening")
    idle = policy.idle + (0 if state.timers_known or policy is BETWEEN_SCREENS else _BLIND_S)
    answers_matter = quiet < (policy.listening if traffic.has_polled else policy.request)
    if quiet < idle or (now - traffic.last_answer < min(idle, 0.5) and answers_matter):
        return message("wait.still_changing") if state.stage > Stage.LOADING else message("wait.nothing_arrived")
    return None


def _is_worth_it(timer: Timer, progress: ContentProgress, traffic: Traffic, policy: WaitPolicy, quiet: float) -> bool:
    # A page that says little is given as long as one with gaps.
    if progress.last.is_thin and policy is WAIT_POLICIES[Stage.FINISHED]:
        policy = WAIT_POLICIES[Stage.GAPS]
    if quiet + timer.due_in > policy.timer:
        return False
    # A clock or a beacon accounts for a timer that comes round again.
    state = progress.last
    is_routine = progress.ticks or traffic.has_reported or (traffic.has_polled and not state.is_thin)
    is_explained = is_routine and state.stage is Stage.FINISHED
    if timer.ends or not (timer.repeats or timer.times_fired >= (1 if is_explained else 2)):
        return True
    if progress.has_changed and quiet < 1.5 * timer.period + 0.1:
        return True  # it may be what brought the last change
    if is_explained:
        return False
    return quiet + timer.due_in < policy.repeating
