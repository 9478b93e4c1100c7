"""Which mentions are linked, which wait for review, and which are no mentions."""

from graph_explorer.model.pages import TextPage
from graph_explorer.resolution.mentions.finder import MentionFinder
from tests.operations.test_finding import add_document

KNOWN = [
    ("Person", "Aleksandra Kowalczyk", {"aliases": ["Ola Nowicka"], "email": "ola@tern.example"}),
    ("Person", "José García López", {}),
    ("Person", "Sean O’Neill", {}),
    ("Person", "Mark Price", {}),
    ("Person", "Ann Lee", {}),
    ("Person", "Ann Lee", {}),
    ("Organization", "Tern Shipping Ltd", {"registry_number": "SC123456"}),
    ("Organization", "Shell plc", {}),
    ("Organization", "Gazprom", {"registry_number": "204060"}),
    ("Organization", "Roe & Lund S.A.", {}),
    ("Organization", "東京電力", {}),
    ("Phone", "+442079460958", {}),
    ("Identifier", "GB82WEST12345698765432", {}),
]
CASES = {
    "ALEKSANDRA\nKOWALCZYK's lease": [(0, None)],
    "Kowalczyk, Aleksandra": [(0, None)],
    "Aleksandra Kowal-\nczyk and Ola Nowicka": [(0, None), (0, None)],
    "Write to Ola@Tern.example.": [(0, None)],
    "paola@tern.example, x.ola@tern.example, ola@tern.example.org, kowalczyk@other.example": [],
    "Ms Kowalczyk": [(0, "SURNAME")],
    "A. Kowalczyk": [(0, "INITIAL")],
    "signed: P. Kowalczyk": [],
    "Aleksandra Kowa1czyk": [(0, "NEAR_SPELLING")],
    "We met Aleksandra. Kowalczyk was late.": [(0, "SURNAME")],
    "Jose Garcia Lopez; José García": [(1, None), (1, "PART_OF_NAME")],
    "Sean O'Neill, Sean ONeill": [(2, None), (2, None)],
    "Mark Price asked the price": [(3, None)],
    "the mark price": [(3, "COMMON_WORD")],
    "Ann Lee": [(4, 5, "SHARED")],
    "Joann Leeson": [],
    "Tern Shipping Limited, or Tern Shipping as it was known": [(6, None), (6, None)],
    "Tern Shipping GmbH": [(6, "OTHER_LEGAL_FORM")],
    "Tern Shipping Holdings Ltd": [(6, "LONGER_NAME")],
    "No. SC 123 456, not SC1234567": [(6, None)],
    "Shell companies and Shell PLC": [(7, "COMMON_WORD"), (7, None)],
    "Gazprom paid 204060": [(8, None), (8, "SHORT_NUMBER")],
    "Roe and Lund SA": [(9, None)],
    "昨日東京電力は": [(10, None)],
    "+44 (0)20 7946 0958 or 020-7946-0958 or 0044 2079460958": [(11, None)] * 3,
    "+1 207 946 0958 or 2079460958-12": [],
    "gb82 west 1234 5698\n7654 32": [(12, None)],
}


def test_what_counts_as_a_mention(project):
    finder = MentionFinder()
    for number, (type, label, fields) in enumerate(KNOWN):
        finder.add(number, project._workspace.types[type], label, fields)
    found = {text: [(*each.entities, each.doubt and each.doubt.name) for each in finder.find(text)] for text in CASES}
    assert found == CASES


def test_sure_mentions_are_linked_and_accepting_links_the_others(project):
    person = project.add(["Aleksandra Kowalczyk"], type="Person").nodes[0].id
    texts = ["Aleksandra Kowalczyk signed. Kowalczyk left.", "Ms Kowalczyk paid.", "Kowalczyk again.", "A. Kowalczyk"]
    document = add_document(project, "minutes", *(TextPage(text, page) for page, text in enumerate(texts, 1)))

    def linked():
        return sorted((link.fields["page"], link.fields["snippet"]) for link in project.show(person).links)

    first = project.run("find_mentions")
    assert [task.outcome for task in first.tasks] == ["ok"] and linked() == [(1, texts[0])]
    source = next(each for each in project.show(document).sources if each.enricher == "find_mentions" and each.locator)
    assert source.locator == "chars 0-20"
    initial, surname = project.review(kind="mention").candidates
    assert (surname.node.id, surname.entry.fields["page"], surname.reasons) == (
        person,
        2,
        ["'Kowalczyk' is only the surname."],
    )
    project.review_reject([initial.id])
    accepted = project.review_accept([surname.id])
    assert linked() == [(1, texts[0]), (2, texts[1]), (3, texts[2])]

    again = project.run("find_mentions", [person])  # from the other side, it finds the same and asks nothing twice
    assert "Found 4 mentions in 1 document" in again.tasks[0].message
    assert len(linked()) == 3 and project.review(kind="mention").total == 0
    for run in (accepted.run, again.id, first.id):
        project.undo(run)
    assert linked() == [] and project.review(kind="mention").total == 0

    project.run("find_mentions")
    project.purge(document)
    assert not [file for file in project.path.rglob("*") if file.is_file() and b"signed" in file.read_bytes()]
