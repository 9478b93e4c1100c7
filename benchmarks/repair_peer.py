"""Scrapling's adaptive selectors on the cases of repair.py. It runs in an environment of its own."""

import json
import sys
import tempfile
from pathlib import Path

from scrapling.parser import Selector


def text_of(element) -> str:
    return "".join("".join(element._root.xpath(".//text()[not(parent::script or parent::style)]")).split())


def with_similar(found) -> list:
    """Scrapling remembers one element for a selector, and `find_similar` is its way from one to a list."""
    if not found:
        return []
    order = {each: number for number, each in enumerate(found[0]._root.getroottree().iter())}
    return sorted([found[0], *found[0].find_similar()], key=lambda each: order[each._root])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number, line in enumerate(sys.stdin):
            case = json.loads(line)
            options = {"adaptive": True, "storage_args": {"storage_file": str(Path(folder, f"{number}.db"))}}
            old, new, unseen = (Selector(each, url="https://site.example/", **options) for each in case["pages"])
            answers = {}
            for name, selector in case["selectors"].items():
                old.css(selector, identifier=name, auto_save=True)
                found = [page.css(selector, identifier=name, adaptive=True) for page in (new, unseen)]
                ways = [found] if name.endswith("|") else [found, list(map(with_similar, found))]
                answers[name] = [[list(map(text_of, elements)) for elements in way] for way in ways]
            print(json.dumps(answers), flush=True)


if __name__ == "__main__":
    main()
