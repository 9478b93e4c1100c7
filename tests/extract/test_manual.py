"""The manual's types are real ones."""

import re
from pathlib import Path

from graph_explorer.demo.site import practice_site
from graph_explorer.recipes.types_file import load_types
from tests.support.extracting import declare, extract

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(page):
    return re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_examples_of_the_reference_load():
    types = load_types("".join(examples("types.md")).encode())
    names = [each.name for each in types if each.recipe.fields]
    assert names == ["Profile", "RegisterEntry", "About", "Club", "Member"]


def test_the_types_that_the_manual_teaches_work_on_the_practice_site(project):
    declare(project, "".join(examples("teaching-a-site.md")[1:]))
    with practice_site(0) as origin:
        thread, feed = extract(project, f"{origin}/forum/berth-7"), extract(project, f"{origin}/feed")
    assert [post["id"] for post in thread.target.metadata["posts"]] == [f"post-{number}" for number in range(1, 9)]
    assert [node.type for node in thread.nodes] == ["Account"] * 4 + ["Document"]
    assert len(feed.target.metadata["entries"]) in (59, 60)  # the oldest drops off when a minute ends
    assert thread.warnings == feed.warnings == []
