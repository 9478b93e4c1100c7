"""The words that give a company's legal form, and so do not tell it from other companies."""

import re
import unicodedata

from graph_explorer.model.folding import fold

_ANYWHERE = """inc incorporated ltd limited llc llp plc corp corporation co company sa sl slu sas srl spa gmbh ag bv nv
    ab oy ооо оао зао пао ао тов тоо оод еоод"""
# These are also words or initials, so they count only at the start or the end of a name.
_AT_AN_END = """ooo oao zao pao ao jsc ojsc cjsc pjsc uab sia pt ип нпо пат прат ат"""
_AT_THE_END = """kg kgaa ohg ug ev eg se mbh as asa aps ans oyj hf ehf ou kft zrt nyrt rt sro doo dd ad ood eood sarl
    sprl bvba cv vof snc sca scs eurl sau sll sac ltda lda eireli cia pty pte pvt bhd tbk kk lp fze fzco fzc fzllc
    dmcc wll comp compan compagnie incorp ltee and und y et"""
_PHRASES = """sp z oo|sp zoo|sp k|sp j|spolka z ograniczona odpowiedzialnoscia|spolka akcyjna|spol s ro|spol sro|s ro
    |de cv|s de rl|s a|s l|sdn bhd|ltd sti|limited sirketi|anonim sirketi|public limited company|private limited
    |limited liability company|limited liability partnership|open joint stock company|closed joint stock company
    |public joint stock company|joint stock company|gesellschaft mit beschrankter haftung|aktiengesellschaft
    |sociedad anonima|sociedad limitada|societe anonyme|societa per azioni|aktiebolag|aksjeselskap
    |общество с ограниченнои ответственностью|публичное акционерное общество|открытое акционерное общество
    |закрытое акционерное общество|акционерное общество|товариство з обмеженою відповідальністю|شركة|ذمم|ذ م م"""
# Chinese, Japanese and Korean write the form with no space before or after it.
_UNSPACED = re.compile(
    r"株式会社|有限会社|合同会社|合資会社|合名会社|股份有限公司|有限[责責]任公司|有限公司|公司$|주식회사|유한회사|\([株有주]\)"
)
_LISTS = [
    "|".join(sorted((" ".join(each.split()) for each in forms), key=len, reverse=True))
    for forms in (_ANYWHERE.split(), [*_AT_AN_END.split(), *_PHRASES.split("|")], _AT_THE_END.split())
]
_LEADING = re.compile(rf"^(?:(?:{_LISTS[0]}|{_LISTS[1]}) )+")
_TRAILING = re.compile(rf" (?:{'|'.join(_LISTS)})$")
_INNER = frozenset(_ANYWHERE.split())


def name_words(name: str) -> list[str]:
    """In lower case and without accents. Initials that dots or a slash divide, as in S.A. and A/S, are one word."""
    letters = unicodedata.normalize("NFKD", fold(name))
    plain = unicodedata.normalize("NFC", "".join(each for each in letters if not unicodedata.combining(each)))
    return re.findall(r"\w+", re.sub(r"(?<=\b\w)[./](?=\w\b)", "", plain))


def without_legal_form(name: str) -> list[str]:
    """The words of a company's name. A name that is nothing but a legal form keeps it."""
    text = " ".join(name_words(_UNSPACED.sub(" ", unicodedata.normalize("NFKC", name))))
    while (shorter := _TRAILING.sub("", text)) != text:
        text = shorter
    return [word for word in _LEADING.sub("", text).split() if word not in _INNER] or name_words(name)
