"""Reading the statements of a Wikidata item."""

import re

from graph_explorer import JsonReply
from graph_explorer.enrichers._registers.entries import reworded

_DATE_LENGTHS = {9: 4, 10: 7, 11: 10}  # by precision: a year, a month, a day


def statements(item: JsonReply, prop: str) -> list[JsonReply]:
    """Those that have a value and are not deprecated, the preferred ones first."""
    kept = [each for each in item["claims"][prop] if each["rank"].text != "deprecated" and each["mainsnak.datavalue"]]
    return sorted(kept, key=lambda each: each["rank"].text != "preferred")


def best_statements(item: JsonReply, prop: str) -> list[JsonReply]:
    found = statements(item, prop)
    return [each for each in found if each["rank"].text == found[0]["rank"].text]


def value_of(snak: JsonReply) -> JsonReply:
    """A text, an item's id, an amount, or a date that is no more exact than its precision."""
    value = snak["datavalue.value"]
    if "time" in value:
        date = re.match(r"\+(\d{4}-\d\d-\d\d)", value["time"].text)
        return reworded(value, date[1][: _DATE_LENGTHS.get(min(value["precision"].value, 11), 0)] if date else "")
    return value["id"] or value["amount"] or value


def link_fields(statement: JsonReply) -> dict[str, str]:
    start, end, amount = (value_of(statement["qualifiers"][each][0]).text for each in ("P580", "P582", "P1107"))
    is_percent = statement["qualifiers.P1107.0.datavalue.value.unit"].text.endswith("/Q11229")
    share = f"{float(amount) * (1 if is_percent else 100):g}%" if amount else ""
    return {"start": start, "end": end, "share": share}


def has_undated_end(statement: JsonReply) -> bool:
    return statement["qualifiers.P582.0.snaktype"].text == "somevalue"


def label_of(item: JsonReply) -> JsonReply:
    labels = item["labels"]
    language = next((each for each in ("en", "mul", "es", *(labels.value or ())) if labels[each]), None)
    return labels[language]["value"] if language else item["id"]


def is_human(item: JsonReply) -> bool:
    return any(value_of(each["mainsnak"]).text == "Q5" for each in statements(item, "P31"))
