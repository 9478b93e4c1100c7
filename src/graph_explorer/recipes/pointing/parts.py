"""A regex that cuts a part out of a text, such as the date in a sentence, and the like part out of other texts."""

import re
from collections.abc import Iterator, Sequence

_MAX_CONTEXT = 8  # words on each side
_MAX_CHARS = 5000
_NUMBER = r"\d+(?:[.,]\d+)*"


def part_regex(text: str, part: str, others: Sequence[str] = ()) -> str | None:
    """It goes by the words next to the part. Where `others` word it differently, it may go by its form instead."""
    part, text = " ".join(part.split()), text[:_MAX_CHARS]
    whole_words = rf"(?<![^\W_]){re.escape(part)}(?![^\W_])"
    found = re.search(whole_words, text, re.IGNORECASE) or re.search(re.escape(part), text, re.IGNORECASE)
    if not part or found is None or found[0] == text:
        return None
    form = _form(found[0]) if re.search(r"\d", part) else None
    fitting = (each for each in _regexes(text, found, form) if _cut(each, text) == found[0])

    def merit(regex: str) -> int:
        cuts = [cut for each in others if (cut := _cut(regex, each[:_MAX_CHARS]))]
        return len(cuts) + sum(bool(form and re.fullmatch(form, cut)) for cut in cuts)

    return max(fitting, key=merit, default=None) if others else next(fitting, None)


def _cut(regex: str, text: str) -> str | None:
    return found[1].strip() if (found := re.search(regex, text)) else None


def _regexes(text: str, found: re.Match[str], form: str | None) -> Iterator[str]:
    """Those that rely most on the words come first, since they give nothing rather than something else."""
    before, after = text[: found.start()], text[found.end() :]
    starts, ends = list(_starts(before)), list(_ends(after))
    for number, start in enumerate(starts):
        yield from (f"{start}(.+?){end}" for end in ends[: number + 2])
    yield from (f"{start}(.+?){end}" for start in starts[:2] for end in ends[2:])
    if form:
        yield from (rf"{start}(?<![\d.,])(?<!\d )({form})(?! ?\d)" for start in (*starts[:3], ""))


def _starts(before: str) -> Iterator[str]:
    words, gap = before.split(), r"\s+" if before.endswith(" ") else r"\s*"
    if not words:
        yield "^"
    for count in range(1, min(len(words), _MAX_CONTEXT) + 1):
        yield r"\b" * _is_spaced(words[-count][0]) + _literal(words[-count:]) + gap
        if count == 1 and words[-1][1:] and not words[-1][-1].isalnum():
            yield re.escape(words[-1][-1]) + gap  # the word before a comma may be a name


def _ends(after: str) -> Iterator[str]:
    words, gap = after.split(), r"\s+" if after.startswith(" ") else r"\s*"
    if not words:
        yield "$"
    for count in range(1, min(len(words), _MAX_CONTEXT) + 1):
        last = words[count - 1][-1]
        edge = r"\b" if _is_spaced(last) else "" if last.isalnum() else r"(?!\S)" if words[count:] else "$"
        yield gap + _literal(words[:count]) + edge


def _is_spaced(character: str) -> bool:
    """Whether it is a letter or digit of a script that parts its words."""
    return character.isalnum() and character < "\u0e00"


def _literal(words: list[str]) -> str:
    return re.sub(r"\d+", r"\\d+", " ".join(map(re.escape, words)))


def _form(part: str) -> str:
    pieces = re.finditer(rf"({_NUMBER})|([^\W\d_]+)|.", part)
    return "".join(_NUMBER if each[1] else r"[^\W\d_]+" if each[2] else _literal([each[0]]) for each in pieces).replace(
        "\\ ", " "
    )
