"""Recognising a table of owners: which columns hold the owner, the company and the share."""

import re
from dataclasses import dataclass

from graph_explorer.exchange.imports.tabular.columns import OWNED, OWNER, TableColumn
from graph_explorer.exchange.imports.tabular.headings import stem, suggested, words_of
from graph_explorer.exchange.imports.tabular.table import ParsedTable
from graph_explorer.model.types import Types
from graph_explorer.resolution.periods import date_role
from graph_explorer.resolution.shares import SHARE, parse_share

_OWNER_WORDS = r"""owners?|owned_by|held_by|(?:share|stock)?holders?|parent|investors?|ubo|psc|propietari[oa]s?|duenos?
    |accionistas?|socios?|titular|matriz|actionnaires?|associes?|proprietaire|gesellschafter|eigentumer|aktionar"""
_OWNER = re.compile(rf"(?:(?:beneficial|ultimate|direct|immediate)_)*(?:{_OWNER_WORDS})(?:_company|_entity)?", re.X)
_OWNED = re.compile(
    r"(?:(?:owned|target|child|investee|subsidiary|held)_)?(?:company|entity)(?:_owned|_held)?"
    r"|owned|owns|subsidiary|asset|investee|issuer|child|(?:sociedad_|empresa_)?participada|filiale?|gesellschaft"
)
_SHARE_WORDS = frozenset(
    """share stake shareholding holding ownership equity interest percent percentage pct participacion porcentaje
    participation pourcentage anteil beteiligung quota""".split()  # noqa: SIM905
)
_OTHER_FIGURES = re.compile(r"vot|class|type|price|value|count|number|date|start|end|since|from|until|rate|market")
_ON_THE_LINK = re.compile(r"(?:\w+_)?(?:shares?|class|role|source|notes?|comments?|voting|ownership|fuente)(?:_\w+)?")
_FIELD_NAMES = {
    "birth_date": re.compile(r"dob|born|(?:date_of_)?birth(?:_?date)?|fecha_(?:de_)?nacimiento"),
    "registry_number": re.compile(r"(?:(?:company|registry|registration|reg)_)*(?:number|no)|cif|siren"),
}
_OF_A_PERSON = ("birth_date", "nationality", "nacionalidad", "citizenship")
_DATE_NAMES = {"acquired": "start", "purchased": "start", "bought": "start", "sold": "end", "disposed": "end"}
INLINE_SHARE = re.compile(r"(.+?)[\s:,–-]*[(\[]?((?:[<>] ?)?(?<![0-9.,])[0-9][0-9.,%\s–-]{0,20}%)[)\]]?")


@dataclass(eq=False)
class OwnershipColumns:
    owned: TableColumn
    shares: dict[TableColumn, TableColumn | None]  # for each column of owners

    @property
    def parties(self) -> list[TableColumn]:
        return [*self.shares, self.owned]


def find_ownership(table: ParsedTable, types: Types) -> OwnershipColumns | None:
    """A table that has no shares must hold nothing but owners, companies and dates, or it is a list of contacts."""
    columns = [each for each in table.columns if each.read_as != "skip" and not each.relation]
    named = [each for each in columns if each.samples and (each.makes_nodes or not each.mapped)]
    owners = _with_role(columns, OWNER) or [each for each in named if _is_owner(each)]
    shares = _with_role(columns, SHARE) or [each for each in columns if each not in owners and _is_share(each)]
    others = [each for each in named if each not in owners and each not in shares]
    owned = _with_role(columns, OWNED) or [each for each in others if _OWNED.fullmatch(stem(each.heading))]
    owned = owned or [each for each in others if suggested(each.heading) == "Organization"]
    if bare := [each for each in others if suggested(each.heading) == "name" or stem(each.heading) == "person"]:
        if owners and not owned:
            owned = bare
        elif (
            owned and not owners and any(_SHARE_WORDS - {"percent", "pct"} & set(words_of(it.heading)) for it in shares)
        ):
            owners = bare[:1]
    if not owners or not owned:
        return None
    rest = [each for each in columns if each.samples and each not in (*owners, owned[0])]
    is_stated = shares or any(each.read_as in (OWNER, OWNED) for each in columns)
    has_inline = any(INLINE_SHARE.fullmatch(text[-300:]) for each in owners for text in each.samples)
    if not (is_stated or has_inline or all(map(_is_of_the_link, rest))):
        return None
    found = OwnershipColumns(owned[0], {each: _share_of(each, owners, shares) for each in owners})
    for column in found.parties:
        if not column.mapped:
            column.become(OWNED if column is found.owned else OWNER, types)
    for share in filter(None, found.shares.values()):
        share.become(SHARE, types)
    for column in rest:
        if column.read_as != SHARE:
            _assign(column, found, table, types)
    return found


def link_date(column: TableColumn) -> str | None:
    """Says whether the column holds a holding's `start`, `end` or `period`."""
    words = [
        each for each in words_of(column.heading) if each not in ("ownership", "holding", "held", "owned", "owner")
    ]
    bought_or_sold = next((_DATE_NAMES[each] for each in words if each in _DATE_NAMES), None)
    return date_role(column.name) or date_role("_".join(words)) or bought_or_sold


def _with_role(columns: list[TableColumn], role: str) -> list[TableColumn]:
    return [each for each in columns if each.read_as == role]


def _is_owner(column: TableColumn) -> bool:
    has_names = sum(any(map(str.isalpha, each)) for each in column.samples) > len(column.samples) / 2
    is_address = column.type is not None and column.type.natural_key not in (None, "domain")
    return has_names and not is_address and _OWNER.fullmatch(stem(column.heading)) is not None


def _is_share(column: TableColumn) -> bool:
    """`Shares` is a count unless it is written with a per cent sign."""
    words = words_of(column.heading)
    if column.mapped and column.name == SHARE:
        return True
    if column.mapped or any(map(_OTHER_FIGURES.match, words)):
        return False
    has_sign = "%" in column.heading or any("%" in each for each in column.samples)
    is_named = bool(_SHARE_WORDS.intersection(words))
    is_count = not has_sign and sum(each.isdigit() and not parse_share(each) for each in column.samples) * 2 > len(
        column.samples
    )
    about_shares = set(words) <= {"shares", "owned", "held", "of", "capital", "acciones", "de", "owner", "shareholder"}
    return (is_named and not is_count) or (has_sign and about_shares)


def _share_of(owner: TableColumn, owners: list[TableColumn], shares: list[TableColumn]) -> TableColumn | None:
    """In `Owner 1, Share 1, Owner 2, Share 2`, each share belongs to the owner before it."""
    if len(owners) == len(shares):
        return shares[owners.index(owner)]
    if len(owners) == 1:
        return max(shares, key=lambda each: sum(bool(parse_share(text)) for text in each.samples), default=None)
    end = min((each.index for each in owners if each.index > owner.index), default=10**6)
    return next((each for each in shares if owner.index < each.index < end), None)


def _is_of_the_link(column: TableColumn) -> bool:
    return not column.makes_nodes and bool(link_date(column) or _ON_THE_LINK.fullmatch(column.name))


def _assign(column: TableColumn, found: OwnershipColumns, table: ParsedTable, types: Types) -> None:
    """Gives the column to the owner or to the company. One that is given to neither describes the link."""
    first = next(iter(found.shares))
    before = next((each for each in reversed(found.shares) if each.index < column.index), first)
    if column.read_as in ("type", "relation") or (_is_of_the_link(column) and not column.convert):
        column.become("field", types)
    if _is_of_the_link(column):
        return
    word, _, rest = re.sub(r"_(?:s|[0-9]+)(?=_)", "", column.name).partition("_")
    name = column.name
    if rest and _OWNER.fullmatch(word):
        column.owner, name = before, rest
    elif rest and word in words_of(found.owned.heading):
        column.owner, name = found.owned, rest
    if column.owner or name not in ("no", "number"):  # alone, these number the rows
        name = next((field for field, spelling in _FIELD_NAMES.items() if spelling.fullmatch(name)), name)
    column.name = column.name if column.mapped else name
    if column.owner is None and (name in _OF_A_PERSON or name == "type"):
        column.owner = before
    column.owner = column.owner or next((it for it in (found.owned, before) if _decides(it, column, table)), None)
    if column.makes_nodes:
        column.owner = column.owner or before


def _decides(party: TableColumn, column: TableColumn, table: ParsedTable) -> bool:
    """Whether the rows of each party agree on this column, as they do on the party's own country."""
    seen: dict[str, str] = {}
    pairs = ((cells[party.index], cells[column.index]) for _, cells in table.rows())
    return all(seen.setdefault(name, value) == value for name, value in pairs if name and value)
