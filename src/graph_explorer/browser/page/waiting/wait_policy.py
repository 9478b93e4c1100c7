"""How long to go on waiting. The less finished a page looks, the more of its activity is worth waiting for."""

from dataclasses import dataclass
from math import inf

from graph_explorer.browser.page.waiting.page_state import PageState, Stage, Timer
from graph_explorer.browser.page.waiting.traffic import Role, Traffic


@dataclass(frozen=True, kw_only=True)
class WaitPolicy:
    """Seconds without anything new on the page, after which each kind of activity is given up on."""

    idle: float  # none that can be seen: IndexedDB, messages between frames and the like
    timer: float
    request: float
    listening: float
    repeating: float  # intervals and animation frames


PATIENCE = {
    Stage.SHELL: WaitPolicy(idle=10, timer=inf, request=inf, listening=inf, repeating=inf),
    Stage.LOADING: WaitPolicy(idle=8, timer=20, request=inf, listening=20, repeating=20),
    Stage.GAPS: WaitPolicy(idle=0.5, timer=10, request=10, listening=5, repeating=4),
    Stage.FINISHED: WaitPolicy(idle=0.04, timer=5, request=5, listening=2, repeating=1.2),
}
# Between two screens of a scroll. The full wait comes at the end of the list.
IN_PASSING = WaitPolicy(idle=0, timer=1.1, request=10, listening=0, repeating=0)
SCRIPTS_AT_WORK = "its scripts were still at work"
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

    def note(self, look: PageState, now: float) -> bool:
        """Whether something new has appeared."""
        last, self.last = self.last, look
        most = self._most = (max(self._most[0], last.pieces), max(self._most[1], last.text))
        if look.shape == last.shape and look.stage == last.stage:
            self.ticks |= look.exact != last.exact
            return False
        grew = look.pieces > most[0] or look.text > most[1]
        self._swaps = 0 if grew else self._swaps + 1
        if self._swaps > 3:
            self.ticks = True
        else:
            self.at, self.has_changed = now, True
            self.grew_at = now if grew else self.grew_at
        return self._swaps <= 3


def awaited(progress: ContentProgress, traffic: Traffic, patience: WaitPolicy, now: float, since: float) -> str | None:
    """What is still worth waiting for, in words. Requests made before `since` have had their wait."""
    look, quiet = progress.last, now - progress.at
    if look.ready == "loading" or traffic.waiting_for(Role.DOCUMENT, since):
        return "the page itself was still arriving"
    for request in traffic.waiting_for(Role.CONTENT, since):
        if min(quiet, now - request.started) < patience.request and quiet < 2 * patience.request:
            return f"{request.url} had not answered"
    # A `load` handler waits for the last image.
    holds_up_scripts = look.scripted and look.ready != "complete" and not since
    if traffic.waiting_for(Role.PICTURE, since) and quiet < (patience.request if holds_up_scripts else _PICTURES_S):
        return "images were still arriving"
    if not (look.scripted or (look.has_spinner and look.stage is Stage.SHELL)):
        return None
    if traffic.unread and quiet < patience.request:
        return "it was still changing"
    if traffic.job_is_running and quiet < _JOB_S and patience is not IN_PASSING:
        return "the site said that it was still working"
    timers = look.timers
    if patience is IN_PASSING:  # only those that this move set
        timers = [timer for timer in timers if not timer.repeats and timer.period - timer.due_in < now - since + 0.05]
    # A loop that asks again and again has no timer set while its request is out.
    is_looping = traffic.waiting_for(Role.REPEATED, since) or now - traffic.last_repeat < _BETWEEN_ROUNDS_S
    may_fill_a_gap = is_looping and look.stage < Stage.FINISHED and quiet < patience.repeating
    if may_fill_a_gap or any(_is_worth_it(timer, progress, traffic, patience, quiet) for timer in timers):
        return SCRIPTS_AT_WORK
    if traffic.is_listening and quiet < patience.listening:
        return "it was waiting for a message"
    idle = patience.idle + (0 if look.timers_known or patience is IN_PASSING else _BLIND_S)
    answers_matter = quiet < (patience.listening if traffic.has_polled else patience.request)
    if quiet < idle or (now - traffic.last_answer < min(idle, 0.5) and answers_matter):
        return "it was still changing" if look.stage > Stage.LOADING else "nothing more arrived"
    return None


def _is_worth_it(timer: Timer, progress: ContentProgress, traffic: Traffic, patience: WaitPolicy, quiet: float) -> bool:
    # A page that says little is given as long as one with gaps.
    if progress.last.is_thin and patience is PATIENCE[Stage.FINISHED]:
        patience = PATIENCE[Stage.GAPS]
    if quiet + timer.due_in > patience.timer:
        return False
    # A clock or a beacon accounts for a timer that comes round again.
    look = progress.last
    is_routine = progress.ticks or traffic.has_reported or (traffic.has_polled and not look.is_thin)
    is_explained = is_routine and look.stage is Stage.FINISHED
    if timer.ends or not (timer.repeats or timer.times_fired >= (1 if is_explained else 2)):
        return True
    if progress.has_changed and quiet < 1.5 * timer.period + 0.1:
        return True  # it may be what brought the last change
    if is_explained:
        return False
    return quiet + timer.due_in < patience.repeating
