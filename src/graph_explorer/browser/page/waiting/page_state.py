"""What a page shows at one moment, and how finished that looks."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from graph_explorer.browser.page.isolated_world import IsolatedWorld
from graph_explorer.browser.page.limits import MAX_FRAME_DEPTH
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.traffic import is_report

_THIN = 200  # characters of running text, outside headings, navigation and footers
_RICH = 2000
_FRAMES_WATCHED = 12


class Stage(IntEnum):
    SHELL = 0  # nothing to read yet
    LOADING = 1  # something to read, and a spinner or an empty main part
    GAPS = 2  # empty places that a script might fill
    FINISHED = 3


class Timer(NamedTuple):
    due_in: float
    period: float
    repeats: bool
    ends: bool  # an interval that has not fired yet, or whose callback can clear it
    times_fired: int  # by it or its like
    last_asked: str = ""  # the address of the last request that it sent
    ignores_answers: bool = False

    @property
    def only_reports(self) -> bool:
        """Whether it is a beacon: it sends requests whose answers cannot change the page."""
        return not self.ends and (self.ignores_answers or is_report(self.last_asked))


class Work(NamedTuple):
    """Something that the browser is doing for the page, and that must come to an end."""

    name: str  # of the web platform's feature, such as IndexedDB
    age: float


@dataclass
class PageState:
    document: float
    ready: str
    stage: Stage
    prose: int
    text: int
    pieces: int
    exact: int  # a hash of the text
    shape: int  # the same without numbers
    scripted: bool
    has_spinner: bool
    is_only_terse: bool  # it has headings of its own, and no sign that it is loading
    more_below: bool
    banner: bool
    is_probed: bool  # whether the next five are known
    timers: list[Timer]
    work: list[Work]
    is_listening: bool
    unawaited: set[str]  # addresses that were fetched, and whose answers no script waits for
    awaited: set[str]  # addresses of images, media and other files whose loading a script listens to

    @property
    def is_thin(self) -> bool:
        return self.prose < _THIN


async def read_page_state(tab: Tab, *, when_idle: bool = False) -> PageState:
    """Reads the main frame and its inner frames as one page. `when_idle` first lets it run what it has queued."""
    seen = await tab.top.call("pageState", tab.channel, tab.refresh_header, when_idle)
    inner = await _inner_frames(tab, seen)
    shown = [seen, *(each for each, is_shown in inner if is_shown)]
    everything = [seen, *(each for each, _ in inner)]
    stage, tab.has_much_text = _stage_of(seen), seen["prose"] >= _THIN
    for frame in shown[1:]:
        # A blank frame is often an advertisement. It counts in full only when the page has nothing else.
        counts_in_full = frame["scripted"] and (frame["spinner"] or not seen["prose"])
        stage = min(stage, max(_stage_of(frame), Stage.LOADING if counts_in_full else Stage.GAPS))
    pending = [each["pending"] for each in everything if each["pending"]]
    timers = [Timer(*timer) for each in pending for timer in each["timers"]]
    work = [Work(*item) for each in pending for item in each["work"]]
    for each in shown:
        if each["refresh"] and (each["refresh"][1] or _stage_of(each) <= Stage.LOADING):
            timers.append(Timer(each["refresh"][0], each["refresh"][0], False, False, 0))
            stage = min(stage, Stage.GAPS if each["prose"] < _THIN else Stage.FINISHED)
    return PageState(
        document=seen["document"],
        ready=seen["ready"],
        stage=max(stage, Stage.GAPS) if tab.ignores_loading_signs else stage,
        prose=sum(each["prose"] for each in shown),
        text=sum(each["text"] for each in shown),
        pieces=sum(each["pieces"] for each in shown),
        exact=hash(tuple(each["exact"] for each in shown)),
        shape=hash(tuple(each["shape"] for each in shown)),
        scripted=any(each["scripted"] for each in everything) or bool(timers or work) or tab.traffic.shows_scripts,
        has_spinner=any(each["spinner"] for each in shown),
        is_only_terse=seen["headings"] > 0
        and not any(each["spinner"] or each["hints"] or each["empty_mount"] or each["content_slots"] for each in shown),
        more_below=seen["spinner_below"],
        banner=seen["banner"],
        is_probed=seen["pending"] is not None,
        timers=timers,
        work=work,
        is_listening=any(each["listening"] for each in pending),
        unawaited={url for each in pending for (url,) in each["unawaited"]},
        awaited={url for each in pending for (url,) in each["awaited"]},
    )


async def _inner_frames(tab: Tab, top: Any) -> list[tuple[Any, bool]]:
    found: list[tuple[IsolatedWorld, Any, bool, int]] = [(tab.top, top, True, 0)]
    for parent, seen, parent_is_shown, depth in found:
        for number, is_shown in seen["frames"] if depth < MAX_FRAME_DEPTH else []:
            if len(found) > _FRAMES_WATCHED:
                break
            async with tab.skipping_if_gone(parent):
                world = await parent.child(number)
                if world.frame_id not in tab.silent_frames:
                    async with tab.skipping_if_gone(world):
                        inside = await world.call("pageState", tab.channel, None)
                        found.append((world, inside, is_shown and parent_is_shown, depth + 1))
    return [(seen, is_shown) for _, seen, is_shown, _ in found[1:]]


def _stage_of(seen: Any) -> Stage:
    prose = seen["prose"]
    expects_more = seen["spinner"] or seen["hints"] or seen["empty_mount"] or seen["slots"] or not seen["text"]
    if not prose and not seen["media"] and expects_more:
        return Stage.SHELL
    if seen["spinner"] or (seen["empty_main"] and prose < _RICH) or (seen["empty_mount"] and prose < _THIN):
        return Stage.LOADING
    gaps = seen["content_slots"] if prose >= _RICH else seen["slots"] + seen["hints"]
    return Stage.GAPS if gaps or seen["spinner_below"] or seen["empty_mount"] else Stage.FINISHED
