"""An index of names. Each word of a text is looked up once, and the longest name that starts there wins."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graph_explorer.model.spelling import allowed_edits, shape
from graph_explorer.resolution.mentions.common_words import is_common_word
from graph_explorer.resolution.mentions.name_forms import (
    LONGEST_LEGAL_FORM,
    NameForm,
    Words,
    legal_form,
    organization_forms,
    person_forms,
)
from graph_explorer.resolution.mentions.tokens import Doubt, Occurrence, Tokens

_INSIDE_NAME = re.compile(r"[ \t\xa0]*[-\u2010-\u2013'.,&+/()\"“”«»·_]{0,2}[ \t\xa0]*\r?\n?[ \t]*")
_BROKEN_WORD = re.compile(r"-[ \t]*\r?\n[ \t]*")
_LONGEST_ABBREVIATION = 4


class _Match(NamedTuple):
    end: int
    doubt: Doubt | None
    entities: dict[int, None]


class NameIndex:
    def __init__(self) -> None:
        self._forms: dict[Words, dict[NameForm, dict[int, None]]] = {}
        self._beginnings: set[Words] = set()
        # Two words are near when leaving at most one letter out of each makes them equal.
        self._by_shortening: dict[str, set[str]] = {}
        self._near = lru_cache(100_000)(self._near_words)

    def add(self, entity: int, name: str, *, is_person: bool) -> None:
        seen = set()
        for words, form in (person_forms if is_person else organization_forms)(name):
            if words in seen:
                continue
            seen.add(words)
            self._forms.setdefault(words, {}).setdefault(form, {})[entity] = None
            self._beginnings.update(words[:length] for length in range(1, len(words) + 1))
            for word in words if form.doubt is None and not form.comma_at else ():
                for key in _shortenings(word):
                    self._by_shortening.setdefault(key, set()).add(word)

    def find(self, tokens: Tokens) -> Iterator[Occurrence]:
        read, doubtful = 0, None
        for first in range(len(tokens.words) if self._forms else 0):
            # A doubtful match gives way to a sure one that starts inside it, as in "Lee, Ann Smith".
            if first < read and not doubtful:
                continue
            if doubtful and first >= read:
                yield doubtful
                doubtful = None
            if not (matches := list(self._matches(tokens, first, first, (), is_near=False))):
                continue
            best = max(matches, key=_strength)
            if doubtful and (best.doubt or best.end <= read):
                continue
            tied = [each.entities for each in matches if _strength(each) == _strength(best)]
            entities = tuple(tied[0] if len(tied) == 1 else {entity: None for each in tied for entity in each})
            found = Occurrence(tokens.span(first, best.end), entities, best.doubt or _if_shared(entities))
            read, doubtful = best.end, found if best.doubt else None
            if not doubtful:
                yield found
        if doubtful:
            yield doubtful

    def _matches(self, tokens: Tokens, first: int, at: int, read: Words, *, is_near: bool) -> Iterator[_Match]:
        for word, end, is_misspelt in self._readings(tokens, at):
            if (words := (*read, word)) not in self._beginnings:
                continue
            for form, entities in self._forms.get(words, {}).items():
                judge = _judge_person if form.is_person else _judge_organization
                if verdict := judge(tokens, first, end, words, form):
                    if not (is_near or is_misspelt):
                        yield _Match(*verdict, entities)
                    elif not (verdict[1] or (verdict[0] == first + 1 and is_common_word(tokens.words[first]))):
                        yield _Match(verdict[0], Doubt.NEAR_SPELLING, entities)
            if end < len(tokens.words) and _may_continue(tokens, end):
                yield from self._matches(tokens, first, end, words, is_near=is_near or is_misspelt)

    def _readings(self, tokens: Tokens, at: int) -> Iterator[tuple[str, int, bool]]:
        word = tokens.words[at]
        yield word, at + 1, False
        if not tokens.initial(at).islower():
            yield from ((each, at + 1, True) for each in self._near(word))
            if at + 1 < len(tokens.words) and _BROKEN_WORD.fullmatch(tokens.gap(at + 1)):
                yield word + tokens.words[at + 1], at + 2, False

    def _near_words(self, word: str) -> list[str]:
        from rapidfuzz.distance import OSA

        known = {each for key in _shortenings(word) for each in self._by_shortening.get(key, ())} - {word}
        return sorted(each for each in known if OSA.distance(shape(word), shape(each)) <= allowed_edits(each))


def _shortenings(word: str) -> set[str]:
    drawn = shape(word)
    return {drawn, *(drawn[:at] + drawn[at + 1 :] for at in range(len(drawn) if allowed_edits(word) else 0))}


def _strength(match: _Match) -> tuple[int, float]:
    return match.end, match.doubt.value if match.doubt else 1


def _if_shared(entities: tuple[int, ...]) -> Doubt | None:
    return Doubt.SHARED if len(entities) > 1 else None


def _may_continue(tokens: Tokens, at: int) -> bool:
    """A name can run over the end of a line, but not over the end of a sentence or a paragraph."""
    gap = tokens.gap(at)
    ends_sentence = "." in gap and gap != "." and len(tokens.words[at - 1]) > _LONGEST_ABBREVIATION
    return bool(_INSIDE_NAME.fullmatch(gap)) and not ends_sentence


def _judge_person(
    tokens: Tokens, first: int, end: int, words: Words, form: NameForm
) -> tuple[int, Doubt | None] | None:
    """Returns where the mention ends and the doubt about it, or None if these words do not name the person."""
    gaps = {at - first: tokens.gap(at) for at in range(first + 1, end)}
    if any(re.search(r"[&+/(]" if at == form.comma_at else r"[,&+/(]", gap) for at, gap in gaps.items()):
        return None
    is_lower = tokens.initial(end - 1).islower() or (tokens.initial(first).islower() and len(words[0]) == 1)
    if form.doubt:
        has_other_initial = form.doubt is Doubt.SURNAME and first and _is_initial(tokens, first - 1)
        return None if is_lower or has_other_initial else (end, form.doubt)
    if any("." in gap and len(tokens.words[first + at - 1]) > 2 for at, gap in gaps.items()):
        return end, Doubt.PART_OF_NAME
    if re.match(r"-[^\W\d]", tokens.around(first, end)[1]) and not tokens.initial(end).islower():
        return end, Doubt.LONGER_NAME
    return end, Doubt.COMMON_WORD if is_lower and all(map(is_common_word, words)) else None


def _is_initial(tokens: Tokens, at: int) -> bool:
    """An initial that follows a capitalised word is a middle one, and says nothing against the surname."""
    is_initial = len(tokens.words[at]) == 1 and tokens.initial(at).isupper() and tokens.gap(at + 1) in (".", ". ")
    return is_initial and not (at and tokens.gap(at) == " " and tokens.initial(at - 1).isupper())


def _judge_organization(
    tokens: Tokens, first: int, end: int, words: Words, form: NameForm
) -> tuple[int, Doubt | None] | None:
    has_more = end < len(tokens.words) and _may_continue(tokens, end)
    for length in range(min(LONGEST_LEGAL_FORM, len(tokens.words) - end) if has_more else 0, 0, -1):
        written = legal_form(tokens.words[end : end + length])
        if written and (written == form.legal_form or tokens.initial(end).isupper()):
            return end + length, None if form.legal_form in (None, written) else Doubt.OTHER_LEGAL_FORM
    is_lower = any(tokens.initial(at).islower() for at in (first, end - 1))
    if len(words) == 1 and (len(words[0]) < 3 or words[0].isdigit()):
        return None if is_lower else (end, Doubt.ONE_WORD)
    if (is_lower or len(words) == 1) and all(map(is_common_word, words)):
        return end, Doubt.COMMON_WORD
    is_followed = has_more and tokens.gap(end) == " " and tokens.initial(end).isupper()
    return end, Doubt.LONGER_NAME if is_followed and _legal_form_follows(tokens, end) else None


def _legal_form_follows(tokens: Tokens, at: int) -> bool:
    """Whether capitalised words lead to a legal form, as "Holdings Ltd" does after "Tern Shipping"."""
    for index in range(at + 1, min(at + 4, len(tokens.words))):
        if not (tokens.initial(index).isupper() and tokens.gap(index) in (" ", ", ")):
            break
        if legal_form(tokens.words[index : index + 1]) or legal_form(tokens.words[index : index + 2]):
            return True
    return False
