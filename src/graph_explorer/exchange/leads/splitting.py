"""Splitting a pasted text into single leads: its lines, the cells of a spreadsheet, and the items of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from graph_explorer.exchange.imports.tabular import headings
from graph_explorer.exchange.imports.tabular.cells import NOTHING
from graph_explorer.exchange.imports.tabular.header import find_header
from graph_explorer.exchange.leads.guessing import ends_a_name, guess_type, is_address, is_lone_name
from graph_explorer.extract.entities.scan import find_mentions
from graph_explorer.model.normalise import trim_pasted
from graph_explorer.model.recognise import recognise

_MARKER = re.compile(
    r"^(?:(?:[-*+>–—o]|\d{1,3}[.)]-?|\(\d{1,3}\)(?!\s+\d{3})|\(?[a-z]\)|[a-z]\.|\[[ xX]?\])\s+|[•◦▪‣·●○■☐☑✓\uf0b7]\s*)+"
)
_TIGHT_MARKER = re.compile(r"^(?:-|\d{1,3}[.)])(?=[^\W\d_]+ )")
_LABELLED = re.compile(r"([^\W\d_][\w .-]{0,28}):\s+(\S.*)")
_MARKDOWN_LINK = re.compile(r"\[[^\]\[]*\]\((https?://\S+)\)")
_BETWEEN_ITEMS = re.compile(r"[;|•<>]|\s[-–—/·]\s")
_LEAD_IN = re.compile(r"(?i)^(?:and|or|y|o) |^(?:tel|tlf|phone|mobile?|m[oó]vil|fax)\W+(?=[\d(])")
_QUOTED = re.compile(r'["“«][^"“”«»@/]+["”»]')
_REMARK = re.compile(r"(.*\S)\s+\(([^()]*)\)")
_AND = re.compile(r"\s(?:and|y|&)\s")
_FILE_ADDRESS = re.compile(r"(?i)https?://[^\s,;]+(?: [\w()-]+)* [\w()-]+\.(?:pdf|docx?|xlsx?|html?)")
_PLACE_LABELS = frozenset({"address", "addresses", "direccion", "direcciones", "domicilio", "adresse", "location"})
_CONTACTS = ("Email", "Phone", "Url")
_QUOTES = {'"': '"', "“": "”", "«": "»", "'": "'", "(": ")", "[": "]", "*": "*"}


@dataclass(frozen=True)
class Piece:
    text: str
    type: str | None  # None: it does not look like a lead
    is_certain: bool = False  # its form proves its type
    is_heading: bool = False
    line: int = 0


def split_leads(text: str, *, whole_lines: bool = False) -> Iterator[Piece]:
    """A heading such as `Companies:`, or that of a column, gives its type to the names below it."""
    lines = [(number, line.split("\t")) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    header, section = _header(lines), None
    for number, cells in lines:
        filled = [(at, bare) for at, cell in enumerate(cells) if (bare := _bare(cell))]
        for at, cell in filled:
            if header and number == header[0]:
                pieces = [Piece(cell, None, is_heading=True)]
            elif whole_lines:
                pieces = [Piece(cell, None)]
            elif len(filled) == 1 and _is_heading(cell, is_first=number == lines[0][0] and len(lines) > 1):
                pieces, section = [Piece(cell, None, is_heading=True)], _type_under(cell.strip("#:* "))
            else:
                heading = header[1][at] if header and at < len(header[1]) else ""
                pieces = _cell(cell, heading, section, is_alone=len(filled) == 1)
            yield from (replace(each, line=number) for each in pieces)


def has_headings(text: str) -> bool:
    """Whether this is a table with a row of headings, which an import reads better than a list of leads."""
    return _header([(0, line.split("\t")) for line in text.splitlines() if line.strip()]) is not None


def _header(lines: list[tuple[int, list[str]]]) -> tuple[int, list[str]] | None:
    top = lines[:20]
    if len(top) < 2 or "\t" not in "\t".join(top[0][1]).strip() or find_header(top, (), is_list=False) != 0:
        return None
    cells = [each.strip() for each in top[0][1] if each.strip()]
    is_named = any(map(headings.is_known, cells)) or not any(guess_type(each) for each in cells)
    return top[0] if is_named and not _MARKER.match(f"{cells[0]} ") else None


def _bare(cell: str) -> str:
    """Without a bullet or a number before it, and empty if it holds no letter or digit."""
    text = _TIGHT_MARKER.sub("", _MARKER.sub("", trim_pasted(cell) + " ")).strip()
    text = _MARKDOWN_LINK.sub(r" \1 ", text).strip()
    return text if any(map(str.isalnum, text)) and text.casefold() not in NOTHING else ""


def _is_heading(cell: str, *, is_first: bool) -> bool:
    is_marked = cell.strip("*").endswith(":") or re.match(r"#+ ", cell)
    return bool(is_marked and not find_mentions(cell)) or (is_first and " " not in cell and headings.is_known(cell))


def _type_under(label: str) -> str | None:
    if (meant := headings.suggested(label)) in ("Person", "Organization", "Account", "Phone", "Identifier"):
        return meant
    return "Location" if headings.stem(label) in _PLACE_LABELS else None


def _cell(text: str, heading: str, section: str | None, *, is_alone: bool) -> list[Piece]:
    labelled = _LABELLED.fullmatch(text)
    if labelled and (headings.is_known(labelled[1]) or _type_under(labelled[1])):
        heading, text = labelled[1], labelled[2]
    meant = _type_under(heading) if heading else section
    pieces = [Piece(text, meant)] if meant == "Location" and recognise(text) == "text" else list(_pieces(text))
    if platform := next(iter(headings.PLATFORMS.intersection(headings.words_of(heading))), None):
        site = "twitter" if platform == "x" else platform
        if re.fullmatch(r"@?[\w.]+", text):
            return [Piece(f"{site}:{text.lstrip('@')}", "Account", True)]
    if heading and not meant and headings.is_known(heading) and headings.suggested(heading) is None:
        return [each if each.is_certain else replace(each, type=None) for each in pieces]  # a role, a city, a date
    if meant:
        return [replace(each, type=meant) if _takes(each, meant, len(pieces)) else each for each in pieces]
    if is_alone and all(each.type in (None, "Organization") for each in pieces):
        return [replace(each, type="Organization") if is_lone_name(each.text) else each for each in pieces]
    return pieces


def _takes(piece: Piece, meant: str, count: int) -> bool:
    """Whether a heading decides this piece's type. A legal form outranks `Owner`, and a remark stays a remark."""
    if piece.is_certain or piece.type in ("Location", "Phone", "Organization"):
        return False
    if meant in ("Person", "Organization"):
        is_short = count == 1 and len(piece.text.split()) <= 4 and piece.text[0].isalpha()
        return piece.type == "Person" or is_lone_name(piece.text) or is_short
    return piece.type is None and (" " not in piece.text or meant == "Phone")


def _pieces(text: str) -> Iterator[Piece]:
    whole = _unquoted(text)
    is_one_word = not re.search(r"\s|[,;|](?:https?://|\S+@)", whole)
    if (is_one_word or _FILE_ADDRESS.fullmatch(whole)) and (recognised := recognise(whole)) != "text":
        yield Piece(whole, recognised, True)
        return
    if _QUOTED.fullmatch(text):
        yield Piece(whole, guess_type(whole) or guess_type(whole.replace(",", "")))
        return
    end = 0
    for mention in find_mentions(text):
        following = _BETWEEN_ITEMS.split(text[mention.end :].lstrip(", "))[0].split(",")[0].strip()
        if mention.type == "Domain" and following and ends_a_name(following):
            continue  # as in `Booking.com B.V.`
        yield from _names(text[end : mention.start])
        written = text[mention.start : mention.end]
        yield Piece(written if recognise(written) == mention.type else mention.value, mention.type, True)
        end = mention.end
    yield from _names(text[end:])


def _names(text: str) -> Iterator[Piece]:
    for item in _BETWEEN_ITEMS.split(text):
        for part in _comma_parts(_unquoted(item)):
            remark = _REMARK.fullmatch(part)
            for each in remark.groups() if remark and guess_type(remark[1]) in ("Person", "Organization") else [part]:
                names = _AND.split(each := _unquoted(_LEAD_IN.sub("", each)))
                for name in names if all(guess_type(one) == "Person" for one in names) else [each]:
                    if any(map(str.isalnum, name)) and not (name != text.strip() and _is_label(name)):
                        yield Piece(name, guess_type(name), recognise(name) != "text")


def _is_label(text: str) -> bool:
    """Such as the `tel.` or the `or` before a number."""
    return text in ("and", "or", "y", "o") or (" " not in text and headings.suggested(text) in _CONTACTS)


def _comma_parts(text: str) -> list[str]:
    """A comma separates leads, except within an address, before a legal form, and after a surname."""
    parts, joined = [each.strip() for each in re.split(r"(?<!\d),|,(?!\d)", text) if each.strip()], list[str]()
    if any(map(str.islower, parts)) and all(guess_type(each) is None for each in parts) and not is_address(text):
        return [text]
    for at, part in enumerate(parts):
        has_number_next = at + 1 < len(parts) and parts[at + 1][0].isdigit()
        if guess_type(part) == "Location" or (
            has_number_next and guess_type(part) != "Organization" and is_address(f"{part} 1")
        ):
            return [*joined, ", ".join(parts[at:])]
        is_partner = joined and is_lone_name(joined[-1]) and "&" in part
        if joined and (ends_a_name(part) or is_partner):
            joined[-1] += f", {part}"
        else:
            joined.append(part)
    # Registers write a surname of several words in capitals.
    is_inverted = len(joined) == 2 and (any(map(is_lone_name, joined)) or joined[0].isupper() > joined[1].isupper())
    is_person = is_inverted and all(is_lone_name(each) or guess_type(each) == "Person" for each in joined)
    return [", ".join(joined)] if is_person else joined


def _unquoted(text: str) -> str:
    """Also without the punctuation that a sentence or a list leaves around it."""
    text = text.strip(" ,;:")
    while len(text) > 2 and _QUOTES.get(text[0]) == text[-1] and text[-1] not in text[1:-1].strip("*"):
        text = text[1:-1].strip()
    text = text.rstrip("( ") if text.endswith("(") else text
    text = text.lstrip(").,; ") if text.startswith((")", ". ")) else text
    is_abbreviation = re.search(r"\b\w{1,4}\.$", text) and recognise(text[:-1]) == "text"
    return text if is_abbreviation else text.removesuffix(".")
