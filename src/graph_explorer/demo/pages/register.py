"""A made-up company register, which answers in the formats of Companies House and GLEIF."""

from typing import Any

from graph_explorer.demo.http import DemoReply, DemoRequest, json_reply, layout

NAMES = {
    "90000001": "Tern Freight Ltd",
    "90000002": "Lantern Holdings Ltd",
    "90000003": "Quay Cranes Ltd",
    "90000004": "Saltmarsh Nominees Ltd",
}
_BORN = {"Inés Varga": (1979, 4), "Viktor Draganov": (1961, 9), "Mei Lindqvist": (1984, 1), "Tomas Okoro": (1966, 7)}
# Each holding is the owner's name or number, the band of shares, and the first and last day.
_HOLDINGS = {
    "90000001": [("90000002", "50-to-75", "2019-05-01", ""), ("Inés Varga", "25-to-50", "2021-03-01", "")],
    "90000002": [("90000004", "75-to-100", "2018-06-30", ""), ("Tomas Okoro", "75-to-100", "2016-04-06", "2018-06-30")],
    "90000003": [("Mei Lindqvist", "75-to-100", "2017-02-10", "")],
    "90000004": [("Viktor Draganov", "75-to-100", "2018-01-15", "")],
}


def _index(request: DemoRequest) -> DemoReply:
    link = '<li><a href="/register/company/{}/persons-with-significant-control">{}</a></li>'
    return layout("Register", f"<h1>Who owns what</h1><ul>{''.join(link.format(*each) for each in NAMES.items())}</ul>")


def _company(request: DemoRequest) -> DemoReply:
    number, _, part = request.path.removeprefix("/register/company/").partition("/")
    if number not in NAMES:
        return DemoReply("{}", 404, "application/json")
    if not part:
        return json_reply({"company_name": NAMES[number], "company_number": number, "company_status": "active"})
    items = [_holder(number, *each) for each in _HOLDINGS[number] if part == "persons-with-significant-control"]
    return json_reply({"items": items, "total_results": len(items)})


def _holder(company: str, owner: str, band: str, start: str, end: str) -> dict[str, Any]:
    record = {
        "name": NAMES.get(owner, owner),
        "links": {"self": f"/company/{company}/persons-with-significant-control/{start}"},
        "natures_of_control": [f"ownership-of-shares-{band}-percent"],
        "notified_on": start,
        **({"ceased_on": end} if end else {}),
    }
    if owner in NAMES:
        registration = {"registration_number": owner, "country_registered": "England"}
        return record | {"kind": "corporate-entity-person-with-significant-control", "identification": registration}
    born = dict(zip(("year", "month"), _BORN[owner], strict=True))
    return record | {"kind": "individual-person-with-significant-control", "date_of_birth": born}


ROUTES = {
    "/register": _index,
    "/register/company/*": _company,
    "/register/lei-records": lambda request: json_reply({"data": []}),
}
MENU = ("/register", "Register: who owns each company, as JSON")
