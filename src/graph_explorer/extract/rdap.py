"""What an RDAP reply (RFC 9083) says of a domain or a network. Each piece comes with its JSON path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

_EVENTS = {"registration": "registered", "expiration": "expires", "last changed": "last_changed"}
_NETWORK_FIELDS = {
    "name": "network_name",
    "handle": "network_handle",
    "startAddress": "network_start",
    "endAddress": "network_end",
    "country": "country",
}
_WITHHELD = re.compile(
    r"(?i)redacted|withheld|not disclosed|data protected|gdpr masked|please query|not available from|masking enabled"
    r"|^(?:n/?a|none|registration private|private (?:person|registrant|registration|whois)|domain admin(?:istrator)?)$"
)


@dataclass(frozen=True, kw_only=True)
class Contact:
    path: str
    roles: list[str]
    name: str
    is_person: bool
    organisation: str
    address: str
    emails: list[str]
    phones: list[str]
    registrar_id: str | None  # IANA's, the same in every registry


def rdap_fields(reply: Json) -> Iterator[tuple[str, Any, str]]:
    for number, event in _objects(reply, "events"):
        if event.get("eventAction") in _EVENTS and event.get("eventDate"):
            yield _EVENTS[event["eventAction"]], event["eventDate"], f"events[{number}]"
    if reply.get("status"):
        yield "registry_status", reply["status"], "status"
    if reply.get("objectClassName") == "ip network":
        yield from ((field, reply[key], key) for key, field in _NETWORK_FIELDS.items() if reply.get(key))


def rdap_name_servers(reply: Json) -> Iterator[tuple[str, str]]:
    for number, server in _objects(reply, "nameservers"):
        if name := server.get("ldhName") or server.get("unicodeName"):
            yield str(name), f"nameservers[{number}]"


def rdap_contacts(holder: Json, path: str = "") -> Iterator[Contact]:
    """The contacts, with nested ones such as an abuse desk. Placeholders for withheld data are left out."""
    for number, entity in _objects(holder, "entities"):
        here = f"{path}entities[{number}]"
        card = _card(entity)
        ids = (each.get("identifier") for _, each in _objects(entity, "publicIds") if "IANA" in str(each.get("type")))
        yield Contact(
            path=here,
            roles=[str(role) for role in entity.get("roles") or ["contact"]],
            name=_first(card, "fn"),
            is_person=_first(card, "kind") == "individual",
            organisation=_first(card, "org"),
            address=_first(card, "adr"),
            emails=[each for each in card.get("email", []) if "@" in each],  # not the address of a contact form
            phones=[each.partition(";")[0] for each in card.get("tel", [])],
            registrar_id=next(ids, None),
        )
        yield from rdap_contacts(entity, f"{here}.")


def rdap_registrar_link(reply: Json) -> str | None:
    links = (each for _, each in _objects(reply, "links") if each.get("rel") == "related")
    return next((each.get("href") for each in links if each.get("type") == "application/rdap+json"), None)


def rdap_truncations(reply: Json) -> list[str]:
    notes = (str(each.get("type")) for key in ("notices", "remarks") for _, each in _objects(reply, key))
    return [each for each in notes if "truncated" in each]


def _card(entity: Json) -> dict[str, list[str]]:
    """A jCard (RFC 7095) as lists of texts."""
    card: dict[str, list[str]] = {}
    match entity.get("vcardArray"):
        case [_, list(entries)]:
            for entry in entries:
                match entry:
                    case [str(name), parameters, _, *values]:
                        label = parameters.get("label") if isinstance(parameters, dict) else None
                        if text := _card_text(values) or _card_text(label):
                            card.setdefault(name.lower(), []).append(text)
    return card


def _card_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_card_text, value)))
    text = ", ".join(str(value or "").strip().splitlines())
    return "" if _WITHHELD.search(text) else text


def _first(card: dict[str, list[str]], name: str) -> str:
    return next(iter(card.get(name, [])), "")


def _objects(holder: Json, key: str) -> list[tuple[int, Json]]:
    return [(number, each) for number, each in enumerate(holder.get(key) or []) if isinstance(each, dict)]
