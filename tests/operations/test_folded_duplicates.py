"""The spellings that a search treats as one name are paired as duplicates too."""


def test_letters_with_a_stroke_and_apostrophes_do_not_hide_a_pair(project):
    project.add(["Søren Đurić", "Soren Duric", "Sæþór O\u2019Neill", "Saethor ONeill"], "Person")
    pairs = project.duplicates().pairs
    assert sorted((pair.a.id, pair.b.id, pair.score >= 0.9) for pair in pairs) == [
        ("n1", "n2", True),
        ("n3", "n4", True),
    ]
