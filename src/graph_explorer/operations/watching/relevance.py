"""Choosing the findings that are changes of content, and of those, the ones that the person asked to hear of."""

import re
from collections import Counter
from typing import Any

from graph_explorer.extract.changes.furniture import FILE_MARK
from graph_explorer.extract.changes.moments import DEADLINE
from graph_explorer.extract.changes.noise import labelled_parts, stable_address, words_of_name
from graph_explorer.model.captures import Capture
from graph_explorer.operations.watching.findings import Finding, Findings, Side
from graph_explorer.operations.watching.options import WatchOptions
from graph_explorer.operations.watching.page_changes import Pages

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?")
_SHORTEST_QUOTE = 3


class Relevance:
    def __init__(self, options: WatchOptions, pages: Pages, findings: Findings, paged: set[int]) -> None:
        self._options, self._pages = options, pages
        found = findings.reconciled()
        self._blank = _blank_columns(found, findings)
        found = [each for each in found if self._is_content(each)]
        distinct: dict[object, Finding] = {}
        for each in _told_once(found):  # what stands above a list, or a file in a margin, is the same on many pages
            values = repr((each.field, each.before and each.before.value, each.after and each.after.value))
            is_shared = each.node.id in paged or (each.kind == "text" and FILE_MARK in values)
            distinct.setdefault(values if is_shared else each, each)
        self.changes = list(distinct.values())

    def wanted(self, finding: Finding) -> bool:
        texts = [text for side in finding.sides for _, text in labelled_parts("", side.value)]
        texts += [finding.key or ""] if finding.field == "file" else []
        columns = self._columns(finding)
        names = [finding.field, *columns, *(f"{finding.field}.{each}" for each in columns)]
        return self._options.has_words(texts) and self._options.has_fields(names)

    def _is_content(self, finding: Finding) -> bool:
        if finding.field in self._options.mute:
            return False
        if finding.kind == "text" or finding.field == "file":
            return True
        if finding.kind == "link" and finding.field == "links_to":
            return any(self._shows(side.capture, side.value.get("text", "")) for side in finding.sides)
        return bool(self._columns(finding))

    def _columns(self, finding: Finding) -> list[str]:
        """The fields of a record that differ by more than noise. Any other value is its own only field."""
        old, new = (_by_column(finding.field, side) for side in (finding.before, finding.after))
        differing = [name for name in old | new if old.get(name) != new.get(name)]
        return [
            name
            for name in differing
            if name not in self._options.mute
            and not all(self._is_muted(side, values.get(name)) for side, values in _sides(finding, old, new))
            and (len(finding.sides) == 1 or not self._is_noise(finding, name, old.get(name), new.get(name)))
        ]

    def _is_noise(self, edit: Finding, name: str, old: Any, new: Any) -> bool:
        if (edit.field, name) in self._blank or name in ("node", "list_date"):
            return True
        if self._options.fields and self._options.has_fields([name, f"{edit.field}.{name}"]):
            return False  # the person asked for this very field, even if it is a counter
        before, after = edit.sides
        if Side.of(name, old, before.capture).content.matches(Side.of(name, new, after.capture).content):
            return True
        are_dates = all(isinstance(each, str) and _ISO_DATE.fullmatch(each) for each in (old, new))
        return are_dates and not DEADLINE.search(words_of_name(name)) and self._was_relative(old, before, after)

    def _was_relative(self, value: str, before: Side, after: Side) -> bool:
        """A type turns "3 hours ago" into a date, which then moves although the page never wrote that date out."""
        if not (before.capture and after.capture and before.capture.kind == after.capture.kind == "dom"):
            return False
        old, new = (self._pages.moments(each) for each in (before.capture, after.capture))
        written = Counter(each.text for each in old if not (each.is_relative or each.is_clock))
        gone = written - Counter(each.text for each in new)
        return any(each.is_relative for each in old) and not any(_may_state(text, value) for text in gone)

    def _is_muted(self, side: Side, value: Any) -> bool:
        if not self._options.mute or side.capture is None or side.capture.kind != "dom":
            return False
        page, texts = self._pages.content(side.capture), [text for _, text in labelled_parts("", value) if text]
        return bool(page.muted_text) and all(text in page.muted_text for text in texts)

    def _shows(self, capture: Capture | None, text: str) -> bool:
        """Whether a link is a part of the page's content, and not of a menu."""
        if capture is None or capture.kind != "dom":
            return True
        lines = self._pages.content(capture).lines
        return any(line.link_share and text in line.text for line in lines)


def _may_state(text: str, iso_date: str) -> bool:
    """Only another year or day rules it out. A time zone can move the day by one, and a time alone names no day."""
    numbers = set(map(int, re.findall(r"\d+", re.sub(r"\d\d?(:\d\d)+", "", text))))
    year, day = int(iso_date[:4]), int(iso_date[8:10])
    years, days = {each for each in numbers if each > 999}, {each for each in numbers if each <= 31}
    is_near = any(abs(each - day) <= 1 or abs(each - day) >= 27 for each in days)
    return (not years or year in years) and (not days or is_near)


def _by_column(field: str, side: Side | None) -> dict[str, Any]:
    if side is None:
        return {}
    return (
        {k: v for k, v in side.value.items() if k not in side.ignored}
        if isinstance(side.value, dict)
        else {field: side.value}
    )


def _sides(finding: Finding, old: dict[str, Any], new: dict[str, Any]) -> list[tuple[Side, dict[str, Any]]]:
    return [(side, values) for side, values in ((finding.before, old), (finding.after, new)) if side]


def _blank_columns(found: list[Finding], findings: Findings) -> set[tuple[str, str]]:
    """A field that every record of a list loses or gains at once comes from a selector that broke or was repaired."""
    edits = [each for each in found if each.kind == "record" and len(each.sides) == 2]
    sizes, blank = Counter(each.field for each in edits), Counter[tuple[str, str, bool]]()
    for each in edits:
        old, new = (_by_column(each.field, side) for side in each.sides)
        for name in old | new:
            had, has = (values.get(name) not in (None, []) for values in (old, new))
            blank[each.field, name, had] += had != has
    return {
        (field, name)
        for (field, name, _), count in blank.items()
        if 1 < count == sizes[field] and not findings.unchanged[field]
    }


def _told_once(found: list[Finding]) -> list[Finding]:
    """Drops the text that only shows a changed field, and the links and files that another change already names."""
    fields = [each for each in found if each.kind in ("field", "record") and each.field != "file"]
    written = " ".join(
        stable_address(text)
        for each in found
        if each.kind in ("record", "text")
        for side in each.sides
        for _, text in side.parts
    )

    def is_repeat(finding: Finding) -> bool:
        if finding.kind == "text":
            return any(each.node.id == finding.node.id and _quotes(finding, each) for each in fields)
        if finding.field == "links_to":
            return all(side.value.get("text") and side.value["text"] in written for side in finding.sides)
        return finding.field == "file" and len(finding.sides) == 1 and stable_address(finding.key or "") in written

    return [each for each in found if not is_repeat(each)]


def _quotes(text: Finding, field: Finding) -> bool:
    """Whether the text shows the field's value, which a type may have converted to a number or a date."""
    shown, value = (each.after or each.before for each in (text, field))
    if shown is None or value is None or isinstance(value.value, dict):
        return False
    written = str(value.value).removesuffix(".0")
    if _ISO_DATE.fullmatch(written):
        year, day = int(written[:4]), int(written[8:10])
        return any({year, day} <= set(map(int, re.findall(r"\d+", it.text))) for it in shown.content.moments)
    plain = re.sub(r"(?<=\d)[., \u202f](?=\d{3}\b)", "", shown.value)
    return written in shown.value or written in plain or (len(shown.value) > _SHORTEST_QUOTE and shown.value in written)
