"""Main text and search on the held-out half of two benchmarks of saved pages, through the real command.

Usage: .venv/bin/python -m benchmarks.main_text [fetch_webpage | fetch_webpage_browser]
"""

import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from graph_explorer import Project
from tests.support.article_score import score
from tests.support.command import Gx
from tests.support.page_score import NEWS, samples, word_f1, words
from tests.support.shared_data import OFFLINE_HEADERS
from tests.support.site import Reply, Site


def main(enricher="fetch_webpage"):
    site, pages = Site(), samples(held_out=True)
    urls = [site.serve(f"/{each.id}", Reply(each.page, headers=OFFLINE_HEADERS)) for each in pages]
    with tempfile.TemporaryDirectory() as folder:
        # The pages name outside hosts. Their policy header stops requests, and a closed proxy stops preconnects.
        closed = Site()
        closed.close()
        env = {"GX_HOME": f"{folder}/home", "GX_PROJECT": f"{folder}/project", "GX_PROXY": closed.url("")}
        started = time.monotonic()
        command = Gx().start("run", enricher, *urls, "--delay", "0", "--json", env=env, stderr=None)
        tasks = json.loads(command.communicate()[0])["tasks"]
        seconds = time.monotonic() - started
        texts = [
            "".join(
                Path(each["path"]).read_text(encoding="utf-8") for each in task["captures"] if each["kind"] == "text"
            )
            for task in tasks
        ]
        with Project(env["GX_PROJECT"]) as project:
            report_search(project, pages, tasks)
    print(f"{enricher}: {len(tasks)} pages in {seconds:.0f} s, {dict(Counter(task['outcome'] for task in tasks))}")
    report_scores(pages, texts)
    for task in tasks:
        if task["outcome"] != "ok":
            print(task["target"]["label"], task["message"])


def report_scores(pages, texts):
    by_kind = defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        by_kind[page.kind].append((text, page.expected))
    news = by_kind.pop(NEWS)
    print("Zyte, {} pages: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(len(news), *score(news)))
    for kind, pairs in [("all", [pair for group in by_kind.values() for pair in group]), *sorted(by_kind.items())]:
        print(f"WCXB, {kind}, {len(pairs)} pages: F1 {mean(word_f1(*pair) for pair in pairs):.3f}")


def report_search(project, pages, tasks):
    """Searches for each phrase that WCXB marks as essential, once in quotes and once as loose words."""
    phrases = [
        (phrase.replace('"', " "), task["target"]["id"])
        for page, task in zip(pages, tasks, strict=True)
        for phrase in page.phrases
        if words(phrase)
    ]
    for name, form in (("in quotes", '"{}"'), ("as words", "{}")):
        missed = sum(
            id not in {node.id for node in project.find(form.format(phrase), limit=len(pages)).nodes}
            for phrase, id in phrases
        )
        print(f"Search {name} misses {missed} of {len(phrases)} essential phrases: {missed / len(phrases):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
