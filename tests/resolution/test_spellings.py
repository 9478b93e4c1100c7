"""Jurisdictions, register numbers, addresses and dates as people write them."""

import pytest

from graph_explorer.resolution.addresses import parse_address
from graph_explorer.resolution.jurisdictions import jurisdiction_code
from graph_explorer.resolution.periods import period_of
from graph_explorer.resolution.register_numbers import registry_key, significant_part, split_key

JURISDICTIONS = {
    "GB": "gb|UK|U.K.|GBR|United Kingdom|England & Wales|England and Wales|Reino Unido|Scotland, UK",
    "US-DE": "us_de|US-DE|Delaware|State of Delaware|Delaware, USA|Delaware (US)|United States - Delaware|DE, US",
    "DE": "DE|Deutschland|Germany",
    "VG": "BVI|British Virgin Islands|Virgin Islands, British",
    "KN": "St. Kitts & Nevis|Saint Kitts and Nevis",
    "GE": "Georgia",
    "US-GA": "Georgia, USA",
    "NL": "The Netherlands|Países Bajos",
    None: "Narnia|n/a||ZZ",
}
NUMBERS = {
    "GB": ["01234567|1234567|No. 0123 4567", "SC012345|sc12345", "12345", "NO012345"],
    "BE": ["0403.170.701|BE 0403 170 701|403170701"],
    "CH": ["CHE-105.805.187|CHE105805187 MWST"],
    "DE": ["HRB 1234 München|Amtsgericht München, HRB 1234", "HRB 1234 Berlin", "HRA 1234 Berlin"],
    "FR": ["552 032 534|RCS Paris 552032534"],
    "PA": ["0123", "123"],
}
ADDRESSES = [
    "12 High Street, London EC1A 1BB|12, HIGH ST., LONDON, EC1A1BB, UK|12 high st london ec1a 1bb united kingdom",
    "12A High Street, London EC1A 1BB|12 a High St, London EC1A 1BB",
    "121 High Street, London EC1A 1BB",
    "1-2 High Street, London EC1A 1BB",
    "Flat 2, 12 High Street|flat 2 12 high st",
    "Flat 12, 2 High Street",
    "1 London Road, Oxford",
    "1 Oxford Road, London",
    "Hauptstraße 5, 80331 München|Hauptstr. 5, D-80331 Muenchen|HAUPT-STRASSE Nr. 5 80331 MUNCHEN, Deutschland",
    "Calle de Alcalá, nº 4, Madrid|C/ Alcala 4, Madrid|c/alcalá, 4 - MADRID (España)",
    "Avenida Diagonal 640|Avda. Diagonal, 640|Av Diagonal 640",
    "8 boulevard Saint-Germain, Paris|8 Bd St Germain Paris",
    "Piazza Navona 3, Roma|P.zza Navona, 3 Roma|P.za Navona 3 Roma",
    "Corso Italia 3, Roma|C.so Italia n. 3, Roma",
    "Kerkstraat 7, 1017 GC Amsterdam|Kerkstr. 7 1017GC Amsterdam",
    "ulica Długa 9, 00-238 Warszawa|ul. Dluga 9, 00238 Warszawa",
    "1209 North Orange Street, Suite 4, Wilmington, Delaware 19801|1209 N. Orange St Ste #4, Wilmington DE 19801, USA",
    "P.O. Box 957, Road Town, Tortola|PO Box 957 Road Town Tortola, BVI",
    "3rd Floor, 5 Fifth Avenue|Third Fl., 5 5th Ave",
]


def assert_grouped(groups, key):
    keys = [{key(each) for each in group.split("|")} for group in groups]
    assert [(group, found) for group, found in zip(groups, keys, strict=True) if len(found) > 1] == []
    assert len(set.union(*keys)) == len(groups)


def test_jurisdictions_become_codes():
    expected = {name: code for code, names in JURISDICTIONS.items() for name in names.split("|")}
    assert {name: jurisdiction_code(name) for name in expected} == expected


@pytest.mark.parametrize("register", NUMBERS)
def test_numbers_compare_by_the_rules_of_their_register(register):
    assert_grouped(NUMBERS[register], lambda number: registry_key(number, register))
    for number in "|".join(NUMBERS[register]).split("|"):
        keys = registry_key(number), registry_key(number, register)
        assert len({significant_part(split_key(key)[0]) for key in keys}) == 1


def test_only_a_number_in_a_register_depends_on_it():
    assert registry_key("0123") == registry_key("01-23", "unknown") == "registry:0123"
    assert registry_key("123", "GB-SCT") == registry_key("123", "GB") != registry_key("123", "EE")
    assert registry_key("123", "US-DE") != registry_key("123", "US-NV")
    assert registry_key("213800KUD8LAJWSQ9D15", "GB") == registry_key("213800KUD8LAJWSQ9D15")


def test_spellings_of_an_address_agree_and_other_addresses_differ():
    assert_grouped(ADDRESSES, lambda text: parse_address(text).key)
    assert not any(map(parse_address, ["London", "London, United Kingdom", "n/a", "Address not known to us", "0"]))


@pytest.mark.parametrize(
    ("fields", "period"),
    [
        ({"Appointed on": "14 March 2019", "resigned_on": "2. Okt. 2020"}, ("2019-03-14", "2020-10-02")),
        ({"start": "25/04/2019", "end": "03/04/2020"}, ("2019-04-25", "2020")),
        ({"since": "2001", "start": 2019}, ("2019", None)),
        ({"period": "2015-19", "end": "2020"}, ("2015", "2020")),
        ({"until": "May 3, 2020"}, (None, "2020-05-03")),
    ],
)
def test_the_dates_of_a_link(fields, period):
    assert period_of(fields) == period
