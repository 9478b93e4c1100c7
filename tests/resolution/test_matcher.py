import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.matcher import compare

SAME_PEOPLE = """
Yevgeniy Shchukin | Evgenij Schtschukin
Евгений Щукин | Yevgeny Shchukin
Олександр Ковальчук | Alexander Kovalchuk
Γιώργος Παπαδάκης | Giorgos Papadakis
طارق عبد الكريم الحلبي | Tareq Abdulkarim al-Halabi
Abd al-Rahman Qasimi | Abdurrahman Kassimi
דוד רוזנברג | David Rozenberg
陈建华 | Chen Jianhua
박민수 | Park Min-su
Varga, Inés | Dr. Ines Varga
Łukasz Sørensen | Lukasz Soerensen
M. Lisk | Marta Lisk
Pieter van der Molen | Pieter Vandermolen
Irina Petrovna Zharkova | ZHARKOVA Irina
Bob Quillfeather | Robert Quillfeather
Aleks Kowalczyk | Aleksandra Kowalczyk
Tomas Berrow | Tmoas Berrow
Zoë O'Rourke | Zoe ORourke
Мarta Lisk | Marta Lisk
حسن عبد الله يونس | Hassan Abdullah Younes
"""
OTHER_PEOPLE = """
Marta Lisk | Tomas Lisk
T. Lisk | Marta Lisk
Irina Petrovna Zharkova | Irina Olegovna Zharkova
Tomas Berrow Jr. | Tomas Berrow Sr.
Lisk | Marta Lisk
J. Smith | John Smith
Ben Okafor | Chidi Okafor
M. L. | Marta Lisk
김정은 | Kang Mun-kil
عبد يونس | Abdul Nunez
Maria Garcia | Mario Garcia
Marta Bertow | Marta Ines Berrow Lisk
Abdul Karim | Abd al-Karim Halabi
Nur Ullah | Nurullah Halabi
Daniel Lisk | Daniela Lisk
Sasha Zharkov | Sasha Zharkova
Al-Halabi | Tareq al-Qasimi
"""
SAME_BODIES = """
Tern Freight GmbH & Co. KG | Tern Freight
ООО «Северный порт» | Severnyy Port LLC
株式会社青葉運輸 | 青葉運輸
Alder Works Sp. z o.o. | Alder Works spółka z ograniczoną odpowiedzialnością
NORVIK OIL COMP | The Norvik Oil Company
Havgus Int'l Mfg. Ltd | Havgus International Manufacturing Limited
Alder Fund II | Alder Fund 2 L.P.
Harbour and Berth Authority | HBA
Норвикбанк России ПАО | Norvikbank
Норвикбанк России | Norvikbank of Russia
Tern Frieght | TernFreight S.A.
"""
OTHER_BODIES = """
Alder Fund II | Alder Fund III
Alder Fund | Alder Fund II
Tern Freight GmbH | Tern Freight Ltd
Tern Freight AG | Tern Freight GmbH
Tern Freight | Tern Freight Poland
Tern Freight Austria | Tern Freight Australia
Tern Freight | Tern Insurance
Norvik | Norvik Bank
Bank | Bank of Portugal
Norvikbank | Norvikbank Portugal
ABK Ltd | ABT Ltd
"""


def match(family, one, other):
    sides = ({"name": each} if isinstance(each, str) else each for each in (one, other))
    return compare(*(Entity.from_fields(family, each) for each in sides))


@pytest.mark.parametrize(
    ("family", "pairs", "expected"),
    [
        ("Person", SAME_PEOPLE, True),
        ("Person", OTHER_PEOPLE, False),
        ("Organization", SAME_BODIES, True),
        ("Organization", OTHER_BODIES, False),
    ],
    ids=["same people", "other people", "same bodies", "other bodies"],
)
def test_names(family, pairs, expected):
    names = [line.split(" | ") for line in pairs.strip().splitlines()]
    found = [match(family, *order) for pair in names for order in (pair, pair[::-1])]
    wrong = [" ".join(each.reasons) for each in found if each.is_match != expected]
    assert not wrong, "\n".join(wrong)


def test_birth_dates_count_for_and_against_and_a_common_name_is_weak():
    def score(name, born):
        return match("Person", {"name": name, "birth_date": "1971-03-04"}, {"name": name, "birth_date": born}).score

    scores = [score("John Smith", born) for born in ("4 March 1971", "1971", None, "1972-03-04", "1955-08-20")]
    assert scores == sorted(set(scores), reverse=True)
    assert score("Marta Lisk", "1955-08-20") < 0.7 < score("John Smith", None) < score("Marta Lisk", None)
    assert score("Marta Lisk", "1971-04-03") == score("Marta Lisk", None)


def test_aliases_and_register_numbers():
    old = {"name": "Havgus Skib", "registry_number": "445791", "jurisdiction": "GB"}
    renamed = match("Organization", old, {"name": "Tern Freight", "registry_number": "00445791", "jurisdiction": "UK"})
    assert (renamed.is_match, renamed.reasons[-2]) == (True, "The register numbers agree: 445791.")
    assert not match("Organization", old, old | {"registry_number": "445792"}).is_match
    assert not match("Organization", old, old | {"name": "Tern Freight", "jurisdiction": "EE"}).is_match
    assert match("Organization", old, {"name": "Tern Freight", "aliases": ["Havgus Skib A/S"]}).is_match


@given(st.sampled_from(["Person", "Organization", None]), *[st.text("ab .,&1IVé李عЖ", max_size=14)] * 2)
def test_any_text_gives_a_score_and_a_reason(family, one, other):
    found = match(family, one, other)
    assert 0 <= found.score <= 1
    assert all(found.reasons)
