"""What the form of an address suggests: a date, a sort order, a session, or one more of many alike."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

Pair = tuple[str, str]

_PAGING = re.compile(r"(?i)p|pg|page\w*|pagina|seite|start|offset|from|skip|after|before|cursor|next")
_PAGE_IN_PATH = re.compile(r"(?i)/page[-/]?\d+/?$")
_PRESENTATION = re.compile(
    r"(?i)(?:sort\w*|order_?(?:by|dir|way)|ordering|orden|sortierung|tri)=.*|(?:order|o)=\D*|\w+=(?:asc|desc)"
    r"|(?:per_?page|page_?size|limit)=\d+|(?:view|display|layout|mode)=(?:list|grid|table|compact|print)"
    r"|(?:print|printable|replytocom|hilit|highlight)=.*|s[kd]=[a-z]|[CO]=[NMSDA]"
)
_YEAR = r"(?:1[6-9]|2\d)\d\d"
_MONTH = r"(?:0?[1-9]|1[0-2]|w\d\d?|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
_DATE = rf"{_YEAR}(?:[-/_.]{_MONTH}(?:[-/_.]\d\d?)?|[01]\d(?:[0-3]\d)?)"
_DATE_PARAMETER = re.compile(r"(?i)(?:.*[_-])?(?:date|day|week|month|year|y|ym|time|fecha|mes|jahr|monat|mois|annee)")
_CALENDAR = re.compile(r"(?i)[ck]alend|agenda")


@dataclass(frozen=True)
class AddressShape:
    segments: tuple[str, ...]
    filters: frozenset[Pair]  # the parameters that choose neither the page of a list nor its presentation
    template: str  # shared by the addresses that differ only in numbers, values and a last name
    unsorted: str  # the address without its presentation
    is_plain: bool  # it has no parameter of presentation
    listing: str  # shared by the pages of one list
    sessionless: str  # the address without its opaque values
    opaque_places: tuple[str, ...]  # where those stood
    is_dated: bool


def is_opaque(value: str) -> bool:
    """Whether a value looks drawn at random, rather than counted or written."""
    return bool(re.fullmatch(r"(?=.*\d)(?:[0-9a-fA-F]{6,}|[A-Za-z0-9]{8,}|[\w-]{20,})|0\.\d{6,}", value)) and not (
        value.isdecimal() and len(value) < 9
    )


@lru_cache(maxsize=100_000)
def shape_of(key: str) -> AddressShape:
    """`key` is a result of `page_key`."""
    path, _, query = key.partition("?")
    segments = tuple(filter(None, unquote(path).split("/")[1:]))
    pairs = parse_qsl(query, keep_blank_values=True)
    content = [each for each in pairs if not _PRESENTATION.fullmatch("=".join(each))]
    if re.search(r"\d", "".join(segments)):  # the path names the thread, and the parameter only a place in it
        content = [each for each in content if each[0] not in ("post", "comment", "msg")]
    filters = {(name, one) for name, value in content if not _PAGING.fullmatch(name) for one in value.split(",")}
    general = ["N" if re.search(r"\d", each) else each for each in segments]
    if len(general) > 1 and not pairs:
        general[-1] = "*"
    places = [name for name, value in pairs if is_opaque(value)]
    places += ["/".join(general[:number]) + "/" for number, each in enumerate(segments) if is_opaque(each)]
    steady = [each for each in segments if not is_opaque(each)], [each for each in pairs if not is_opaque(each[1])]
    is_dated = (
        re.search(rf"(?i)[/_-]{_DATE}(?:/|\.\w+)?$|/{_YEAR}/?$", path)
        or any(re.fullmatch(_DATE, value) or (_DATE_PARAMETER.fullmatch(name) and value) for name, value in pairs)
        or (_CALENDAR.search(key.partition("/")[2]) and re.search(r"[=/]-?\d+(?:/?$|&)", key))
    )
    return AddressShape(
        segments=segments,
        filters=frozenset(filters),
        template=f"{'/'.join(general)}?{'&'.join(sorted({name for name, _ in pairs}))}",
        unsorted=f"{path}?{[each for each in content if each not in (('start', '0'), ('offset', '0'))]}",
        is_plain=len(content) == len(pairs) and not {("start", "0"), ("offset", "0")} & set(pairs),
        listing=f"{_PAGE_IN_PATH.sub('', path).rstrip('/')}?{sorted(filters)}",
        sessionless=str(steady),
        opaque_places=tuple(places),
        is_dated=bool(is_dated),
    )
