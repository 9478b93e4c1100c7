"""The key of a web address: one text for all the spellings that name one page."""

import re
import string

_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_PARTS = re.compile(r"([^/]*//[^/]*)([^?#]*)\??([^#]*)#?(.*)", re.DOTALL)
_MAY_DIFFER = re.compile(r"[%;=]|/[.(]")
# A server that cannot set a cookie writes the visitor's session into its links.
_SESSION_NAME = r"jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid"
_SESSION_IN_PATH = re.compile(rf"(?i);(?:{_SESSION_NAME})=[^/;]*|/\((?:[A-Z]\([\w-]+\))*S\(\w{{24}}\)\)(?=/)")
_SESSION_IN_QUERY = re.compile(rf"(?i)(?:{_SESSION_NAME})=.*")


def url_key(normalised: str) -> str:
    """Applies the equivalences of RFC 3986 to the result of `normalise_url`, and drops session ids."""
    if not _MAY_DIFFER.search(normalised):
        return normalised
    parts = _PARTS.fullmatch(re.sub(r"%(?![0-9A-F]{2})|%([0-9A-F]{2})", _plainest, normalised))
    if parts is None:
        return normalised
    site, path, query, fragment = parts.groups()
    path = _without_dot_segments(_SESSION_IN_PATH.sub("", path))
    query = "&".join(pair for pair in query.split("&") if not _SESSION_IN_QUERY.fullmatch(pair))
    fragment = fragment.partition(":~:")[0]  # the rest tells a browser which words to highlight
    return site + path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def _plainest(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return "%25"
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0]


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join(kept + [""] * (segments[-1:] in (["."], [".."])))
