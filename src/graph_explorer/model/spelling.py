"""Near spellings: the words that a slip of the hand or of OCR makes of a word."""

from collections.abc import Sequence

_LOOK_ALIKE_PAIRS = (("rn", "m"), ("vv", "w"), ("cl", "d"))
_LOOK_ALIKES = (("0", "o"), ("1", "l"), ("i", "l"), ("5", "s"), ("8", "b"))


def shape(folded: str) -> str:
    """Replaces the letters that OCR confuses, so that "kowa1czyk" and "kowalczyk" are equal."""
    for drawn, read in (*_LOOK_ALIKES, *_LOOK_ALIKE_PAIRS):
        folded = folded.replace(drawn, read)
    return folded


def allowed_edits(word: str) -> int:
    """A short word, or a number, becomes another one with a single edit."""
    letters = sum(map(str.isalpha, word))
    return 0 if letters < 4 else 1 if letters < 8 else 2


def near_spellings(word: str, known: Sequence[str]) -> list[str]:
    """Returns the known words that are near this one, nearest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    shapes = shape(" ".join(known)).split(" ") if known else []
    found = {
        known[index]
        for sought, among in ((word, known), (shape(word), shapes))
        for _, _, index in process.extract(
            sought, among, scorer=OSA.distance, score_cutoff=allowed_edits(word), limit=None
        )
    }
    return sorted(found, key=lambda each: (OSA.distance(shape(word), shape(each)), OSA.distance(word, each), each))
