import time

from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.waiting.settle import settle
from graph_explorer.model.requests import Click, WaitFor
from tests.support.site import Reply, page
from tests.support.visits import texts

ROWS = [f"Row {number}" for number in range(5)]


def with_button(site, path, on_click):
    script = f"let n = 0; const row = () => `<li>Row ${{++n}}</li>`; more.onclick = event => {{ {on_click} }}"
    return site.serve(
        path, page(f"<ul id=list><li>Row 0</li></ul><button id=more>More</button><script>{script}</script>")
    )


def test_a_repeated_click_goes_on_until_it_is_gone_or_adds_nothing(chromium, site):
    add = "list.insertAdjacentHTML('beforeend', row());"
    urls = {
        "gone": with_button(site, "/a", f"setTimeout(() => {{ {add} if (n === 4) more.remove() }}, 200)"),
        "adds nothing": with_button(site, "/b", f"if (n < 4 && event.isTrusted) {{ {add} }}"),
        "reworded": with_button(site, "/f", f"{add} more.append(' and more'); more.hidden = n === 4"),
        "disabled": with_button(site, "/c", f"{add} more.disabled = n === 4"),
        "replaces": with_button(site, "/d", "list.innerHTML = row(); more.hidden = n === 4"),
        "covered": with_button(site, "/e", f"{add} more.hidden = n === 4; more.style.pointerEvents = 'none'"),
    }
    visits = chromium.visit_all(urls, steps=(Click(selector="button:contains('More')", repeat=True),), items=("li",))
    for name, visit in visits.items():
        assert (texts(visit, "li"), visit.cut_short, visit.warnings) == (ROWS, None, ()), name


def test_toggles_are_all_left_open(chromium, site):
    toggle = "<div><button onclick='nextSibling.hidden ^= 1; %s'>Show</button><p hidden>Answer</p></div>"
    body = toggle % "" + toggle % 'textContent = "Hide"' + "<details><summary>Show</summary><p>Answer</p></details>"
    body += toggle % 'textContent = nextSibling.hidden ? "Näytä" : "Piilota vastaus"'
    visit = chromium.visit(site.serve("/", page(body * 2)), steps=(Click(selector="button, summary", repeat=True),))
    assert texts(visit, "p:not([data-gx-hidden])") == ["Answer"] * 8


def test_a_form_is_submitted_only_when_asked(chromium, site):
    site.serve("/sent", lambda _: time.sleep(0.3) or page("<p>Sent</p>"))
    buttons = {
        "plain": "<button class=go><b>Go</b></button>",
        "requestSubmit": "<button class=go type=button onclick='form.requestSubmit()'>Go</button>",
        "submit": "<a class=go onclick='setTimeout(() => document.forms[0].submit(), 50)'>Go</a>",
    }
    urls = {
        name: site.serve(f"/{name}", page(f"<p>Sure?</p><form method=post action=/sent>{button}</form>"))
        for name, button in buttons.items()
    }
    for name, visit in chromium.visit_all(urls, steps=(Click(selector=".go"),)).items():
        assert "submit: true" in visit.cut_short, name
    assert site.hits("/sent") == []
    visit = chromium.visit(urls["plain"], steps=(Click(selector=".go", submit=True), WaitFor(selector="p")))
    assert (texts(visit, "p"), visit.final_url, visit.cut_short) == (["Sent"], site.url("/sent"), None)
    assert b"Sent" in visit.part("response").data


def test_clicks_that_fall_short_say_so(chromium, site):
    site.serve("/api", Reply({}, 503))
    site.serve("/a.zip", Reply(b"PK", headers={"Content-Type": "application/zip"}))
    endless = with_button(site, "/a", "list.insertAdjacentHTML('beforeend', row())")
    visits = chromium.visit_all(
        {
            "once": (endless, {"steps": (Click(selector="//button"),)}),
            "endless": (endless, {"timeout_s": 1.5}),
            "failing": with_button(site, "/b", "fetch('/api')"),
            "download": with_button(site, "/c", "location = '/a.zip'"),
            "missing": (endless, {"steps": (Click(selector=".typo"),)}),
            "optional": (endless, {"steps": (Click(selector=".typo", optional=True),)}),
        },
        at_once=3,
        steps=(Click(selector="#more", repeat=True),),
    )
    assert texts(visits["once"], "li") == ROWS[:2]
    assert "timeout_s" in (
        str(visits["endless"]) if isinstance(visits["endless"], Exception) else visits["endless"].cut_short
    )
    assert "503" in visits["failing"].cut_short
    assert "a.zip" in visits["download"].warnings[0] and texts(visits["download"], "li") == ROWS[:1]
    assert "'.typo'" in visits["missing"].warnings[0]
    assert visits["optional"].warnings == ()


def test_time_that_runs_out_between_two_clicks_says_so(chromium, site, monkeypatch):
    async def settle_at_the_last_moment(tab, deadline, **options):
        settled = await settle(tab, deadline, **options)
        monkeypatch.setattr(StepClock, "has_run_out", True)
        return settled

    monkeypatch.setattr("graph_explorer.browser.page.steps.click_step.settle", settle_at_the_last_moment)
    add_row = "list.insertAdjacentHTML('beforeend', row())"
    visits = chromium.visit_all(
        {"endless": with_button(site, "/a", add_row), "last": with_button(site, "/b", f"{add_row}; more.remove()")},
        steps=(Click(selector="#more", repeat=True),),
    )
    assert "timeout_s" in visits["endless"].cut_short
    assert (visits["last"].cut_short, texts(visits["last"], "li")) == (None, ROWS[:2])
