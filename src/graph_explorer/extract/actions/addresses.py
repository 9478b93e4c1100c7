"""What an address alone says about whether opening it acts."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from graph_explorer.extract.actions.vocabulary import any_of, command, plain_words
from graph_explorer.extract.crawling.addresses import is_file_address

# The parameters by which a single script is told what to do.
_COMMAND_PARAMETER = re.compile(r"(?i)_?(?:a|act|action|do|op|cmd|command|mode|task|method|func|sa|event|wc-ajax|go)")
_TOKEN_PARAMETER = re.compile(
    r"(?i).*(?:csrf|xsrf|nonce|sesskey|sesc|authenticity|verificationtoken|formhash|logouthash|post_?key|form_?key).*"
    r"|_?(?:xf|security|form|auth|action|one_?time|confirm|confirmation)?[_-]?token|auth|hash|fkey|otp"
)
_XENFORO_TOKEN = re.compile(r"\d{9,},[0-9a-f]{32}")
_SCRIPT = re.compile(r"(?i)\.(?:php\d?|aspx?|ashx|jsp|cgi|pl|cfm|do|action|s?html?|json)$")
_DOWNLOAD = re.compile(r"(?i)download|attachment|/files?\b")
_BASKET = re.compile(r"(?i)(?:cart|basket|wishlist)[^/]*[?&](?:action|do)=(?:add|update|clear|empty)")
_IDENTIFIER = re.compile(r"(?:.*-|.*\D\.)?\d+|[0-9a-f-]{16,}|@.+")
_OWNERS = re.compile(r"(?i)u|users?|members?|people|profiles?|accounts?|posts?|threads?|topics?|comments?|groups?")
_PAGING = re.compile(r"(?i)page|p|start|offset|lang|sort|order|v|list|t|utm_\w+|ref|source")
_OFF = ("0", "false", "no")
_LONGEST_NAME = 60


def names_an_action(url: str) -> bool:
    """Only a whole part of the path or a whole parameter counts, so /news/how-to-delete-your-account does not."""
    parts = urlsplit(url)
    route, _, inner_query = parts.fragment.partition("?") if parts.fragment[:1] in ("/", "!") else ("", "", "")
    pairs = parse_qsl(f"{parts.query}&{inner_query}".replace(";", "&"), keep_blank_values=True)
    is_aimed = any(not _PAGING.fullmatch(name) for name, _ in pairs)
    # Some software keeps its route in the query: index.php?threads/5/watch, or ?route=account/logout.
    routes = [name for name, _ in pairs if "/" in name]
    routes += [value for name, value in pairs if name in ("r", "route", "_route") or (name == "q" and "/" in value)]
    routes += [value for name, value in pairs if name == "title" and ":" in value]
    paths = [unquote(parts.path), route, *routes]
    if _BASKET.search(f"{parts.path}?{parts.query}"):
        return True
    return any(_path_acts(each, is_aimed) for each in paths) or any(_parameter_acts(*each) for each in pairs)


def has_one_time_token(url: str) -> bool:
    """A site adds a token to the links that change something. A signed address of a file is only a download."""
    parts = urlsplit(url)
    if is_file_address(url) or _DOWNLOAD.search(parts.path):
        return False
    return any(_is_token(*each) for each in parse_qsl(parts.query.replace(";", "&")))


def without_tokens(url: str) -> str:
    """The address as it is shown in lists, since a token belongs to the login."""

    def masked(pair: re.Match[str]) -> str:
        return f"{pair[1]}=REDACTED" if _is_token(unquote(pair[1]), unquote(pair[2])) else pair[0]

    return re.sub(r"(?<=[?&;])([^=&;#]+)=([^&;#]*)", masked, url)


def _is_token(name: str, value: str) -> bool:
    return bool((_TOKEN_PARAMETER.fullmatch(name) and len(value) >= 6) or _XENFORO_TOKEN.fullmatch(value))


def _words(name: str) -> str:
    return plain_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if len(name) <= _LONGEST_NAME else ""


def _path_acts(path: str, is_aimed: bool) -> bool:
    segments = [_SCRIPT.sub("", each.partition(";")[0]) for each in path.split("/") if each]
    for number, segment in enumerate(segments):
        before, after = segments[:number], segments[number + 1 :]
        is_special_page = ":" in segment  # MediaWiki's Special:UserLogout
        words = _words(segment.rpartition(":")[2])
        is_subject = bool(re.fullmatch(any_of("addresses", "subjects"), "".join(before[-1:]).lower()))
        is_subject = is_subject or any(re.fullmatch(any_of("addresses", "manuals"), each.lower()) for each in before)
        has_item = any(map(_IDENTIFIER.fullmatch, [*before[-1:], *after[:2]]))
        is_dated = re.fullmatch(r".*\b(?:19|20)\d\d/\d\d(?:/\d\d)?", "/".join(before))
        if is_dated or (is_subject and not (is_aimed or has_item or is_special_page)):
            continue
        with_next = f"{words} {_words(after[0])}" if after else words
        if command("addresses", "certain").fullmatch(words) or re.fullmatch(any_of("addresses", "certain"), with_next):
            return True
        is_owned = len(before) >= 2 and _OWNERS.fullmatch(before[-2]) and not after
        is_video = words == "watch" and not (is_owned or any(map(_IDENTIFIER.fullmatch, before[-1:])))
        is_aimed_here = has_item or is_owned or (is_aimed and not after) or (words == "follow" and len(after) == 1)
        if is_aimed_here and not is_video and command("addresses", "verbs").fullmatch(words):
            return True
    return False


def _parameter_acts(name: str, value: str) -> bool:
    if _COMMAND_PARAMETER.fullmatch(name):
        words = _words(value.rpartition(".")[2])  # Joomla's task=user.logout
        return any(command("addresses", each).fullmatch(words) for each in ("certain", "verbs"))
    if value.lower() in ("logout", "logoff", "signout") and name.lower() not in ("q", "s", "query", "search", "tag"):
        return True
    is_item = value.isdecimal() or value in ("up", "down", "topic", "topics", "forum", "forums", "all")
    words = _words(name)
    is_verb = is_item and words not in ("block", "page block", "rate", "pin", "hide", "del")
    is_verb = is_verb and re.fullmatch(any_of("addresses", "verbs"), words) is not None
    return value.lower() not in _OFF and bool(is_verb or command("addresses", "certain").fullmatch(words))
