"""The LinkedIn starter on markup written here, in layouts and languages that the saved pages lack."""

import pytest

from graph_explorer.ingest.page_claims import matching_type
from graph_explorer.recipes.starter_types import starter_type
from graph_explorer.recipes.types_file import load_types
from tests.support.linkedin_pages import entry, job, lines, profile
from tests.support.starters import read_starter

ACME = "https://www.linkedin.com/company/1/"


def jobs_of(markup, type="LinkedInProfile"):
    read = read_starter(type, markup)
    return [tuple(each.values()) for each in read.values["jobs"]], read


def test_the_layouts_of_jobs_in_2026():
    media = f"<ul><li>{lines('Annual report', 'Results of 2019')}</li></ul>"
    roles = [("Chief", "Full-time", "Jan 2018 - Dec 2019 · 2 yrs"), ("Clerk", "2015 - 2017 · 3 yrs", "75008 Paris")]
    jobs, read = jobs_of(
        profile(
            job("Analyst", "Expo 2020 · Full-time", "Mar 2020 - Present · 6 yrs", more=media),
            entry(
                lines("Beta", "5 yrs"), "school/2", "<ul>" + "".join(f"<li>{lines(*r)}</li>" for r in roles) + "</ul>"
            ),
            job("Intern", "Gamma", "Jun 2014 · 1 mo", page=None),
        )
    )
    beta = "https://www.linkedin.com/school/2/"
    assert jobs == [
        ("Expo 2020", "Analyst", ACME, "2020-03", None),
        ("Beta", "Chief", beta, "2018-01", "2019-12"),
        ("Beta", "Clerk", beta, "2015", "2017"),
        ("Gamma", "Intern", None, "2014-06", "2014-06"),
    ]
    top = [read.values[name] for name in ("full_name", "headline", "location", "about")]
    assert (top, read.warnings, read.gaps) == (["Ada Vane", "Harbour analyst", "Leith", "Tides."], [], [])


@pytest.mark.parametrize(
    ("language", "closed", "current"),
    [
        ("es", "sept. 2019 - mar. 2021 · 1 año", "sept. 2019 - actualidad · 6 años"),
        ("pt", "set. de 2019 - mar. de 2021 · 1 ano", "set de 2019 - o momento · 6 anos"),
        ("fr", "sept. 2019 - mars 2021 · 1 an", "sept. 2019 - aujourd’hui · 6 ans"),
        ("de", "Sept. 2019–März 2021 · 1 Jahr", "Sept. 2019–Heute · 6 Jahre"),
        ("it", "set 2019 - mar 2021 · 1 anno", "set 2019 - Presente · 6 anni"),
        ("nl", "sep. 2019 - mrt. 2021 · 1 jr", "sep. 2019 - heden · 6 jr"),
        ("pl", "wrz 2019 – mar 2021 · 1 rok", "wrz 2019 –obecnie · 6 lat"),
        ("tr", "Eyl 2019 - Mar 2021 · 1 yıl", "Eyl 2019 - Halen · 6 yıl"),
        ("ru", "сент. 2019 г. – март 2021 г. · 1 г.", "сент. 2019 г. – настоящее время · 6 лет"),
        ("ja", "2019年9月 - 2021年3月 · 1年", "2019年9月 - 現在 · 6年"),
        ("zh", "2019 年 9 月 - 2021 年 3 月 · 1 年", "2019年9月 - 至今 · 6 年"),
        ("ko", "2019년 9월 - 2021년 3월 · 1년", "2019년 9월 - 현재 · 6년"),
        ("en", "septiembre de 2019 - marzo de 2021 · 1 año", "Sep 2019 - Present"),
    ],
)
def test_dates_in_the_viewers_language(language, closed, current):
    jobs, read = jobs_of(profile(job("A", "Acme", closed), job("B", "Acme", current), language=language))
    assert ([each[3:] for each in jobs], read.warnings) == ([("2019-09", "2021-03"), ("2019-09", None)], [])


def test_a_profile_that_does_not_show_all_its_jobs_is_incomplete():
    one = job("A", "Acme", "2019 - 2020")
    assert "no Experience card" in jobs_of(profile(card=False))[1].gaps[0]
    assert "cannot read" in jobs_of(profile("<div><p>Analyst at Acme</p></div>"))[1].gaps[0]
    assert "only the latest" in jobs_of(profile(one, '<a href="/in/ada/details/experience/">Show all</a>'))[1].gaps[0]
    assert "no `name`" in jobs_of(profile(one, entry(lines("Writer", "2011 - 2012 · 1 yr"))))[1].gaps[0]
    assert jobs_of(profile(one, '<a href="/in/ada/details/experience/"><svg></svg></a>'))[1].gaps == []


def test_logged_out_with_and_without_masks():
    def item(role, firm, dates, kind="experience-item"):
        link = '<a href="https://es.linkedin.com/company/1?trk=a"></a>'
        return f'<li class="{kind}">{link}<h3>{role}</h3><h4>{firm}</h4><span class="date-range">{dates}</span></li>'

    clerk = item("Clerk", "", "<time>2015</time> - <time>2017</time>", "experience-group-position")
    jobs, read = jobs_of(
        f"""<h1 class="top-card-layout__title">Ada V.</h1><h2 class="top-card-layout__headline">**** ***</h2>
        <section data-section="experience"><ul>{item("*****", "Acme", "<time>Mar 2020</time> - Present")}
        {item("***", "*** **", "<time>2018</time>")}<li class="experience-group experience-item">
        <h4 class="experience-group-header__company">Acme</h4><ul>{clerk}</ul></li></ul></section>"""
    )
    assert jobs == [("Acme", None, ACME, "2020-03", None), ("Acme", "Clerk", ACME, "2015", "2017")]
    assert (read.values["headline"], len(read.gaps), "masks" in read.gaps[0]) == (None, 1, True)


def test_a_company_logged_in():
    rows = {"Sitio web": "https://acme.example/", "Sector": "Puertos", "Tamaño de la empresa": "11-50", "Sede": "Vigo"}
    older = "".join(f"<dt><h3>{label}</h3></dt><dd>{value}</dd>" for label, value in rows.items())
    newer = "".join(f"<div><div><p>{label}</p></div><div><p>{value}</p></div></div>" for label, value in rows.items())
    for body in (
        f'<h1 class="org-top-card-summary__title">Acme</h1><dl>{older}</dl>',
        f'<div componentkey="a"><h2>Acme</h2></div>{newer}',
    ):
        values = read_starter("LinkedInCompany", f"<title>Acme: Acerca de | LinkedIn</title><main>{body}</main>").values
        assert list(values.values())[:5] == ["Acme", "Puertos", "11-50", "Vigo", "https://acme.example/"]


def test_an_error_page_is_no_profile():
    assert not any(read_starter("LinkedInProfile", "<main><h1>This page does not exist</h1></main>").values.values())


def test_country_hosts_match():
    types = load_types(starter_type("linkedin").encode())
    paths = {
        "in/ada": "LinkedInProfile",
        "in/a/details/experience/": "LinkedInExperience",
        "company/a": "LinkedInCompany",
    }
    for host in ("es.", "www.", ""):
        assert {path: matching_type(f"https://{host}linkedin.com/{path}", types) for path in paths} == paths
