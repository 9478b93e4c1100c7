"""Finding the nodes that are at one postal address."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.model.folding import fold
from graph_explorer.resolution.addresses import parse_address
from graph_explorer.resolution.field_values import as_list

_ADDRESS_WORDS = ("addr", "adres", "anschrift", "direcci", "domicil", "indirizzo", "morada", "endere", "street")
_ADDRESS_FIELD = re.compile("|".join((*_ADDRESS_WORDS, "registered_office")), re.IGNORECASE)
_OTHER_FIELD = re.compile(
    r"mail|correo|web|url|wallet|(?<![a-z])(?:ip|mac)(?![a-z])|(?:2|_id|_as_typed)$", re.IGNORECASE
)
_TOWN_FIELD = re.compile(r"(?:^|_)(?:city|town|locality|ciudad|ville|stadt|ort)$", re.IGNORECASE)
_POSTCODE_FIELD = re.compile(r"(?i)(?:^|_)(?:post(?:al)?_?code|zip(?:_?code)?|plz|cp|codigo_postal|código_postal)$")


class AddressUse(NamedTuple):
    """A Location node that is the address, or another node with the address in one of its fields."""

    node: int
    field: str | None  # None for a Location
    text: str


class _Parsed(NamedTuple):
    use: AddressUse
    key: str
    longer_keys: list[str]  # with the town and the postcode that other fields give
    locality: tuple[str, ...]  # the town, the postcode and the country; each can be empty


def shared_addresses(db: Database) -> list[list[AddressUse]]:
    """Returns the uses of each address that more than one node has."""
    parsed = [each for row in _nodes_with_addresses(db) for each in _addresses_of(*row)]
    written_whole = {each.key for each in parsed}
    by_key = defaultdict(list)
    for each in parsed:
        by_key[next((key for key in each.longer_keys if key in written_whole), each.key)].append(each)
    groups = (group for same_key in by_key.values() if len(same_key) > 1 for group in _split_by_locality(same_key))
    return [group for group in groups if len({use.node for use in group}) > 1]


def _nodes_with_addresses(db: Database) -> Iterator[tuple[Any, ...]]:
    """A page that describes an entity is left out, since the address is that entity's."""
    likely = " OR ".join(f"metadata LIKE '%{word}%'" for word in _ADDRESS_FIELD.pattern.split("|"))
    return db.execute(
        f"""SELECT id, family, label, metadata FROM nodes WHERE visible AND family NOT IN ('Email', 'IPAddress')
            AND (family = 'Location' OR {likely}) AND NOT (family = 'Url' AND EXISTS (
                SELECT 1 FROM visible_links WHERE from_node = nodes.id AND relation = 'about')) ORDER BY id"""
    )


def _addresses_of(node: int, family: str, label: str, stored: str) -> Iterator[_Parsed]:
    metadata = json.loads(stored)
    if family == "Location":
        uses = [AddressUse(node, None, str(metadata.get("full") or metadata.get("address") or label))]
    else:
        fields = [name for name in metadata if _ADDRESS_FIELD.search(name) and not _OTHER_FIELD.search(name)]
        fields = [name for name in fields if not _TOWN_FIELD.search(name) and not _POSTCODE_FIELD.search(name)]
        uses = [
            AddressUse(node, name, each) for name in fields for each in as_list(metadata[name]) if isinstance(each, str)
        ]
    town, postcode = (
        next((str(value) for name, value in metadata.items() if pattern.search(name)), "")
        for pattern in (_TOWN_FIELD, _POSTCODE_FIELD)
    )
    for use in uses:
        if address := parse_address(use.text):
            endings = (f"{postcode} {town}", town) if town or postcode else ()
            longer = [whole.key for each in endings if (whole := parse_address(f"{use.text}, {each}"))]
            locality = ("".join(filter(str.isalnum, fold(each))) for each in (town, postcode, address.country or ""))
            yield _Parsed(use, address.key, [key for key in longer if key != address.key], tuple(locality))


def _split_by_locality(same_key: list[_Parsed]) -> list[list[AddressUse]]:
    """Two towns can each have a 1 High Street, so a part of the locality on which the nodes differ keeps them apart."""
    differing = [part for part in range(3) if len({each.locality[part] for each in same_key} - {""}) > 1]
    groups = defaultdict(list)
    for each in same_key:
        groups[tuple(each.locality[part] for part in differing)].append(each.use)
    return list(groups.values())
