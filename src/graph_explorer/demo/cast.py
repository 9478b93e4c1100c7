"""The made-up people and companies of the practice site."""

from typing import NamedTuple


class DemoCompany(NamedTuple):
    name: str
    business: str
    domain: str
    phone: str
    address: str
    analytics_id: str


class Employment(NamedTuple):
    company: str
    role: str
    start: int
    end: int | None


class DemoPerson(NamedTuple):
    name: str
    headline: str
    skills: tuple[str, ...]
    jobs: tuple[Employment, ...]


# Two of the companies share a telephone and an analytics id: that is the tie to be found.
COMPANIES = {
    "tern-freight": DemoCompany(
        "Tern Freight",
        "ships grain and timber",
        "tern-freight.example",
        "+44 20 7946 0301",
        "4 Quay Road",
        "G-4TERN7Q2XK",
    ),
    "lantern-holdings": DemoCompany(
        "Lantern Holdings", "owns warehouses", "lantern.example", "+44 20 7946 0301", "19 Mill Lane", "G-4TERN7Q2XK"
    ),
    "harbour-authority": DemoCompany(
        "Harbour Authority", "awards the berths", "harbour.example", "+44 20 7946 0877", "1 Dock Square", "G-9PORT3M8LD"
    ),
}

PEOPLE = {
    "ines-varga": DemoPerson(
        "Inés Varga",
        "Director at Tern Freight",
        ("Logistics", "Customs law", "Tenders"),
        (
            Employment("tern-freight", "Director", 2021, None),
            Employment("harbour-authority", "Head of tenders", 2015, 2021),
        ),
    ),
    "tomas-okoro": DemoPerson(
        "Tomas Okoro",
        "Chair of the Harbour Authority",
        ("Public finance", "Tenders"),
        (Employment("harbour-authority", "Chair", 2018, None), Employment("lantern-holdings", "Partner", 2009, 2018)),
    ),
    "mei-lindqvist": DemoPerson(
        "Mei Lindqvist",
        "Accountant at Lantern Holdings",
        ("Auditing", "Company formation"),
        (
            Employment("lantern-holdings", "Accountant", 2016, None),
            Employment("tern-freight", "Bookkeeper", 2012, 2016),
        ),
    ),
}
