"""Documents that a page shows in a viewer. They are in neither its DOM nor its text."""

import re

from graph_explorer.extract.documents import base_url, parse_html
from graph_explorer.extract.urls import resolve_url
from graph_explorer.messages import message

_HAS_A_VIEWER = re.compile(rb"(?i)<(?:embed|object|i?frame)\s")
_VIEWERS = (
    "//embed[@src] | //object[@data or param[@name='src']]"
    " | //*[self::iframe or self::frame][contains(translate(@src, 'PDF', 'pdf'), '.pdf') or @type='application/pdf']"
)
_MEDIA = re.compile(r"(?i)(?:image|audio|video)/.*|.*(?:flash|\.(?:svg|png|jpe?g|gif|webp|swf|mp[34]|webm)(?:[?#].*)?)")
_MOST_NAMED = 20


def embedded_file_warnings(dom: bytes, url: str) -> list[str]:
    if not _HAS_A_VIEWER.search(dom):
        return []
    addresses: dict[str, None] = {}
    for viewer in parse_html(dom, url).xpath(_VIEWERS):
        written = viewer.xpath("normalize-space(@src | @data | param[@name='src']/@value)")
        if written and not (_MEDIA.fullmatch(viewer.get("type", "")) or _MEDIA.fullmatch(written[:2000])):
            addresses[resolve_url(base_url(viewer), written)] = None
    named = [each for each in addresses if each.startswith("http")]
    warnings: list[str] = [message("content.embedded_file", url=each) for each in named]
    if len(warnings) > _MOST_NAMED:
        warnings[_MOST_NAMED:] = [message("content.more_embedded_files", count=len(named) - _MOST_NAMED)]
    if any(each.startswith(("blob:", "data:")) for each in addresses):
        warnings.append(message("content.embedded_data"))
    return warnings
