"""Whether a watch tells content from noise, on real saved pages that are changed mechanically.

Every night a page's own menus, counters, relative times, hidden inputs and scripts change, and it gets a clock and an
advertisement. On three nights one line of its annotated main text is also changed. The pages have no type.
"""

import argparse
import os
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from lxml import html

from graph_explorer import Project
from tests.support.page_score import samples
from tests.support.shared_data import OFFLINE_HEADERS
from tests.support.site import Reply, Site

PASSING = re.compile(
    r"(?i)\b\d+(?= (?:(?:comment|view|like|follower)s?|replies|(?:minute|hour|day|week|month)s ago)\b)"
)
NIGHTS = ("noise only", "a word edited", "a number edited", "a line removed")


def add_noise(root, night):
    for element in root.iter(html.etree.Element):
        if element.text and len(element.text.strip()) < 60:
            element.text = PASSING.sub(lambda found: str(int(found[0]) + night), element.text)
    for menu in root.xpath("//nav//ul"):
        menu.extend(menu[:night])
    for link in root.xpath("(//nav//a[normalize-space(text())])[last()]"):
        link.text = f"Section {'ABCDE'[night]}"
    for field in root.xpath("//input[@type='hidden']"):
        field.set("value", f"{night:032x}")
    for script in root.xpath("//script[not(@type) and not(@src)]"):
        script.text = f"{script.text or ''};var visit={night};"
    advert = ("Fly south", "Buy boots", "Learn Greek", "Rent a van", "Eat figs")[night]
    root.body.append(html.fragment_fromstring(f'<div class="ad-slot"><p>{advert} today</p></div>'))
    root.body.append(html.fragment_fromstring(f"<p>Generated on 2031-01-1{night} 02:0{night}:17</p>"))


def content_lines(root, sample):
    """Three elements whose text is in the annotated main text and nowhere else. The second has a number."""
    expected, whole = (" ".join(each.split()) for each in (sample.expected, root.body.text_content()))
    texts = {each: " ".join((each.text or "").split()) for each in root.body.iter("p", "li", "td", "div", "span", "a")}
    lines = [each for each, text in texts.items() if len(text) > 30 and text in expected and whole.count(text) == 1]
    random.Random(sample.id).shuffle(lines)
    numbered = next((each for each in lines if re.search(r"\d", each.text)), None)
    others = [each for each in lines if each is not numbered and len(each) == 0] + [None, None]
    return others[0], numbered, others[1]


def page_at(sample, night):
    """The page on that night, and whether its content differs from that of the night before."""
    root = html.document_fromstring(sample.page, html.HTMLParser(encoding="utf-8"))
    lines = content_lines(root, sample)
    edits = (
        lambda text: re.sub(r"[^\W\d]{3,}", "never", text, count=1),
        lambda text: re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), text, count=1),
        lambda text: "",
    )
    for line, edit in list(zip(lines, edits, strict=True))[: max(night - 1, 0)]:
        if line is not None:
            line.text = edit(line.text)
    add_noise(root, night)
    return html.tostring(root, encoding="utf-8"), night > 1 and lines[night - 2] is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true", help="use the half that may be tuned on, and list errors")
    parser.add_argument("--every", type=int, default=2, help="take every Nth page")
    options = parser.parse_args()
    site, pages = Site(), samples(held_out=not options.development)[:: options.every]

    def serve(night):
        served = {each.id: page_at(each, night) for each in pages}
        headers = OFFLINE_HEADERS | {"Content-Type": "text/html; charset=utf-8"}
        return {site.serve(f"/{id}", Reply(body, headers=headers)): is_news for id, (body, is_news) in served.items()}

    with tempfile.TemporaryDirectory(prefix="gx-benchmark-") as scratch:
        os.environ["GX_HOME"] = str(Path(scratch, "home"))
        with Project(Path(scratch, "project")) as project:
            first = project.run("fetch_webpage", list(serve(0)), delay_s=0)
            read = {each.target.metadata["url"]: each.target.id for each in first.tasks if each.outcome == "ok"}
            project.watch_add("pages", first.id)
            for night, name in enumerate(NIGHTS, 1):
                news, found = serve(night), defaultdict(list)
                for change in (each for alert in project.watch_run().alerts for each in alert.changes):
                    found[change.node].append(change)
                judged = {url: found[node] for url, node in read.items() if news[url] or night == 1}
                once = sum(len(each) == 1 for each in judged.values())
                print(
                    f"{name}: {sum(map(bool, judged.values()))} of {len(judged)} pages reported, {once} as one change"
                )
                for url, changes in judged.items() if options.development else ():
                    if len(changes) != news[url]:
                        print(
                            " ",
                            url,
                            [(each.field, str(each.before)[:150], str(each.after)[:150]) for each in changes[:4]],
                        )


if __name__ == "__main__":
    main()
