"""Searching 100,000 pages of text, with snippets, and finding the mentions of known entities in them.

The words follow Zipf's law, with real English ones at the top. `--project DIR` keeps the project for the next run.
"""

import argparse
import random
import statistics
import tempfile
import time
from itertools import accumulate, product
from pathlib import Path

from graph_explorer import Capture, Reading, Visit
from graph_explorer.home.folder import Home
from graph_explorer.model.claims import Ref
from graph_explorer.model.clock import now
from graph_explorer.model.pages import TextPage, join_pages
from graph_explorer.operations.finding.search import find_nodes
from graph_explorer.operations.workspace import Workspace
from graph_explorer.resolution.mentions.finder import MentionFinder
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.observation import Observer

PAGES, WORDS_A_PAGE = 100_000, 300
_COMMON = "the of and to in that is for with was company payment contract there their then"
COMMON = _COMMON.split()
_SYLLABLES = ["".join(each) for each in product("bcdfghklmnprstvz", "aeiou")]
_made_up = random.Random(0)
VOCABULARY = list(
    dict.fromkeys([*COMMON, *("".join(_made_up.choices(_SYLLABLES, k=_made_up.randint(2, 5))) for _ in range(300_000))])
)
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def made_up_pages(count):
    """Each page is 30 lines from a stock of 300,000, which is much quicker than drawing every word."""
    draw = random.Random(1)
    lines = [
        " ".join(draw.choices(VOCABULARY, cum_weights=_WEIGHTS, k=10)) + "." for _ in range(min(count * 30, 300_000))
    ]
    for _ in range(count):
        yield "\n".join(draw.choices(lines, k=WORDS_A_PAGE // 10)).capitalize() + " “Señor”"


def fill(workspace, pages_each):
    store, pages = workspace.store, made_up_pages(PAGES)
    store.db.rows("PRAGMA synchronous = OFF")
    evidence = Evidence(store.evidence.folder, durable=False)
    with store.db.transaction():
        run = store.runs.add_run("import", "made-up documents", "person")
    for first in range(0, PAGES // pages_each, 200):
        with store.observe(Observer(run=run, origin="import")) as observation:
            for number in range(first, first + 200):
                data = join_pages(TextPage(next(pages), page + 1) for page in range(pages_each)).encode()
                place = {"url": f"https://files.example/{number}.pdf", "captured_at": now()}
                sha256 = evidence.put(data, "text/plain")
                text = Capture(kind="text", sha256=sha256, size=len(data), media_type="text/plain", **place)
                visit = Visit(final_url=place["url"], status=200, captures=(text,), **place)
                ClaimWriter(observation, workspace.types, "").write([Reading(visit, Ref("Document", place["url"]))])


def measure_searches(workspace):
    draw = random.Random(2)
    frequent, rare = VOCABULARY[20:500], VOCABULARY[2_000:10_000]
    searches = {
        "a rare word": draw.sample(rare, 20),
        "a word on 3 to 60% of the pages": draw.sample(frequent, 20),
        "a word on nearly every page": [*COMMON, *COMMON[:4]],
        "three such words": [" ".join(draw.sample(COMMON, 3)) for _ in range(20)],
        "a phrase of two such words": ['"{} {}"'.format(*draw.sample(COMMON, 2)) for _ in range(20)],
        "a common and a rare word": [f"{draw.choice(COMMON)} {draw.choice(rare)}" for _ in range(20)],
        "a common word, less a rare one": [f"{draw.choice(COMMON)} -{draw.choice(rare)}" for _ in range(20)],
        "the start of a word": [word[:4] for word in draw.sample(rare, 20)],
        "near spellings": [f"{word}~" for word in draw.sample(rare, 20)],
    }
    find_nodes(workspace, "first~")  # the first call builds the schemas
    everything = []
    for name, texts in searches.items():
        clock, cpu = [], []
        for text in texts:
            started = time.perf_counter(), time.process_time()
            found = find_nodes(workspace, text)
            clock.append(1000 * (time.perf_counter() - started[0]))
            cpu.append(1000 * (time.process_time() - started[1]))
            assert found.hits and all(hit.marks for hit in found.hits), text
        everything += zip(clock, cpu, strict=True)
        _report(name, clock, cpu)
    _report("all", *zip(*everything, strict=True))


def measure_mentions(workspace):
    draw, pages = (
        random.Random(3),
        [page.title() if n % 10 == 0 else page for n, page in enumerate(made_up_pages(1000))],
    )
    for count in (100, 1_000, 10_000):
        finder, started = MentionFinder(), time.process_time()
        for number in range(count):
            name = " ".join(draw.sample(VOCABULARY[50_000:], 2)).title()
            finder.add(number, workspace.types["Person"], name, {"email": f"{name.split()[0]}@mail.example"})
        indexed = time.process_time()
        found = sum(len(finder.find(page)) for page in pages)
        a_page = 1000 * (time.process_time() - indexed) / len(pages)
        print(f"  {count:6,} people: indexed in {indexed - started:.1f} s; {a_page:.2f} ms a page; {found} mentions")


def _report(name, clock, cpu):
    p95, cpu_p95 = (statistics.quantiles(each, n=20, method="inclusive")[-1] for each in (clock, cpu))
    print(f"  {name:34}median {statistics.median(clock):5.0f} ms, p95 {p95:5.0f} ms; CPU p95 {cpu_p95:5.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--pages-each", type=int, default=10, choices=(1, 10, 100), help="Pages in each document")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.project or Path(scratch, "project")
        is_new = not (folder / "graph.db").exists()
        with Workspace(folder, home=Home(Path(scratch, "home"))) as workspace:
            if is_new:
                fill(workspace, options.pages_each)
            print("The best 100 documents, their number and up to 200 snippets (the target is 200 ms at p95)")
            measure_searches(workspace)
            print("Finding mentions, in CPU time")
            measure_mentions(workspace)


if __name__ == "__main__":
    main()
