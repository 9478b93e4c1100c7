"""The cases of the benchmark of repair: fields chosen on a real page, its redesign, and the right answers."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import urlsplit

from benchmarks import redesigns
from benchmarks.redesigns import MARK, another_page, html, numbered
from graph_explorer.extract.documents import element_text, is_shown, parse_html
from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.pointing.marks import select, stable_classes
from graph_explorer.recipes.reading.saved import saved_page
from graph_explorer.recipes.repair.agreement import cells
from graph_explorer.recipes.repair.history import data_of
from graph_explorer.recipes.repair.pages import Area, IndexedPage, squeezed
from tests.support.shared_data import SHARED_DATA

MAX_ELEMENTS = 3000
Columns = dict[str, list[str]]


@dataclass
class Case:
    fields: list[Field]  # those that the redesign broke
    before: list[bytes]
    after: list[bytes]
    unseen: bytes
    right: dict[str, list[Columns]]  # by field, on the first page of `after` and on `unseen`


def real_pages(half: str) -> Iterator[tuple[str, object]]:
    """A site that has a page with an even number is for tuning. The other sites are reported."""
    listed = json.loads(gzip.decompress((SHARED_DATA / "pages" / "ground-truth.json.gz").read_bytes()))
    sites = {name: (urlsplit(each["url"]).hostname or name).removeprefix("www.") for name, each in listed.items()}
    tuning = {site for name, site in sites.items() if int(name) % 2 == 0}
    for name in (name for name, site in sorted(sites.items()) if (site in tuning) == (half == "tuning")):
        root = parse_html(gzip.decompress((SHARED_DATA / "pages" / "html" / f"{name}.html.gz").read_bytes()))
        for each in root.xpath("//script | //style | //noscript"):
            each.drop_tree()
        if root.find("body") is not None and sum(1 for _ in root.iter()) <= MAX_ELEMENTS:
            yield name, numbered(root)


def page_of(markup: bytes) -> IndexedPage:
    saved = saved_page(markup, "https://site.example/page", "text/html", "2026-06-01T00:00:00+00:00")
    return IndexedPage(saved.visit, lambda _: markup)


def reading(page: IndexedPage, field: Field) -> Columns:
    columns = defaultdict(list)
    for column, value in cells(data_of(Area.of(page).read(*field.rules))):
        columns[column].append(squeezed(value))
    return columns


def fields_of(root) -> Iterator[Field]:
    """Three single values, the first date with a `datetime`, the longest list of records, and the first table."""
    for selector in _named_texts(root.body, 3):
        yield Field(selector, (Rule(css=selector),))
    for each in root.xpath("(//time[@datetime][@class])[1]"):
        if (names := stable_classes(each)) and select(root, selector := f"time.{names[0]}") == [each]:
            yield Field("date", (Rule(css=selector, convert="date"),))
    kinds = Counter(f"{each.tag}.{names[0]}" for each in root.body.iter() if (names := stable_classes(each)))
    for selector in (kind for kind, count in kinds.most_common() if 4 <= count <= 60):
        rows = select(root, selector)
        columns = _named_texts(rows[0], 3) if len({row.getparent() for row in rows}) == 1 else {}
        if records := _records("list", selector, rows, columns):
            yield records
            break
    for table in root.xpath("(//table[not(.//table)][not(.//*[@colspan or @rowspan])][.//tr[4]/td[3]])[1]"):
        selector = "".join(f".{name}" for name in stable_classes(table)[:1]) or "table"
        rows = [row for row in select(root, f"{selector} tr") if row.find("td") is not None]
        columns = [f"td:nth-child({number})" for number in (1, 2, 3)]
        if select(root, selector) == [table] and (records := _records("table", f"{selector} tr", rows, columns)):
            yield records


def case_of(root, fields: list[Field], change: str, pairs: int, seed: int) -> Case:
    rules = [field.rules[0] for field in fields if not field.rules[0].convert]
    rows = [row for rule in rules if rule.fields for row in _elements(root, rule)]
    singles = [each for rule in rules if not rule.fields for each in select(root, rule.css)]
    columns = [it for rule in rules for each in rule.fields for row in rows for it in select(row, each.rules[0].css)]
    values, listed = ({each.get(MARK) for each in group} for group in (singles + columns, rows))
    before = [root, *(another_page(root, values, listed, seed + number) for number in range(1, pairs))]
    # Between the two captures, a third of the values change on the last page, unless it is the only one.
    after = [*before[:-1], another_page(before[-1], values, set(), seed + 8, share=1 / 3)] if pairs > 1 else before
    changed = []
    for page in map(deepcopy, [*after, another_page(root, values, listed, seed + 9)]):
        shown = [element_text(each) for each in page.iter() if each.get(MARK) in values]
        getattr(redesigns, change)(page, seed, *([shown[::2][:8]] if change == "echoed" else []))
        changed.append(page)
    marked = [page_of(redesigns.tostring(each, encoding="utf-8")) for each in (changed[0], changed[-1])]
    right = {each.name: [reading(page, _by_marks(root, each)) for page in marked] for each in fields}
    broken = [each for each in fields if reading(marked[0], each) != right[each.name][0]]
    return Case(broken, list(map(html, before)), list(map(html, changed[:-1])), html(changed[-1]), right)


def _records(name: str, selector: str, rows, columns) -> Field | None:
    varying = [each for each in columns if len({element_text(it) for row in rows for it in select(row, each)}) > 2]
    own = tuple(Field(each, (Rule(css=each),)) for each in varying)
    return Field(name, (Rule(css=selector, many=True, fields=own),)) if own[1:] else None


def _named_texts(scope, most: int) -> dict[str, object]:
    """Up to `most` short texts, spread over `scope`, that a class identifies. A person would select them by it."""
    found, texts = {}, set()
    counts = Counter((each.tag, name) for each in scope.iter() for name in set(each.get("class", "").split()))
    for element in scope.iterdescendants():
        if not (names := stable_classes(element)) or len(element) > 1 or counts[element.tag, names[0]] > 1:
            continue
        text, selector = element_text(element), f"{element.tag}.{names[0]}"
        is_content = not element.xpath("ancestor-or-self::*[self::nav or self::footer or self::svg or self::button]")
        is_plain = 3 <= len(text) <= 150 and text not in texts and is_content and is_shown(element)
        if is_plain and select(scope, selector) == [element]:
            found[selector] = element
            texts.add(text)
    return dict(list(found.items())[:: max(1, len(found) // most)][:most])


def _elements(root, rule: Rule) -> list:
    return [each for each in select(root, rule.css) if each.tag != "tr" or each.find("td") is not None]


def _by_marks(root, field: Field) -> Field:
    """A field that reads the same elements by their numbers, in any redesign."""

    def marked(rule: Rule, elements) -> Rule:
        numbers = " ".join(each.get(MARK) for each in elements)
        xpath = f'.//*[contains(" {numbers} ", concat(" ", @{MARK}, " "))]'
        inner = ((each, [it for row in elements for it in select(row, each.rules[0].css)]) for each in rule.fields)
        columns = tuple(Field(each.name, (marked(each.rules[0], found),)) for each, found in inner)
        return Rule(xpath=xpath, many=rule.many, convert=rule.convert, fields=columns)

    return Field(field.name, (marked(field.rules[0], _elements(root, field.rules[0])),))
