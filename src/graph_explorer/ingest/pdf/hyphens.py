"""Words and addresses that a line end breaks at a hyphen."""

import re

# PDFium puts a mark in place of most such hyphens and of their line break.
_MARK = "\x02"
_UNMARKED = re.compile(r"\ufffe|(?<=\w)[-\u2010\xad] ?\n(?=[^\W\d])")
_PIECES = re.compile(r"\S+")
_ADDRESS = re.compile(r"@|://|\w\.[a-z]{2}")
_BREAK = re.compile(rf"(?<!\w)(\w*){_MARK}(?=(\w*))")
_COMPOUND = re.compile(r"(?<!\w)(\w+)-(?=(\w+))")


def join_broken_words(pages: list[str]) -> list[str]:
    """The hyphen stays in an address, in a name or a code, and in a word that has it elsewhere in the document."""
    pages = [_UNMARKED.sub(_MARK, page) for page in pages]
    compounds = {pair for page in pages for pair in _COMPOUND.findall(page.lower())}

    def join(found: re.Match[str]) -> str:
        before, after = found.groups()
        is_one_word = (before + after).isalpha() and (not after[:1].isupper() or (before + after).isupper())
        return before if is_one_word and (before.lower(), after.lower()) not in compounds else f"{before}-"

    def mend(piece: re.Match[str]) -> str:
        if _MARK not in piece[0]:
            return piece[0]
        return piece[0].replace(_MARK, "-") if _ADDRESS.search(piece[0]) else _BREAK.sub(join, piece[0])

    return [_PIECES.sub(mend, page) for page in pages]
