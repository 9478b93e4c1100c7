"""The named measurements of each line, from which the model tells main text from the rest.

Every measurement of a group of lines is a difference of running totals, so the work is linear in the page's size.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import mul

from lxml.html import HtmlElement

from graph_explorer.extract.content.kinds import declared_kinds
from graph_explorer.extract.content.layout import ROLES, LayoutBox, Line

Features = dict[str, list[float]]  # for each name, a value for each line

PROSE_BYTES = 100
_REGION_BYTES = (100, 500, 2500)  # a line's regions are its smallest containers that add this much text to it
_WINDOWS = (1, 4, 15)
_SENTENCE_END = re.compile(r"[.!?。！？؟।][\"'”’»)\]]*$")
_WORD = re.compile(r"\w+")
_ROLE_GROUPS = {
    "site_frame": ("nav", "footer", "aside", "dialog", "named_menu", "named_bottom", "named_side", "named_overlay"),
    "extra": ("named_comments", "named_related", "named_share", "named_promotion", "named_filter", "control"),
}


class Shares:
    """Answers how much of any run of lines has a quality, such as being a link."""

    def __init__(self, lines: list[Line], amounts: Iterable[float]) -> None:
        self.amounts = list(amounts)
        self._sizes = [0, *accumulate(line.size for line in lines)]
        self._sums = [0, *accumulate(line.size * amount for line, amount in zip(lines, self.amounts, strict=True))]

    def of_run(self, start: int, end: int) -> float:
        start, end = max(start, 0), min(end, len(self.amounts))
        return (self._sums[end] - self._sums[start]) / max(1, self._sizes[end] - self._sizes[start])

    def of_page(self, start: int, end: int) -> float:
        """The part of the page's total that lies in the run."""
        return (self._sums[end] - self._sums[start]) / max(1, self._sums[-1])


def line_features(root: HtmlElement, lines: list[Line], article: str) -> Features:
    """`article` is the text that an article extractor chose. It counts as one vote."""
    votes = _found_in(article, lines)
    qualities = {
        "voted": Shares(lines, votes),
        "link": Shares(lines, (line.link_share for line in lines)),
        "prose": Shares(lines, ((line.size >= PROSE_BYTES) * (1 - line.link_share) for line in lines)),
    }
    features = dict(_of_text(root, lines)) | dict(_of_roles(lines, qualities["prose"]))
    features |= dict(_of_place(lines, qualities["prose"], qualities["voted"]))
    sizes = [0, *accumulate(line.size for line in lines)]
    regions = {least: _regions(lines, sizes, least) for least in _REGION_BYTES}
    for least, boxes in regions.items():
        features[f"region{least}_size"] = [sizes[box.end] - sizes[box.start] for box in boxes]
        features[f"region{least}_line_size"] = [(sizes[b.end] - sizes[b.start]) / (b.end - b.start) for b in boxes]
        features[f"region{least}_depth"] = [line.box.depth - b.depth for line, b in zip(lines, boxes, strict=True)]
        features[f"region{least}_place"] = [(at - b.start + 0.5) / (b.end - b.start) for at, b in enumerate(boxes)]
        twins = Counter(box.path for box in set(boxes))
        features[f"region{least}_twins"] = [twins[box.path] for box in boxes]
    for name, shares in qualities.items():
        features |= {f"{name}{suffix}": values for suffix, values in _of_surroundings(lines, shares, regions)}
    return features


def _of_text(root: HtmlElement, lines: list[Line]) -> Iterator[tuple[str, list[float]]]:
    texts = [line.text for line in lines]
    yield "size", [line.size for line in lines]
    yield "ends_sentence", [bool(_SENTENCE_END.search(text)) for text in texts]
    yield "ends_open", [text.endswith(("...", "…", "…]")) - text.endswith(":") for text in texts]
    yield "digits", [sum(map(str.isdigit, text[:200])) / len(text[:200]) for text in texts]
    yield "capitals", [sum(map(str.isupper, text[:200])) / len(text[:200]) for text in texts]
    yield "has_price", [bool(re.search(r"[$€£¥₹]\s?\d|\d\s?€", text)) for text in texts]
    yield "has_notice_sign", [bool(re.search(r"[©|»→@]", text)) for text in texts]
    repeats, first = Counter(texts), {text: at for at, text in reversed(list(enumerate(texts)))}
    yield "repeats", [repeats[text] for text in texts]
    yield "is_repeat", [first[text] < at for at, text in enumerate(texts)]
    words = [set(_WORD.findall(text.lower())) for text in texts]
    for name, path in (("title", "//title"), ("description", "//meta[@name='description']/@content")):
        stated = set(_WORD.findall(root.xpath(f"string({path})").lower()))
        yield f"in_{name}", [len(each & stated) / max(1, len(each)) for each in words]
        yield f"has_{name}", [len(each & stated) / max(1, len(stated)) for each in words]
    declared = declared_kinds(root)
    for kind in ("article", "thread", "product", "list"):
        yield f"declares_{kind}", [kind in declared] * len(lines)


def _of_roles(lines: list[Line], prose: Shares) -> Iterator[tuple[str, list[float]]]:
    """A line's value for a role is the share of the page's prose inside the element that has it, or -1."""
    values = {role: [-1.0] * len(lines) for role in ROLES}
    for at, line in enumerate(lines):
        for role, box in line.box.roles.items():
            values[role][at] = prose.of_page(box.start, box.end)
    yield from values.items()
    # A wrapper of the whole page may be called "has-sidebar", so a role counts as far as its element is small.
    for name, roles in _ROLE_GROUPS.items():
        rows = zip(*(values[role] for role in roles), strict=True)
        yield name, [max((1 - each for each in row if each >= 0), default=0) for row in rows]
    for role in ("main", "article", "named_body"):
        largest = max(values[role])
        yield f"outside_{role}", [largest * (each < 0) for each in values[role]]


def _of_place(lines: list[Line], prose: Shares, voted: Shares) -> Iterator[tuple[str, list[float]]]:
    places = range(len(lines))
    yield "place", [at / len(lines) for at in places]
    yield "prose_before", [prose.of_page(0, at) for at in places]
    yield "voted_before", [voted.of_page(0, at) for at in places]
    yield "voted_after", [voted.of_page(at + 1, len(lines)) for at in places]
    both = Shares(lines, map(mul, prose.amounts, voted.amounts))
    yield "page_prose_voted", [both.of_run(0, len(lines)) / (prose.of_run(0, len(lines)) or 1)] * len(lines)
    title = next((at for at, line in enumerate(lines) if "h1" in line.box.roles and not line.link_share), None)
    yield "lines_after_h1", [10_000 if title is None else at - title for at in places]


def _regions(lines: list[Line], sizes: list[int], least: int) -> list[LayoutBox]:
    regions = []
    for line in lines:
        box = line.box
        while box.parent and sizes[box.end] - sizes[box.start] < least + line.size:
            box = box.parent
        regions.append(box)
    return regions


def _of_surroundings(
    lines: list[Line], shares: Shares, regions: dict[int, list[LayoutBox]]
) -> Iterator[tuple[str, list[float]]]:
    """A quality of the line itself, of its neighbours, of its containers, and of the lines that are styled like it."""
    yield "", shares.amounts
    for reach in _WINDOWS:
        yield f"_{reach}_before", [shares.of_run(at - reach, at) for at in range(len(lines))]
        yield f"_{reach}_after", [shares.of_run(at + 1, at + 1 + reach) for at in range(len(lines))]
    for least, boxes in regions.items():
        yield f"_in_region{least}", [shares.of_run(box.start, box.end) for box in boxes]
        yield f"_held_by_region{least}", [shares.of_page(box.start, box.end) for box in boxes]
    held: defaultdict[int, float] = defaultdict(float)
    total: defaultdict[int, float] = defaultdict(float)
    for line, amount in zip(lines, shares.amounts, strict=True):
        held[line.box.path] += amount * line.size
        total[line.box.path] += line.size
    whole = max(1, sum(held.values()))
    yield "_in_style", [held[line.box.path] / total[line.box.path] for line in lines]
    yield "_held_by_style", [held[line.box.path] / whole for line in lines]


def _found_in(text: str, lines: list[Line]) -> list[float]:
    """How much of each line occurs in the text, in runs of three words. A shorter line must be a line of it too."""
    known = {*_triples(_WORD.findall(text)), *(tuple(_WORD.findall(line)) for line in re.split(r"[\n|]", text))}
    shares = []
    for line in lines:
        words = _WORD.findall(line.text)
        runs = _triples(words) or [tuple(words or [line.text])]
        shares.append(sum(run in known for run in runs) / len(runs))
    return shares


def _triples(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))
