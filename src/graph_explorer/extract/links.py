"""The links of a page, and what each one stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote, urldefrag, urlsplit

from lxml.html import HtmlElement

from graph_explorer.extract.documents import FRAME, base_url, element_text, parse_html
from graph_explorer.extract.entities.addresses import emails, urls
from graph_explorer.extract.urls import resolve_url
from graph_explorer.model.normalise import (
    absolute_url,
    normalise_account,
    normalise_email,
    normalise_phone,
    normalise_url,
)
from graph_explorer.model.social import account_at

_ROUTE_MARKS = ("/", "!", "@")  # a fragment that starts so names another view, not a place in this one


@dataclass(frozen=True)
class Anchor:
    address: str  # absolute
    text: str
    locator: str


def anchors_of(dom: bytes, url: str) -> Iterator[Anchor]:
    """In the order of the page, without those that only jump within it."""
    root = parse_html(dom, url)
    for number, element in enumerate(root.xpath("//a[@href] | //area[@href]"), 1):
        href = element.get("href").strip()
        try:
            address = resolve_url(base_url(element), href)
            page, fragment = urldefrag(address)
        except ValueError:
            continue
        frame = next(element.iterancestors(FRAME), None)
        own = url if frame is None or not frame.get("data-url", "").startswith("http") else frame.get("data-url")
        stays_here = not href or href.startswith("#") or (fragment and page == resolve_url(own, ""))
        if fragment.startswith(_ROUTE_MARKS) or not stays_here:
            yield Anchor(
                _decode_protected_email(address), _anchor_text(element), f"(//a[@href] | //area[@href])[{number}]"
            )


def _anchor_text(element: HtmlElement) -> str:
    return element_text(element) or " ".join(element.xpath("string((@aria-label | @title | .//@alt)[.!=''])").split())


def _decode_protected_email(address: str) -> str:
    """Cloudflare rewrites `mailto:` links for its own script to restore: each byte is masked with the first."""
    if hidden := re.search(r"/cdn-cgi/l/email-protection#((?:[0-9a-f]{2}){2,})$", address):
        mask, *masked = bytes.fromhex(hidden[1])
        return f"mailto:{bytes(each ^ mask for each in masked).decode(errors='replace')}"
    return address


def node_keys_of_address(address: str) -> list[tuple[str, str]]:
    """The type and key of what an address stands for; nothing for a script or an app. InputError if it is malformed."""
    scheme, _, rest = address.partition(":")
    recipients = unquote(rest.partition("?")[0]).strip("/ ")
    match scheme.lower():
        case "mailto":
            written = (re.sub(r".*<|>.*", "", each) for each in re.split("[,;]", recipients) if each.strip())
            return [("Email", normalise_email(each)) for each in written]
        case "tel" | "sms" | "callto" if recipients:
            return [("Phone", normalise_phone(recipients.partition(";")[0]))]
        case "http" | "https":
            url = normalise_url(address)
            if urlsplit(url).hostname == "wa.me" and (number := urlsplit(url).path.strip("/+")).isdigit():
                return [("Phone", normalise_phone(f"+{number}"))]
            account = account_at(url)
            return [("Account", normalise_account(account))] if account else [("Url", url)]
    return []


def written_anchors(text: str) -> Iterator[Anchor]:
    """The addresses that a document spells out."""
    for each in sorted([*urls(text), *emails(text)], key=lambda each: each.start):
        address = absolute_url(each.value) if each.type == "Url" else f"mailto:{quote(each.value)}"
        yield Anchor(address, text[each.start : each.end], f"chars {each.start}-{each.end}")
