"""Records that lack what most of their kind have, such as dates or words, are still read."""

import pytest

from tests.support.linkedin_pages import entry, lines, profile
from tests.support.starters import read_starter


def jobs_of(markup, type="LinkedInProfile"):
    read = read_starter(type, markup)
    return [(each["name"], each["role"], each["since"], each["until"]) for each in read.values["jobs"]]


def group_of_2026(*roles):
    return entry(lines("Beta", "5 yrs"), "company/2", f"<ul>{''.join(f'<li>{lines(*r)}</li>' for r in roles)}</ul>")


def item_of_2025(title, firm="", dates="", inner=""):
    return f"""<li class="artdeco-list__item"><div class="t-bold"><span aria-hidden="true">{title}</span></div>
        <span class="t-14 t-normal"><span aria-hidden="true">{firm}</span></span>
        {dates and f'<span class="pvs-entity__caption-wrapper">{dates}</span>'}<ul>{inner}</ul></li>"""


def test_a_role_without_dates_in_2026():
    markup = profile(group_of_2026(["Adviser"], ["Clerk", "2015 - 2017 · 3 yrs"]))
    assert jobs_of(markup) == [("Beta", "Adviser", None, None), ("Beta", "Clerk", "2015", "2017")]


@pytest.mark.parametrize("type", ["LinkedInProfile", "LinkedInExperience"])
def test_jobs_and_roles_without_dates_in_2025(type):
    media = '<li><div class="t-bold"><span aria-hidden="true">Annual report</span></div></li>'
    roles = item_of_2025("Adviser") + item_of_2025("Clerk", dates="2015 - 2017", inner=media) + "<li>Skills</li>"
    items = item_of_2025("Trustee", "Acme", inner=media) + item_of_2025("Beta", inner=roles)
    assert jobs_of(f'<main><section><div id="experience"></div><ul>{items}</ul></section></main>', type) == [
        ("Acme", "Trustee", None, None),
        ("Beta", "Adviser", None, None),
        ("Beta", "Clerk", "2015", "2017"),
    ]


def test_years_in_arabic_digits():
    markup = profile(group_of_2026(["Clerk", "فبراير ٢٠١٥ - أغسطس ٢٠١٩ · ٤ سنوات"]), language="ar")
    assert jobs_of(markup) == [("Beta", "Clerk", "2015-02", "2019-08")]


@pytest.mark.parametrize(("items", "location"), [(["Leith", "6K followers"], "Leith"), (["6K followers"], None)])
def test_the_location_under_a_logged_out_name(items, location):
    line = "".join(f'<span class="top-card__subline-item">{each}</span>' for each in items)
    markup = f'<h1 class="top-card-layout__title">Ada</h1><h3 class="top-card-layout__first-subline">{line}</h3>'
    assert read_starter("LinkedInProfile", markup).values["location"] == location


def test_telegram_replies_polls_and_files():
    def part(kind, text):
        return f'<div class="tgme_widget_message_{kind}">{text}</div>'

    quoted = part("reply", part("text js-message_text", "Earlier words"))
    option = part("poll_option_percent", "27%") + part("poll_option_text", "Yes")
    posts = [
        quoted + part("text js-message_text", "Own words"),
        quoted,
        part("poll", part("poll_question", "Strike?") + part("poll_type", "Anonymous Poll") + option),
        part("document_title", "tender.pdf"),
    ]
    markup = "".join(f'<div class="tgme_widget_message" data-post="c/{n}">{each}</div>' for n, each in enumerate(posts))
    texts = [each["text"] for each in read_starter("TelegramChannel", markup).values["posts"]]
    assert texts == ["Own words", None, "Strike? Yes", "tender.pdf"]


def test_the_warning_for_a_missing_field_stays_short():
    warnings = read_starter("LinkedInProfile", "<p>A new layout</p>").warnings
    assert len(warnings) == 3
    assert all("or its other selectors" in each and len(each) < 200 for each in warnings)
