"""What each column of a table holds: recognised from its heading and its values, or as the person mapped it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from graph_explorer.exchange.imports.items import ImportNotes
from graph_explorer.exchange.imports.tabular import cells, headings
from graph_explorer.exchange.imports.tabular.values import fits, is_company_name, split_values, type_named
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.recognise import recognise
from graph_explorer.model.types import NodeType, Types

ANY = "any"  # each cell is a node of the type that it looks like
OWNER, OWNED = "owner", "owned"  # the two ends of an `owns` link
ROLES = (
    *(ANY, "field", "number", "date", "tags", "notes", "first_name", "last_name", "type", "relation", "skip"),
    *(OWNER, OWNED, "share"),
)
_STYLES: dict[str, cells.Convert] = {
    "number:point": partial(cells.to_number, "."),
    "number:comma": partial(cells.to_number, ","),
    "date:dmy": partial(cells.to_date, "dmy"),
    "date:mdy": partial(cells.to_date, "mdy"),
    "date:serial": cells.from_serial,
}
_CHECKED = ("Email", "Phone", "IPAddress", "Domain", "Url")


@dataclass(eq=False)
class TableColumn:
    index: int
    heading: str
    name: str  # of the field that it fills
    samples: list[str] = field(default_factory=list)
    read_as: str = "field"  # a type's name, or one of ROLES
    type: NodeType | None = None
    mapped: bool = False
    convert: cells.Convert | None = None
    relation: str | None = None
    owner: "TableColumn | None" = None  # the node column that it describes, where its heading says so

    @property
    def makes_nodes(self) -> bool:
        return self.type is not None or self.read_as in (ANY, OWNER, OWNED)

    def value(self, text: str) -> Any:
        converted = self.convert(text) if self.convert else None
        return text if converted is None else converted

    def become(self, read_as: str, types: Types) -> None:
        self.read_as, self.type = read_as, None if read_as in ROLES else types[read_as]


def recognise_column(column: TableColumn, types: Types, remarks: ImportNotes, prefers_point: bool) -> None:
    meant = headings.suggested(column.heading)
    if headings.SECRETS.intersection(headings.words_of(column.heading)):
        column.read_as = "skip"
        remarks.warn(message("table.passwords_skipped", column=column.heading))
    elif read_as := _by_values(column, meant, types) or _by_heading(column, meant, types):
        column.become(read_as, types)
    elif meant == "registry_number":
        column.name = meant
    elif not headings.KEPT_AS_TYPED.intersection(headings.words_of(column.heading)):
        _recognise_figures(column, remarks, prefers_point, ("date", "number"))


def map_column(column: TableColumn, choice: str, types: Types, remarks: ImportNotes, prefers_point: bool) -> None:
    """`choice` is a type or a role, then perhaps a colon and a relation, a field's name or a style."""
    word, _, detail = (each.strip() for each in choice.partition(":"))
    role = {"ignore": "skip", "": "skip", "tag": "tags", "note": "notes"}.get(word.lower(), word.lower())
    column.mapped = True
    if word not in types and role in ROLES:
        column.become(role, types)
    elif node_type := type_named(word, types):
        column.become(node_type.name, types)
    else:
        known = [*(each.name for each in types), *ROLES]
        hint = suggestion(word, known) or message("table.known_roles", roles=ROLES)
        raise InputError(joined(message("table.unknown_role", column=column.heading, role=word), hint))
    if column.makes_nodes:
        column.relation = detail or None
    elif role == "field" and detail:
        column.name = detail.lstrip("@") or column.name
    elif detail:
        if f"{role}:{detail}" not in _STYLES:
            raise InputError(message("table.unknown_style", style=choice, known=_STYLES))
        column.convert = _STYLES[f"{role}:{detail}"]
    elif role in ("number", "date"):
        _recognise_figures(column, remarks, prefers_point, (role,))


def _by_values(column: TableColumn, meant: str | None, types: Types) -> str | None:
    samples = column.samples
    if not samples:
        return None
    # Under a plain `Email`, one good address makes the rest bad rows. `Email sent` needs more.
    is_plain = len(set(headings.words_of(column.heading)) - {"address", "number", "name"}) == 1
    if meant in _CHECKED and sum(fits(each, types[meant]) for each in samples) > (
        0 if is_plain else 0.4 * len(samples)
    ):
        is_a_date = meant == "Phone" and all(cells.to_date("dmy", each) for each in samples)
        if not is_a_date and (meant != "Domain" or not any("/" in each.rstrip("/")[8:] for each in samples)):
            return meant
    kinds = Counter(_looks_like(each, types) for each in samples)
    typed = len(samples) - kinds.pop("text", 0)
    if typed < 0.6 * len(samples) or (meant in ("Organization", "Account") and set(kinds) == {"Domain"}):
        return None
    if len(kinds) == 1:
        return ANY if meant == ANY and typed < len(samples) else next(iter(kinds))
    return "Url" if set(kinds) == {"Url", "Domain"} and meant is None else "Account" if meant == "Account" else ANY


def _looks_like(text: str, types: Types) -> str:
    return recognise(split_values(text[:2000], types["Email"])[0] if "@" in text else text[:2000])


def _by_heading(column: TableColumn, meant: str | None, types: Types) -> str | None:
    samples = column.samples
    own = next((each for each in types if each.name.casefold() == column.name.replace("_", "")), None)
    if own is not None and not own.built_in and (own.natural_key is None or all(fits(each, own) for each in samples)):
        return own.name
    has_words = sum(any(map(str.isalpha, each)) for each in samples) >= 0.5 * len(samples)
    is_answer = bool(samples) and {each.lower() for each in samples} <= {"yes", "no", "true", "false", "y", "n", "x"}
    match meant:
        case "name" if has_words:
            return "Organization" if sum(map(is_company_name, samples)) > len(samples) / 2 else "Person"
        case "Person" | "Organization" | "Account" | "first_name" | "last_name" if has_words and not is_answer:
            return meant
        case "Identifier" | "tags" | "relation":
            return meant
        case "type" if samples and sum(bool(type_named(each, types)) for each in samples) >= 0.8 * len(samples):
            return meant
    return None


def _recognise_figures(column: TableColumn, remarks: ImportNotes, prefers_point: bool, kinds: tuple[str, ...]) -> None:
    is_dated = kinds == ("date",) or not headings.DATE_WORDS.isdisjoint(headings.words_of(column.heading))
    if "date" in kinds and is_dated and column.samples and all(map(cells.from_serial, column.samples)):
        column.read_as, column.convert = "date", cells.from_serial
        remarks.warn(
            message(
                "table.day_numbers",
                column=column.heading,
                number=column.samples[0],
                date=cells.from_serial(column.samples[0]),
            )
        )
        return
    for kind in kinds:
        try:
            if kind == "date":
                column.convert = cells.date_reader(column.samples, is_dated or column.name in ("from", "to"))
            else:
                column.convert = cells.number_reader(column.samples, prefers_point)
        except cells.AmbiguousError as error:
            example, one, other = error.args
            remarks.warn(message("table.ambiguous", column=column.heading, example=example, one=one, other=other))
            return
        if column.convert is not None:
            column.read_as = kind
            return
