"""Pages whose final text is known, and `gx run` on them."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import PARTS, Cost, measure
from tests.support.command import GX
from tests.support.page_kinds import ARTICLE, KINDS, PLATFORM_KINDS, final_text, serve_kinds
from tests.support.site import Site, page

SERVERS = 7  # a browser opens only six connections to each. Prime, so that every kind meets every server


@dataclass(frozen=True)
class Page:
    url: str
    kind: str

    def is_in(self, html: str) -> bool:
        return final_text(self.kind) in html


@dataclass(frozen=True)
class Reading:
    """One program's pass over some pages."""

    pages: int
    complete: int
    cost: Cost
    wrongly_called_complete: int = 0

    @property
    def rate(self) -> float:
        return self.complete / self.cost.seconds

    @property
    def share(self) -> float:
        return self.complete / self.pages

    def __str__(self) -> str:
        cpu = ", ".join(f"{part} {1000 * self.cost.cpu[part] / self.pages:.0f}" for part in PARTS)
        return (
            f"{self.rate:5.2f} complete pages/s, {self.complete}/{self.pages}; "
            f"CPU ms a page: {cpu}; other load {self.cost.others:.0%}"
        )


@contextmanager
def served(kinds: Sequence[str], count: int) -> Iterator[list[Page]]:
    """`count` distinct addresses that take the kinds in turn. The kind `article` is a static page of some length."""
    sites = [Site() for _ in range(SERVERS)]
    try:
        routes = [(site, serve_kinds(site, KINDS | PLATFORM_KINDS)) for site in sites]
        yield [_page(*routes[number % SERVERS], kinds[number % len(kinds)], number) for number in range(count)]
    finally:
        for site in sites:
            site.close()


def _page(site: Site, urls: dict[str, str], kind: str, number: int) -> Page:
    if kind == "article":
        body = page(f"<article><h1>Report {number}</h1>{ARTICLE * 8}<p>{final_text(kind)}</p></article>")
    else:
        # No two pages have the same bytes, or their evidence would be written only once.
        body = site.routes[urls[kind].removeprefix(site.url(""))].replace("</title>", f" {number}</title>")
    return Page(site.serve(f"/{kind}/{number}", body), kind)


def read_with_gx(pages: list[Page], *options: object, memory: bool = False) -> Reading:
    """From a new app folder and project, start-up included. A page counts if its stored DOM has the final text."""
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "pages.txt")
        listed.write_text("\n".join(each.url for each in pages))
        command = [GX, "run", "fetch_webpage_browser", "--from", listed, "--json", *options]
        env = {"GX_HOME": f"{folder}/home", "GX_PROJECT": f"{folder}/project"}
        cost = measure(command, env, memory=memory, exit_codes=(0, 1))
        complete, wrong, shortfalls = 0, 0, Counter()
        for each, task in zip(pages, json.loads(cost.output)["tasks"], strict=True):
            doms = [Path(capture["path"]) for capture in task["captures"] if capture["kind"] == "dom"]
            has_it = any(each.is_in(dom.read_text(encoding="utf-8")) for dom in doms)
            says_so = task["outcome"] == "ok" and task["complete"]
            complete += has_it and says_so
            wrong += says_so and not has_it
            if not (has_it and says_so):
                shortfalls[f"{each.kind}: {task['outcome']}. {task['message']} {' '.join(task['warnings'])}"] += 1
    for shortfall, count in shortfalls.most_common(5):
        print(f"    {count} × {shortfall}")
    return Reading(len(pages), complete, cost, wrong)


def on_default_settings() -> tuple[object, ...]:
    """The options that lift only the politeness to each host, so that the number of tabs follows the load."""
    return "--per-host", 64, "--delay", 0


def at_a_time(count: int) -> tuple[object, ...]:
    """The options that lift the pause and the limit for each host, which no peer has by default."""
    return "--concurrency", count, "--per-host", count, "--delay", 0
