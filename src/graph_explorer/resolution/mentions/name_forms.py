"""The ways in which a text can write the name of a person or an organisation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from graph_explorer.resolution.matching.names import MAX_WORDS
from graph_explorer.resolution.matching.vocabulary import groups, standard_forms
from graph_explorer.resolution.mentions.tokens import Doubt, words_of

Words = tuple[str, ...]
LONGEST_LEGAL_FORM = 6  # in words


@dataclass(frozen=True)
class NameForm:
    """What a run of words says about the entities that are listed under it."""

    is_person: bool
    doubt: Doubt | None = None
    comma_at: int = 0  # the word that a comma may precede, as in "Kowalczyk, Aleksandra"
    legal_form: str | None = None


def person_forms(name: str) -> Iterator[tuple[Words, NameForm]]:
    surname, comma, given = name.partition(",")
    left_out = standard_forms("generations").keys() | standard_forms("titles").keys()
    if comma and left_out.issuperset(words_of(given)):
        given = ""
    for spelled in _spellings(f"{given} {surname}"):
        parts = [words for part in spelled.split() if (words := words_of(part))][:MAX_WORDS]
        while len(parts) > 2 and parts[0][0] in standard_forms("titles") and len(parts[0]) == 1:
            parts.pop(0)
        if len(parts) == 1:
            yield parts[0], NameForm(True, Doubt.ONE_WORD if len(parts[0]) < 3 else None)
        elif parts:
            yield from _forms_of_parts(parts)


def organization_forms(name: str) -> Iterator[tuple[Words, NameForm]]:
    for spelled in _spellings(name):
        words, form = words_of(spelled)[:MAX_WORDS], None
        for length in range(min(len(words) - 1, LONGEST_LEGAL_FORM), 0, -1):
            if form := legal_form(words[-length:]):
                words = words[:-length]
                break
        if words:
            yield words, NameForm(False, legal_form=form)
        if len(words) > 1 and (words[0] == "the" or (legal_form(words[:1]) and spelled.split()[0].isupper())):
            yield words[1:], NameForm(False, legal_form=form or legal_form(words[:1]))


def legal_form(words: Sequence[str]) -> str | None:
    """Returns one spelling for all those of a form, so that Ltd is Limited and S.A. is SA."""
    return _legal_forms().get("".join(words))


def _forms_of_parts(parts: list[Words]) -> Iterator[tuple[Words, NameForm]]:
    """Nothing says where the given names end, so each place is tried."""
    full = Doubt.INITIAL if len("".join(parts[0])) == 1 and parts[0][0].isascii() else None
    yield _joined(parts), NameForm(True, full)
    if _joined(parts[-1:])[0] in standard_forms("generations") and len(parts) > 2:
        parts = parts[:-1]
        yield _joined(parts), NameForm(True, Doubt.PART_OF_NAME)
    for cut in range(1, len(parts)):
        given, family = parts[:cut], _joined(parts[cut:])
        yield family + _joined(given), NameForm(True, full, len(family))
        for surname in dict.fromkeys([family, parts[cut]]):
            if len("".join(surname)) < 2 or (len(surname) == 1 and surname[0] in standard_forms("particles")):
                continue
            yield surname, NameForm(True, Doubt.SURNAME)
            yield parts[0] + surname, NameForm(True, Doubt.PART_OF_NAME)
            yield surname + parts[0], NameForm(True, Doubt.PART_OF_NAME, len(surname))
            initials = tuple(word[0] for word in _joined(given))
            for shortened in dict.fromkeys([initials, initials[:1]]):
                yield shortened + surname, NameForm(True, Doubt.INITIAL)
                yield surname + shortened, NameForm(True, Doubt.INITIAL, len(surname))
            yield parts[0] + initials[len(parts[0]) :] + surname, NameForm(True, Doubt.PART_OF_NAME)


def _spellings(name: str) -> set[str]:
    """An apostrophe comes and goes, "&" stands for "and", and a remark in brackets may be left out."""
    return {
        name,
        re.sub("['\u2019]", "", name),
        name.replace("&", " and "),
        re.sub(r"(?i) and ", " & ", name),
        re.sub(r"\s\([^()]*\)$", "", name),
    }


def _joined(parts: Sequence[Words]) -> Words:
    return tuple(chain.from_iterable(parts))


@cache
def _legal_forms() -> dict[str, str]:
    kinds = (groups(f"legal_forms.{kind}") for kind in ("private", "stock", "partnership", "any"))
    return {spelling.replace(" ", ""): group[0] for kind in kinds for group in kind for spelling in group}
