from graph_explorer.browser.page.capturing.recording import Recording
from graph_explorer.browser.page.open_page import capture_open_page, goto, serialise_dom
from graph_explorer.model.requests import Click, Screenshot, Scroll
from tests.support.site import Reply, page
from tests.support.visits import dom_of, pictures, texts


def test_shadow_roots_and_frames_can_be_selected(chromium, site, make_site):
    other = make_site("127.0.0.2")
    closed = "<div><template shadowrootmode=closed><a class=mail>%s@example.org</a></template></div>"
    innermost = site.serve("/innermost", page("<a class=mail>innermost@example.org</a>"))
    late = "<script>setTimeout(() => out.textContent = 'cross@example.org', 400)</script>"
    cross = other.serve("/", page(f"<a class=mail id=out></a>{late}{closed % 'both'}<iframe src={innermost}></iframe>"))
    body = f"""<div id=host></div>{closed % "closed"}{"<div>" * 150}{closed % "deep"}{"</div>" * 150}
        <section><iframe src="{cross}"></iframe></section>
        <iframe srcdoc="<title>Inner</title><a class=mail>inline@example.org</a>"></iframe><a class=mail>last</a>
        <script>host.attachShadow({{mode: 'open'}}).innerHTML = '<a class=mail>open@example.org</a>'</script>"""
    visit = chromium.visit(site.serve("/", page(body, "Outer")))
    names = [text.partition("@")[0] for text in texts(visit, "a.mail")]
    assert names == ["open", "closed", "deep", "cross", "both", "innermost", "inline", "last"]
    assert [each.get("data-url") for each in dom_of(visit).cssselect("section gx-frame")] == [cross, innermost]
    assert [title.text for title in dom_of(visit).cssselect("title")] == ["Outer"]
    assert (visit.cut_short, visit.warnings) == (None, ())


def test_what_was_not_shown_is_marked_and_script_made_styles_are_inlined(chromium, site):
    body = """<style>.gone {display: none} .sr {position: absolute; clip: rect(0 0 0 0)}</style><style id=made></style>
        <p id=a class=gone><b id=inside>x</b></p><p id=b style="visibility: hidden">x</p><p id=c class=sr>x</p>
        <p id=d style="visibility: hidden"><b style="visibility: visible">shown</b></p>
        <p id=e style="display: contents" data-gx-hidden>shown &lt;b&gt; &amp;</p><select><option id=f>shown</select>
        <details><summary>More</summary><p id=g>x</p></details><template><p id=stamp>x</p></template>
        <input type=password value=hunter2>
        <script>made.sheet.insertRule('.inserted {color: red}'); const sheet = new CSSStyleSheet();
        sheet.replaceSync('.adopted {color: blue}'); document.adoptedStyleSheets = [sheet];
        document.currentScript.textContent = '</scr' + 'ipt><p id=escaped>'; e.append('\\ud800');
        Array.prototype.map = JSON.stringify = window.eval = null</script>"""
    visit = chromium.visit(site.serve("/", page(body)))
    root = dom_of(visit)
    assert [each.get("id") for each in root.cssselect("[data-gx-hidden]")] == ["a", "b", "c", "g"]
    assert root.cssselect("#stamp, #escaped") == []
    assert texts(visit, "#e") == ["shown <b> &\ufffd"]
    styles = "".join(style.text for style in root.cssselect("style"))
    assert ".inserted" in styles and ".adopted" in styles
    assert b"hunter2" not in visit.part("dom").data


def test_a_form_whose_fields_are_named_like_its_properties_is_read(chromium, site):
    body = """<form style="height: 600px; overflow: auto"><p>Booking</p><button type=button>More</button></form>
        <script>const form = document.forms[0], button = form.lastChild, names = [];
        for (const name in form) names.push(name);
        button.onclick = () => button.insertAdjacentHTML('afterend', '<p>Guests</p>');
        button.insertAdjacentHTML('afterend', names.map(name => `<input name=${name}><br>`).join(''))</script>"""
    steps = (Click(selector="button"), Scroll(pane="form", max_items=30))
    visit = chromium.visit(site.serve("/", page(body)), steps=steps, screenshot=Screenshot(selector="form"))
    assert texts(visit, "form > p") == ["Booking", "Guests"]
    assert len(dom_of(visit).cssselect("[name=parentNode], [name=matches]")) == 2 and pictures(visit)


def test_elements_stay_inside_those_that_a_script_put_them_in(chromium, site):
    script = """for (const [outer, inner] of [['p', 'div'], ['a', 'a'], ['h1', 'p'], ['table', 'tr']]) {
        const box = document.body.appendChild(document.createElement(outer));
        box.appendChild(document.createElement(inner)).append('in'); box.append(' after') } // <p>"""
    visit = chromium.visit(site.serve("/", page(f"<script>{script}</script>")))
    assert texts(visit, "body > :not(script)") == ["in after"] * 4
    assert texts(visit, "p > div, a > a, h1 > p, table > tr") == ["in"] * 4
    assert texts(visit, "script")[0].endswith("// <p>")


def test_the_response_is_as_served_and_the_dom_is_utf_8(chromium, site):
    served = "<meta charset=windows-1251><p>Привет</p>".encode("cp1251")
    visit = chromium.visit(site.serve("/", Reply(served, headers={"Content-Type": "text/html"})))
    assert visit.part("response").data == served
    assert '<meta charset="utf-8">' in visit.part("dom").data.decode()
    assert texts(visit, "p") == ["Привет"]


def test_addresses_that_differ_after_the_hash_show_their_own_content(chromium, site):
    url = site.serve("/", page("<p id=chat></p><script>chat.textContent = location.hash</script>"))
    for name in ("#@alice", "#@bob"):
        visit = chromium.visit(url + name)
        assert (texts(visit, "p"), visit.final_url, visit.redirects) == ([name], url + name, ())


def test_an_open_page_is_read_undisturbed_and_without_what_was_typed(chromium, site):
    site.serve("/api/posts", {"posts": ["First"]})
    mirror = "oninput = ({target}) => target.setAttribute('value', target.value ?? '')"
    fill = "setTimeout(async () => post.textContent = (await (await fetch('/api/posts')).json()).posts[0], 300)"
    body = f"<p id=post></p><input><textarea></textarea><div contenteditable></div><script>{mirror};{fill}</script>"
    url = site.serve("/", page(body + "<div style='height: 3000px'></div>"))

    async def browse():
        tab = await chromium.context.new_page()
        recording = await Recording.begin(tab)
        recording.patterns = ("*/api/posts",)
        await goto(tab, url, "settled", 30)
        assert ">First</p>" in await serialise_dom(tab)
        await tab.fill("input", "unsent")
        await tab.fill("[contenteditable]", "unsent")
        await tab.evaluate("document.querySelector('textarea').textContent = 'unsent'; scrollTo(0, 500)")
        before = await tab.content(), len(site.hits("/"))
        visit = await capture_open_page(tab, logged_in=True, recording=recording)
        assert (await tab.content(), len(site.hits("/")), await tab.evaluate("scrollY")) == (*before, 500)
        await tab.close()
        return visit

    visit = chromium.run(browse())
    assert [part.kind for part in visit.parts] == ["response", "dom", "screenshot", "response"]
    assert (visit.status, texts(visit, "#post"), pictures(visit)[0].size) == (200, ["First"], (1280, 800))
    assert b"unsent" not in visit.part("dom").data
