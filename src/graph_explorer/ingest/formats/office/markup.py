"""What the XML of Office and OpenDocument files has in common."""

from collections.abc import Callable
from typing import Any

from lxml import etree


def parse_xml(data: bytes) -> Any:
    """Entities are left alone, so a file cannot make the parser open another file or an address."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True)
    return etree.fromstring(data, parser)


def take_paragraphs(root: Any, text_of: Callable[[Any], str], tags: tuple[str, ...]) -> str:
    """A line for each paragraph. They are emptied, last first, so that one inside another is read only once."""
    lines = []
    for paragraph in reversed(list(root.iter(*tags))):
        lines.append(text_of(paragraph).strip())
        paragraph.clear(keep_tail=True)
    return "\n".join(filter(None, reversed(lines)))
