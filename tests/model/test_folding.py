import unicodedata

from graph_explorer.model.folding import fold

SPELLINGS = {
    "Łukasz Wałęsa": "lukasz walesa",
    "SØRENSEN Ærø Ǿ": "sorensen aero o",
    "Đặng Đorđe": "dang dorde",
    "Straße GROẞ": "strasse gross",
    "Işık İpek Əliyev": "isik ipek eliyev",
    "Þórður Œuvre Ħamrun Ĳssel": "thordur oeuvre hamrun ijssel",
    "O'Neill O’Neill OʼNeill O´Neill O`Neill Hawaiʻi": "oneill oneill oneill oneill oneill hawaii",
    "ﬁnal Ｗｉｄｅ trans\u00adport Acme™": "final wide transport acme™",
    "Пётр Οδυσσεύς": "петр οδυσσευσ",
    "مُحَمَّد أحمد": "محمد احمد",
    "हिंदी 東京": "हिंदी 東京",
}


def test_spellings_fold_to_plain_letters_whole_or_one_character_at_a_time():
    for written, plain in SPELLINGS.items():
        assert fold(written) == fold(unicodedata.normalize("NFD", written)) == "".join(map(fold, written)) == plain
        assert fold(plain) == plain


def test_an_apostrophe_can_part_words_instead():
    assert fold("L’Oréal's", apostrophe=" ") == "l oreal s"
