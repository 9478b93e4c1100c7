"""From the rows of a table of owners to `owns` links."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, ImportNotes
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.columns import TableColumn
from graph_explorer.exchange.imports.tabular.headings import words_of
from graph_explorer.exchange.imports.tabular.ownership_columns import INLINE_SHARE, OwnershipColumns, link_date
from graph_explorer.exchange.imports.tabular.sheets import Row
from graph_explorer.exchange.imports.tabular.table import ParsedTable
from graph_explorer.exchange.imports.tabular.values import is_company_name, split_names
from graph_explorer.messages import message
from graph_explorer.model.folding import fold
from graph_explorer.resolution.matching.names import organization_name
from graph_explorer.resolution.shares import OWNS, SHARE, parse_share
from graph_explorer.store.writing.observation import link_key

_BODY = re.compile(
    r"\b(?:trust|trustees|funds?|foundation|bank|banco|holdings?|group|grupo|partners|capital|investments?|ventures"
    r"|nominees|fundacion|stiftung|inversiones|ministry|government|state of|republic|council|authority|university)\b"
)
_STATED_BODY = re.compile(r"(?i)compan|corporat|organi|entity|legal|trust|fund|empresa|sociedad|jur[ií]dica")
_STATED_PERSON = re.compile(r"(?i)person|individual|natural|f[ií]sica")
_LONG_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
_BETWEEN_OWNERS = re.compile(r"(?:(?<=%)|(?<=%[)\]]))(?:\s*[,/\n]\s*|\s+(?:and|y|&)\s+)(?=[^\W\d])")


def is_organization_name(name: str) -> bool:
    return bool(is_company_name(name) or organization_name(name).legal_forms or _BODY.search(party_name(name)))


def party_name(name: str) -> str:
    """`Acme Ltd.` in one column and `ACME LIMITED` in the other are one company, or its chain would break."""
    words = re.findall(r"\w+", re.sub(r"(?<=\b\w)[./](?=\w\b)", "", fold(name)))  # S.A. and A/S are one word
    return " ".join(_LONG_FORMS.get(word, word) for word in words) or name


class OwnershipRows:
    def __init__(
        self, table: ParsedTable, columns: OwnershipColumns, remarks: ImportNotes, doubt: Callable[[str, int], None]
    ) -> None:
        self._table, self._columns, self._remarks, self._doubt = table, columns, remarks, doubt
        described = [each for each in table.columns if each.read_as in ("field", "number", "date", "notes", "tags")]
        self._on_link = {each: link_date(each) or each.name for each in described if each.owner is None}
        self._of_owner = {(each.owner, each.name): each for each in described}
        self._companies = {party_name(cells[columns.owned.index]) for _, cells in table.rows()}
        self._scale = {each: self._scale_of(each) for each in filter(None, columns.shares.values())}
        self._inline: dict[str, str] = {}  # the shares that this row writes after the owners' names

    def rows(self) -> Iterator[Row]:
        """A company that is named once stands for the rows directly below it."""
        owned, company, last_line = self._columns.owned.index, "", 0
        for line, cells in self._table.rows(self._remarks):
            has_share = any(each and cells[each.index] and cells[it.index] for it, each in self._columns.shares.items())
            if not cells[owned] and company and has_share and line == last_line + 1:
                cells[owned] = company
                self._doubt(message("owners.company_above"), line)
            company, last_line, self._inline = cells[owned], line, {}
            for column in self._columns.shares:
                if "%" in (text := cells[column.index]) and len(text) < 2_000:
                    cells[column.index] = "; ".join(
                        map(self._without_share, split_names(_BETWEEN_OWNERS.sub(";", text)))
                    )
            yield line, cells

    def type_of(self, column: TableColumn, name: str, cells: list[str]) -> str:
        def said(field: str) -> str:
            return cells[each.index] if (each := self._of_owner.get((column, field))) else ""

        if column is self._columns.owned or party_name(name) in self._companies or _STATED_BODY.search(said("type")):
            return "Organization"
        if _STATED_PERSON.search(said("type")) or said("birth_date"):
            return "Person"
        return "Organization" if said("registry_number") or is_organization_name(name) else "Person"

    def links(
        self, named: dict[TableColumn, list[ImportedNode]], cells: list[str], row: str, line: int
    ) -> list[ImportedLink]:
        stated = {name: each.value(cells[each.index]) for each, name in self._on_link.items() if cells[each.index]}
        links = []
        for column, share_column in self._columns.shares.items():
            owners, text = named[column], cells[share_column.index] if share_column else ""
            # One share for several owners does not say what each holds.
            shares = [text] if len(owners) == 1 else split_names(text)
            for number, owner in enumerate(owners):
                own = shares[number] if len(shares) == len(owners) else ""
                own, scale = self._inline.get(owner.identity.label, own), self._scale.get(share_column or column, 1)
                fields = stated | (self._share(own, scale, line) if own else {"joint_share": text} if text else {})
                links += [
                    ImportedLink(owner, OWNS, company, fields, row, line, link_key(fields))
                    for company in named[self._columns.owned]
                ]
        if not links and any(named[each] for each in self._columns.parties):
            self._doubt(message("table.one_end"), line)
        return links

    def _share(self, text: str, scale: int, line: int) -> dict[str, Any]:
        if text.casefold() in NOTHING:
            return {}
        if (share := parse_share(text)) is None:
            self._doubt(message("owners.row_share"), line)
        if share is None or share.exact is None:
            return {SHARE: text}
        number = float(f"{share.low * scale:.12g}")
        return {SHARE: int(number) if number.is_integer() else number}

    def _without_share(self, text: str) -> str:
        if found := INLINE_SHARE.fullmatch(text):
            self._inline[" ".join(found[1].split())] = found[2]
        return found[1] if found else text

    def _scale_of(self, column: TableColumn) -> int:
        """A spreadsheet keeps 60% as 0.6. Figures up to 1 are fractions if they make some company whole."""
        totals: Counter[str] = Counter()
        company = ""
        for _, cells in self._table.rows():
            company = cells[self._columns.owned.index] or company
            for text in (cells[each.index] for each in self._columns.shares.values() if each):
                if share := parse_share(text):
                    if share.high > 1 or "%" in text:
                        return 1
                    totals[company] += round(share.low * 1000)
        is_percent = "%" in column.heading or {"percent", "pct"} & set(words_of(column.heading))
        sums = set(totals.values())
        is_fraction = max(sums, default=0) in range(995, 1006) and (not is_percent or sums <= set(range(995, 1006)))
        if totals:
            self._remarks.warn(message("owners.fractions" if is_fraction else "owners.small", column=column.heading))
        return 100 if is_fraction else 1
