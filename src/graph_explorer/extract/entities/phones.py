"""Telephone numbers that are valid in their country's numbering plan."""

import re
from collections.abc import Iterator

import phonenumbers

from graph_explorer.extract.entities.amounts import is_amount
from graph_explorer.extract.entities.mention import Mention

_LABEL = (
    r"\b(?:tel[eé]fonos?|telephone|phone|tel|tlf|tfno|telf|m[oó]vil|celular|mobile|cell|fax|whatsapp|call|ll[aá]m\w+)\b"
)
_LABELLED_NATIONAL = re.compile(rf"(?i){_LABEL}[^\d\n+]{{0,12}}(?<!\+)(?!00)\d(?:[ ().-]{{0,2}}\d){{6,11}}")
_DIALLED_ABROAD = re.compile(r"(?<![\w.,/-])00(?= ?[1-9]\d{0,2}[ .-]\d)")
_OLD_MEXICAN_MOBILE = re.compile(r"(\+52\)?[ -]?)1(?=(?:[ ().-]{0,2}\d){10}(?!\d))")  # as WhatsApp still writes them
_DIGIT_RUN = re.compile(r"\(?\+?\d(?:[ \t\xa0().-]{0,3}\d){8,}")
_MOST_GROUPS = 8
_MOST_OTHER_FIGURES = 3  # among more, three that are grouped like a phone number are so by chance
_SPACES = str.maketrans("\u202f\u2009\u2007", "   ")


def phones(text: str, region: str | None) -> Iterator[Mention]:
    """Without `region`, only numbers written with their country code: a country is never guessed."""
    same_length = _DIALLED_ABROAD.sub(" +", text).translate(_SPACES)
    same_length = _OLD_MEXICAN_MOBILE.sub(r"\1 ", same_length)
    region = region and region.upper()
    same_length = _DIGIT_RUN.sub(lambda run: _split_numbers(run[0], region), same_length)
    for found in phonenumbers.PhoneNumberMatcher(same_length, region, max_tries=len(text)):
        if is_amount(text, found.start, found.end):
            continue
        number = phonenumbers.format_number(found.number, phonenumbers.PhoneNumberFormat.E164)
        start = found.start + (found.raw_string.count("(") > found.raw_string.count(")"))  # the sentence's bracket
        start += same_length[start] == " "
        was_dialled = text[start] == "0" and same_length[start] == "+"
        yield Mention("Phone", number, start - was_dialled, found.end)


def _split_numbers(run: str, region: str | None) -> str:
    """Puts line breaks around each number in a run of figures, as the cells of a table's row make one."""
    if region is None and "+" not in run:
        return run
    words, gaps = re.split(r"[ \t\xa0]", run), [*re.findall(r"[ \t\xa0]", run), ""]
    if len(words) <= _MOST_GROUPS and "\t" not in run and _is_number(words, region):
        return run
    start, others, is_bare = 0, 0, not re.search(r"[+(\t]|\d[.-]\d{3}[.-]", run)
    while start < len(words):
        ends = range(min(len(words), start + _MOST_GROUPS), start, -1)
        fitting = (end for end in ends if "\t" not in gaps[start : end - 1] and _is_number(words[start:end], region))
        end = next((end for end in fitting if _has_usual_grouping(words[start:end], region)), None)
        if end is None:
            start, others = start + 1, others + 1
            if is_bare and others > _MOST_OTHER_FIGURES:
                return run
            continue
        for at in (start - 1, end - 1):
            gaps[at] = gaps[at] and "\n"
        start = end
    return "".join(word + gap for word, gap in zip(words, gaps, strict=True))


def _is_number(words: list[str], region: str | None) -> bool:
    written = " ".join(words)
    if not 7 <= sum(map(str.isdigit, written)) <= 17 or written != written.strip():
        return False
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written, region))
    except phonenumbers.NumberParseException:
        return False


def _has_usual_grouping(words: list[str], region: str | None) -> bool:
    """In a row of figures, some digits or others always make a valid number. Only its grouping shows a real one."""
    written = " ".join(words)
    if written.lstrip("(").startswith("+"):
        return True
    found = phonenumbers.PhoneNumberMatcher(written, region, leniency=phonenumbers.Leniency.EXACT_GROUPING)
    is_grouped = len(re.findall(r"\d+", written)) > 1
    return is_grouped and any(each.raw_string == written for each in found)


def count_national_phones(text: str) -> int:
    """Numbers that the text calls telephone numbers, but that need a region to be read."""
    return len(_LABELLED_NATIONAL.findall(text))
