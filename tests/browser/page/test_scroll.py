import json

from graph_explorer.model.requests import DataRecords, KnownRecords, Scroll
from tests.support.site import Reply, page
from tests.support.visits import texts

POSTS = [f"Post {number}" for number in range(200)]
ALIKE = ["ok" if number % 50 < 45 else f"Post {number}" for number in range(200)]

# Each keeps 20 rows of 30 pixels in the DOM.
VIRTUAL = {
    "redrawn": """list.innerHTML = slice.map((t, i) =>
        `<p class=row style='top: ${(first + i) * 30}px'>${t}</p>`).join('')""",
    "recycled": """slice.forEach((t, i) => {
        while (list.children.length < 20) list.appendChild(document.createElement('p')).className = 'row';
        const row = list.children[(first + i) % 20]; row.textContent = t; row.style.top = (first + i) * 30 + 'px' })""",
    "translated": """list.innerHTML = `<div style='transform: translateY(${first * 30}px)'>` +
        slice.map(t => `<p class=row style='position: static'>${t}</p>`).join('') + '</div>'""",
    "emptied": """list.innerHTML = rows.map((t, i) => `<div style='height: 30px'>` +
        (i >= first && i < first + 20 ? `<p class=row>${t}</p>` : '') + '</div>').join('')""",
}
SWAP_AT_THE_END = f"""const rows = {json.dumps(POSTS)};
    const swap = () => list.innerHTML = rows.splice(0, 40).map(t => `<p class=row>${{t}}</p>`).join('');
    swap(); onscroll = () => rows.length && scrollY > 500 && (swap(), scrollTo(0, 0))"""


def virtual_list(rows, draw, in_pane=True, at_end=False):
    scroller = "pane" if in_pane else "document.scrollingElement"
    return page(f"""<style>.row {{position: absolute; height: 30px; margin: 0; width: 300px}}</style><h1>Posts</h1>
        <div id=pane style="{"height: 450px; overflow: auto" if in_pane else ""}">
        <div id=list style="position: relative; height: {len(rows) * 30 + (0 if in_pane else 300)}px"></div></div>
        <script>const rows = {json.dumps(rows)};
        function draw() {{
            const first = Math.min(rows.length - 20, Math.floor({scroller}.scrollTop / 30));
            const slice = rows.slice(first, first + 20); {draw} }}
        addEventListener('scroll', draw, true); {scroller}.scrollTop = {at_end * 9999}; draw()</script>""")


def infinite_list(site, name, reply):
    site.serve(f"/api/{name}", reply)
    script = f"""let next = 0, busy = false;
        async function more() {{
            if (busy) return; busy = true;
            const posts = await (await fetch('/api/{name}?from=' + next)).json(); next += posts.length;
            list.insertAdjacentHTML('beforeend', posts.map(t => `<p class=row>${{t}}</p>`).join(''));
            posts.length ? busy = false : end.remove() }}
        new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 150)).observe(end)"""
    return site.serve(f"/{name}", page(f"<div id=list></div><p id=end>Loading more…</p><script>{script}</script>"))


def fifty_from(rows):
    return lambda request: rows[int(request.query["from"]) :][:50]


def test_virtual_lists_are_read_whole_once_each_and_in_order(chromium, site):
    cases = {(way, "alike"): (ALIKE, virtual_list(ALIKE, draw)) for way, draw in VIRTUAL.items()}
    cases["page", "distinct"] = POSTS, virtual_list(POSTS, VIRTUAL["redrawn"], in_pane=False)
    cases["page", "all the same"] = ["ok"] * 200, virtual_list(["ok"] * 200, VIRTUAL["recycled"], in_pane=False)
    cases["opens at its end", "alike"] = ALIKE, virtual_list(ALIKE, VIRTUAL["recycled"], at_end=True)
    late = f"clearTimeout(window.t); window.t = setTimeout(() => {{ {VIRTUAL['redrawn']} }}, 80)"
    cases["drawn late", "distinct"] = POSTS, virtual_list(POSTS, late)
    placeholders = VIRTUAL["redrawn"].replace("${t}", "—") + ";" + late.replace(", 80)", ", 450)")
    cases["placeholders first", "distinct"] = POSTS[:60], virtual_list(POSTS[:60], placeholders)
    cases["swapped whole", "distinct"] = POSTS, page(f"<div id=list></div><script>{SWAP_AT_THE_END}</script>")
    urls = {name: site.serve(f"/{index}", html) for index, (name, (_, html)) in enumerate(cases.items())}
    for name, visit in chromium.visit_all(urls, steps=(Scroll(),)).items():
        assert (texts(visit, ".row"), visit.cut_short) == (cases[name][0], None), name


def test_infinite_lists_end_or_say_why_they_stopped(chromium, site):
    def failing(request):
        return Reply({}, 429) if request.query["from"] == "100" else fifty_from(POSTS)(request)

    endless = infinite_list(site, "endless", lambda request: [f"Post {request.query['from']}"] * 50)
    virtual = site.serve("/virtual", virtual_list(POSTS, VIRTUAL["recycled"]))
    known = KnownRecords(item=".row", key=None, attr=None, values=frozenset(["Post 0", *POSTS[60:]]))
    data = DataRecords(response="*/api/*", path="@", key="@", known=known.values)
    by_data = {"responses": (data.response,), "data": (data,)}
    visits = chromium.visit_all(
        {
            "finite": infinite_list(site, "finite", fifty_from(POSTS)),
            "unscrolled": (site.url("/finite"), {"steps": ()}),
            "failing": (infinite_list(site, "failing", failing), {"timeout_s": 5}),
            "endless": (endless, {"timeout_s": 4}),
            "capped": (virtual, {"steps": (Scroll(pane="#pane", max_items=70),), "items": (".row",)}),
            "known": (virtual, {"steps": (Scroll(until_known=True),), "known": (known,)}),
            "capped by data": (site.url("/finite"), by_data | {"steps": (Scroll(max_items=60),)}),
            "known by data": (site.url("/finite"), by_data | {"steps": (Scroll(until_known=True),)}),
            "no pane": (virtual, {"steps": (Scroll(pane=".history"),)}),
        },
        steps=(Scroll(),),
    )
    assert (texts(visits["finite"], "p"), visits["finite"].cut_short) == (POSTS, None)
    assert "scroll=true" in visits["unscrolled"].warnings[0]
    assert texts(visits["failing"], ".row") == POSTS[:100]
    assert "429" in visits["failing"].cut_short
    assert "timeout_s" in visits["endless"].cut_short
    for name, least in (("capped", 70), ("known", 61)):
        rows = texts(visits[name], ".row")
        assert rows == POSTS[: len(rows)] and least <= len(rows) < least + 20
    assert "max_items" in visits["capped"].cut_short and "known" in visits["known"].cut_short
    assert texts(visits["capped by data"], ".row") == texts(visits["known by data"], ".row") == POSTS[:100]
    assert "'.history'" in visits["no pane"].cut_short


def test_history_that_loads_upwards_keeps_its_order(chromium, site):
    def chat(style, add):
        script = f"""const rows = {json.dumps(ALIKE)};
            const older = () => rows.splice(-40).map(t => `<p class=row>${{t}}</p>`);
            const more = () => {{ {add} }}; more(); pane.scrollTop = 99999;
            pane.onscroll = () => [...pane.children].every(p => p.getBoundingClientRect().top > -5)
                && setTimeout(more, 100)"""
        return page(f"<div id=pane style='height: 600px; overflow: auto; {style}'></div><script>{script}</script>")

    urls = {
        "jumps": site.serve("/a", chat("", "pane.insertAdjacentHTML('afterbegin', older().join(''))")),
        "reversed": site.serve(
            "/b",
            chat(
                "display: flex; flex-direction: column-reverse",
                "pane.insertAdjacentHTML('beforeend', older().reverse().join(''))",
            ),
        ),
    }
    visits = chromium.visit_all(urls, steps=(Scroll(direction="up", pane="#pane"),))
    assert texts(visits["jumps"], ".row") == ALIKE
    assert texts(visits["reversed"], ".row") == ALIKE[::-1]  # as in its own DOM
    assert [visit.cut_short for visit in visits.values()] == [None, None]


def test_scrolling_an_ordinary_page_doubles_nothing(chromium, site):
    """An advertisement opens in the middle, and a notice goes away."""
    lines = "".join(f"Line {number} <a href=/>link {number}</a><br>" for number in range(200))
    body = f"""<div><p id=notice>Notice</p>{lines}<div id=ad></div>{lines.replace("link", "more")}</div>
        <script>onscroll = () => scrollY > 900 && (ad.style.height = '900px', window.notice?.remove())</script>"""
    visit = chromium.visit(site.serve("/", page(body)), steps=(Scroll(),))
    expected = " ".join(f"Line {number} {word} {number}" for word in ("link", "more") for number in range(200))
    assert texts(visit, "body")[0].removeprefix("Notice ") == expected
