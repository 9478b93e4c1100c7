"""The timeline: what counts as a date, how exactly it is known, and what a period keeps."""

import random

import pytest

from graph_explorer import InputError
from graph_explorer.extract.values.stored_dates import names_a_date, stored_date
from graph_explorer.operations.graph.table import table_ids
from graph_explorer.operations.timeline.period import draw_period
from tests.support.dated_case import dated_case

ANYWHERE = {
    "2019-03-14": "2019-03-14",
    "2019-03-14 09:30:00+01:00": "2019-03-14T09:30:00+01:00",
    "14/03/2019": "2019-03-14",
    "3/14/2019 9:30 PM": "2019-03-14",
    "3.4.2019": "2019-04-03",
    "03/04/2019": "2019",
    "2019/3/4": "2019-03-04",
    "Mon, 4 Mar 2019 10:00:00 +1000": "2019-03-04",
    "mar., 2 de abril de 2019": "2019-04-02",
    "March 4th, 2019": "2019-03-04",
    "4 marca 2019 r.": "2019-03-04",
    "Februar 2019": "2019-02",
}
WHERE_EXPECTED = {"2019": "2019", "2019-03": "2019-03", "03/2019": "2019-03", "c. 1970": "1970"}
NOWHERE = ["2019-02-30", "31/31/2019", "5/12/99", "Theresa May 2019", "Market 2019", "$2019", "2015-19", "10.0.2019"]
NOWHERE += ["2019-03-0421", "100/03/2019"]


def test_only_a_whole_date_is_a_date_and_it_is_no_more_precise_than_its_text():
    assert {text: stored_date(text, is_expected=False) for text in ANYWHERE} == ANYWHERE
    assert {text: stored_date(text, is_expected=True) for text in WHERE_EXPECTED} == WHERE_EXPECTED
    assert not any(stored_date(text, is_expected=False) for text in WHERE_EXPECTED)
    assert not any(stored_date(text, is_expected=True) for text in NOWHERE)
    assert all(map(names_a_date, ["founded", "dateOfBirth", "Signed on", "Fecha de alta", "año", "created_at"]))
    assert not any(map(names_a_date, ["size", "works_at", "pay_per_year", "registered_office", "update", ""]))


def test_no_text_breaks_the_reading_of_dates():
    chance, pieces = random.Random(1), [*"0123" * 2, *".,/-: T+Z²٣\n", "may", "2019", "2019-03-04", "10:00"]
    for _ in range(5000):
        found = stored_date("".join(chance.choices(pieces, k=chance.randrange(7))), is_expected=True)
        assert found is None or (found.isascii() and len(found) in (4, 7, 10, *range(16, 40)))


def test_events_come_in_order_with_their_sources_and_the_rest_is_counted(project, tmp_path):
    dated_case(project, tmp_path)
    found = project.timeline()
    assert [(event.kind, str(event.when)) for event in found.events] == [
        ("fact", "1971 (year only)"),
        ("link", "until 2012 (no start recorded)"),
        ("link", "2013 to 2016-06"),
        ("link", "from 2015-03 (no end recorded)"),
        ("post", "2019 (year only)"),
        ("mail", "2019-03-14 09:30:00+01:00"),
        ("post", "2019-03-14 09:00:00 UTC"),
    ]
    assert all(event.sources for event in found.events)
    mail, post = found.events[-2:]
    assert [node.label for node in mail.nodes] == ["lease.eml", "ada@tern.example", "bo@tern.example"]
    assert mail.text == "The lease"
    assert (mail.sources[0].locator, mail.sources[0].capture.kind) == ("mail headers", "file")
    assert post.text == "ada: We signed." and [each.value["text"] for each in post.sources] == ["We signed."]
    assert [event.text for event in found.events[1:3]] == ["share: 60%", ""]
    assert found.events[4].written == "03/04/2019"
    assert found.undated.model_dump() == {"nodes": 1, "links": 1, "posts": 1}
    assert [(each.node, each.value) for each in found.unread] == [("n3", "5/12/99")]
    assert found.message.endswith("have no date. 1 post has no date. 1 date could not be read.")
    assert [(bar.since, bar.count) for bar in found.bars if bar.count][-2:] == [("2015", 1), ("2019", 3)]

    march = project.timeline(since="2019-03", until="2019-03")
    assert [event.certain for event in march.events] == [False, False, True, True] and march.uncertain == 2
    assert (len(march.bars), sum(bar.count for bar in march.bars)) == (31, 2)
    assert project.timeline(since="2019-01-01", until="2019-12-31", kind="post").uncertain == 0
    assert [event.end for event in project.timeline(["Bo Lind"], descending=True).events] == ["2016-06", "2012"]
    assert project.timeline(["Cy Roe"]).undated.model_dump() == {"nodes": 1, "links": 1, "posts": 0}
    for wrong in ({"since": "03/04/2019"}, {"until": "soon"}, {"since": "2020", "until": "2019"}):
        with pytest.raises(InputError, match=r"not a date|ends \(2019\) before"):
            project.timeline(**wrong)

    edit = project.set("n3", {"birth_date": "1999-12-05"})
    assert (project.timeline().total, project.timeline().unread_total) == (8, 0)
    project.undo(edit.run)
    assert project.timeline().total == 7


def test_a_period_filters_the_table_and_the_graph(project, tmp_path):
    dated_case(project, tmp_path)
    workspace, period = project._workspace, {"since": "2014", "until": "2014"}
    assert table_ids(workspace, {"period": period}).ids == ["n2", "n4"]
    assert table_ids(workspace, {"period": period | {"keep_undated": True}}).ids == ["n2", "n3", "n4"]
    assert table_ids(workspace, {"period": period, "ids": ["n1", "n2"]}).ids == ["n2"]
    assert draw_period(workspace, period, ["n1", "n2", "n3", "n4"]).ids == ["n1", "n3", "l3"]


def test_the_command_shows_doubts_and_sources(gx, project, tmp_path):
    dated_case(project, tmp_path)
    shown = gx("timeline", "--from", "2019-03", "--project", str(project.path)).stdout
    assert "from 2015-03 (no end recorded); may lie outside the period" in shown
    assert "mail headers" in shown and "birth_date: 5/12/99" in shown


def test_a_job_that_is_both_a_record_and_a_link_is_one_event(project):
    jobs = [{"company": name, "since": "2019", "until": "2021"} for name in ("Tern", "Wren")]
    project.add(["Ada Quill"], "Person", {"jobs": jobs})
    project.add(["Tern"], "Organization")
    project.link("n1", "n2", "worked_at", {"since": "2019", "until": "2021"})
    assert [(event.kind, event.text) for event in project.timeline().events] == [("fact", "Wren"), ("link", "")]
    assert project.timeline(kind="fact").total == 2
