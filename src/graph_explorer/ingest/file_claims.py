"""What a file says of itself: its properties, who sent and received it, and where it was taken."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from graph_explorer.ingest.content import ContactCard, FileContent, FileMetadata
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Citation, Claim, Link, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import NORMALISERS
from graph_explorer.model.types import NaturalKey

_ALSO_SERVED = ("date", "media_type")


def property_claims(content: FileContent, file: Capture) -> Iterator[Claim]:
    metadata, scanned = content.metadata, [page for page in content.pages if page.ocr_language]
    confidences = [page.ocr_confidence for page in scanned if page.ocr_confidence is not None]
    values: dict[str, dict[str, Any]] = {
        "content": {
            "media_type": file.media_type,
            "size": file.size,
            "page_count": max((page.number or 0 for page in content.pages), default=0) or None,
            "unread": content.problem and content.problem.kind,
        },
        "mail headers" if metadata.parties else "document properties": {
            "title": metadata.title,
            "author": metadata.author,
            "date": metadata.created,
            "modified": metadata.modified,
            "message_id": metadata.message_id,
            "camera": metadata.camera,
        },
        "OCR": {
            "ocr_pages": [page.number for page in scanned if page.number],
            "ocr_language": ", ".join(dict.fromkeys(str(page.ocr_language) for page in scanned)),
            "ocr_confidence": round(fmean(confidences), 2) if confidences else None,
        },
    }
    for locator, fields in values.items():
        citation = Citation(file, locator)
        # The same bytes always say the same, so a download that words one of these otherwise is no rival.
        stated = ((name, value) for name, value in fields.items() if value not in (None, "", []))
        yield from (
            Value(name, value, citation, volatile=("*",) if name in _ALSO_SERVED else ()) for name, value in stated
        )


def link_claims(metadata: FileMetadata, file: Capture, mailbox: str) -> Iterator[Claim]:
    """`mailbox` stands for the place that a mail came from."""
    yield from _mail_claims(metadata, file, mailbox)
    for number, card in enumerate(metadata.contacts, 1):
        yield from _contact_claims(card, number, Citation(file, f"card {number}"))
    if metadata.coordinates:
        latitude, longitude = (round(each, 6) for each in metadata.coordinates)
        name, citation = f"{latitude:.6f}, {longitude:.6f}", Citation(file, "GPS position")
        place = Ref("Location", name, key=f"geo:{latitude:.6f},{longitude:.6f}")
        yield Link(None, "taken_at", place, citation, {"date": metadata.created} if metadata.created else {})
        yield from (Value("latitude", latitude, citation, place), Value("longitude", longitude, citation, place))


def _mail_claims(metadata: FileMetadata, file: Capture, mailbox: str) -> Iterator[Claim]:
    """The name beside an address is whatever the sender typed, so it stays on the link and makes no Person."""
    for party in metadata.parties:
        address = (party.address or party.name or "").strip("'")  # Outlook quotes one, and may keep it as a name
        if _is_valid("email", address):
            other = Ref("Email", address)
        elif name := party.name or party.address:
            # Exchange keeps only the names of colleagues, so the same few recur in thousands of messages.
            other = Ref("Person", name, key=f"mailbox:{mailbox}:{name.casefold()}")
        else:
            continue
        stated = {"date": metadata.created, "name": party.name, "role": party.role}
        fields = {name: value for name, value in stated.items() if value}
        relation = "sent_by" if party.role == "from" else "sent_to"
        yield Link(None, relation, other, Citation(file, f"{party.role.title()} header"), fields)


def _contact_claims(card: ContactCard, number: int, citation: Citation) -> Iterator[Claim]:
    """A card with no name but its company's is that company's card. One with no name at all gives only contacts."""
    company = Ref("Organization", card.organization) if card.organization else None
    holder = company if card.name in ("", card.organization) else Ref("Person", card.name, local_key=str(number))
    if holder:
        yield Link(None, "mentions", holder, citation)
        stated = {"job_title": card.job_title, "birth_date": card.birth_date}
        stated |= {"email": next(iter(card.emails), None), "phone": next(iter(card.phones), None)}
        yield from (Value(name, value, citation, holder) for name, value in stated.items() if value)
    if company and holder != company:
        yield Link(holder, "works_at", company, citation)
    kinds: dict[NaturalKey, list[str]] = {"email": card.emails, "phone": card.phones}
    for kind, values in kinds.items():
        for value in (each for each in values if _is_valid(kind, each)):
            yield Link(holder, f"has_{kind}" if holder else "mentions", Ref(kind.title(), value), citation)


def _is_valid(kind: NaturalKey, text: str) -> bool:
    try:
        NORMALISERS[kind](text)
    except InputError:
        return False
    return True
