"""Columns fill the declared fields whatever their headings, so that files can be compared."""

import json

import pytest

from graph_explorer.resolution.addresses import parse_address
from graph_explorer.resolution.field_values import exact_date
from graph_explorer.resolution.register_numbers import registry_key


def load(project, folder, *tables):
    for number, table in enumerate(tables):
        (path := folder / f"table{number}.csv").write_text(table, encoding="utf-8")
        project.import_file(path)


def test_birth_dates_under_different_headings_conflict_and_are_exported(project, tmp_path):
    load(
        project,
        tmp_path,
        "Name,Date of birth\nAda Roe,3 February 1970\n",
        "Company,Director,Director DOB\nTern Ltd,Ada Roe,1970-02-03\n",
        "Name,DOB\nAda M. Roe,June 1971\n",
    )
    ids = [each.id for each in project.nodes(type="Person").nodes]
    project.merge(ids)
    conflicts = project.show(ids[0]).conflicts
    assert list(conflicts) == ["birth_date"]
    assert {each.value: len(each.sources) for each in conflicts["birth_date"]} == {"1970-02-03": 2, "1971-06": 1}
    project.export(path := tmp_path / "out.ijson", type="Person")
    person = json.loads(path.read_text(encoding="utf-8"))["properties"]
    assert (person["birthDate"], person["alias"]) == (["1971-06"], ["Ada M. Roe"])


def test_a_company_gets_its_number_and_address_and_ties_once(project, tmp_path):
    load(
        project,
        tmp_path,
        "CompanyName,CompanyNumber,Registered office\nTern Ltd,00123456,4 Mill Lane York\n",
        "Name,Company,Company address\nAda Roe,Gull Ltd,4 Mill Ln York\n",
    )
    companies = {each.label: each.metadata for each in project.nodes(type="Organization").nodes}
    assert companies["Tern Ltd"]["registry_number"] == "00123456"
    assert companies["Gull Ltd"]["address"] == "4 Mill Ln York"
    assert len(project.shared().ties) == 1


def test_other_names_and_spellings_of_a_country_are_no_conflict(project, tmp_path):
    header = "Company,Company number,Jurisdiction code,Previous names\n"
    load(
        project, tmp_path, header + "Tern Ltd,123456,gb,Auk Ltd\n", header + "TERN LIMITED,00123456,England,Skua Ltd\n"
    )
    (company,) = project.nodes().nodes
    assert project.show(company.id).conflicts == {}


def test_a_date_is_rewritten_only_if_nothing_is_lost():
    texts = ["3rd February 1970", "June 1963", "25.12.1970", "1970", "03/04/1970", "c. 1970", "1970?", "1970 or 1971"]
    assert list(map(exact_date, texts)) == ["1970-02-03", "1963-06", "1970-12-25", "1970", None, None, None, None]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("7 Mill Lane, York, England, YO1 7AB", "7 Mill Ln, York YO1 7AB", True),
        ("7 Mill Lane, York, England, United Kingdom, YO1 7AB", "7 MILL LANE YORK YO17AB UK", True),
        ("2-4 Mill Road, London,\nN1 7AB", "2 - 4 Mill Rd London N17AB", True),
        ("Suite 200, 5 Main Street, Boston", "5 Main St Ste 200, Boston", True),
        ("Flat 2, 14 High St, Bath", "14 High Street, Flat 2, Bath", True),
        ("Flat 2, 14 High St, Bath", "2 High St, Flat 14, Bath", False),
        ("7 Mill Lane, York, England, YO1 7AB", "7 Mill Lane, York, England, YO1 8AB", False),
    ],
)
def test_addresses_as_registers_write_them(one, other, is_same):
    assert (parse_address(one).key == parse_address(other).key) == is_same


def test_numbers_and_places_as_sanctions_lists_write_them():
    assert len({registry_key(each, "Cyprus") for each in ("HE 123456", "C123456", "\u0397\u0395123456")}) == 1
    assert registry_key("77", "Korea, South") == registry_key("77", "KR")
    assert registry_key("0077", "Hong Kong SAR") == registry_key("77", "hk")
