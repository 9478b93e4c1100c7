"""The spellings that a search treats as one name are paired as duplicates too."""


def test_letters_with_a_stroke_and_apostrophes_do_not_hide_a_pair(project):
    project.add(["Søren Đurić", "Soren Duric", "Sæþór O\u2019Neill", "Saethor ONeill"], "Person")
    pairs = project.duplicates().pairs
    assert len(pairs) == 2 and all("same name" in str(pair.reasons) for pair in pairs)
