"""Watchlists as people save them again."""

import pytest

from graph_explorer import InputError

BLANK = ["-0- "] * 7
ROWS = [
    ["7", "TERN FREIGHT", "-0- ", "SDGT", *BLANK, "-0- "],
    ["8", "VORKUNOV, Dmitry", "individual", "SDGT", *BLANK, "DOB 10 Dec 1948; POB Omsk."],
]


def written(separator=",", end=""):
    return "".join(separator.join([row[0], *(f'"{cell}"' for cell in row[1:])]) + end + "\n" for row in ROWS)


def test_it_gives_the_same_entries_or_names_the_broken_line(project, tmp_path):
    project.add(["Dmitri Vorkunov"], "Person")
    file = tmp_path / "sdn.csv"
    for text in (
        "sep=;\n" + written(";"),
        "Sanctions, March\n\n" + written("\t"),
        written(end=",,").replace("8,", "8.0,", 1),
        written().replace("individual", "Individual."),
    ):
        file.write_text(text)
        project.lists_add(file)
        [hit] = project.screen().candidates
        assert (hit.source, hit.entry.id, hit.entry.fields["birth_date"]) == ("ofac", "8", "1948-12-10")
    file.write_text(written().replace("7,", "#N/A,"))
    with pytest.raises(InputError, match="Line 1 of"):
        project.lists_add(file)


def test_followthemoney_drops_no_listed_entity_silently(project, tmp_path):
    entity = '{"id": "%s", "schema": "%s", "target": true, "properties": {"name": ["Ann Roe"]}}'
    text = f"[\n{entity % (1, ' person ')},\n{entity % (2, 'CryptoWallet')}\n]"
    (file := tmp_path / "list.json").write_text(text)
    assert "not searched: CryptoWallet" in project.lists_add(file).model_dump_json()
    assert [each.entries for each in project.lists().lists] == [1]
    file.write_text(f"// exported\n{text}")
    with pytest.raises(InputError, match="JSON"):
        project.lists_add(file)
