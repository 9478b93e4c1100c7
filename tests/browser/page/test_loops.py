import pytest

from graph_explorer.browser.page.waiting.loops import Loop, loop_around


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("function go() { fetch(u).then(r => r.json()).then(go) }", Loop.AT_ONCE),
        ("(function go(){fetch('http://a/b?c').then(go,go)})()", Loop.AT_ONCE),
        ("const go = () => fetch(u)\n  .finally(go)\ngo()", Loop.AT_ONCE),
        ("async function go() {\n const r = await fetch(u)\n if (r.ok) show(r)\n go()\n}", Loop.AT_ONCE),
        ("async function go() { try { await fetch(u) } catch (e) { await sleep(9) } go() }", Loop.AT_ONCE),
        ("function go() { x.onload = x.onerror = go; x.fetch(u) }", Loop.AT_ONCE),
        ("function go() { x.onload = go; x.fetch(u) }", Loop.AT_ONCE),
        ("<p>It's at http://a</p><script>function go() { fetch('/a').then(go) }</script>", Loop.AT_ONCE),
        ("class A { async go() { await fetch(u); this.go() } }", Loop.AT_ONCE),
        ("while (true) { try { await fetch(u) } catch { await sleep(9) } } f()", Loop.AT_ONCE),
        ("async function go(){for(;;)await fetch(u)}", Loop.AT_ONCE),
        ("async function go() { show(await fetch(u)); setTimeout(go, 5000) }", Loop.AFTER_A_PAUSE),
        ("for (;;) { await fetch(u); await sleep(1000) }", Loop.AFTER_A_PAUSE),
        ("function go() { fetch(u).then(show) } go()", None),
        ("const go = () => fetch(u).then(show)\ngo()", None),
        ("function go() { fetch('/go').then(show) // go\n}", None),
        ("function go() { fetch(u).then(r => r.go) }", None),
        ("function go() { fetch(u).then(show).catch(() => setTimeout(go, 99)) }", None),
        ("function go() { x.onerror = go; x.onload = show; x.fetch(u) }", None),
        ("async function go(n) { const r = await fetch(u); if (r.next) go(n + 1); else show() }", None),
        ("async function go(n) { const r = await fetch(u); r.next ? go(n + 1) : show() }", None),
        ("async function go(n) { if ((await fetch(u)).last) return show(); go(n + 1) }", None),
        ("for (;;) { const r = await fetch(u); if (r.ok) break } show()", None),
        ("while (1) { spin() } fetch(u); f()", None),
        ("async function go() { await fetch(u); button.onclick = go }", None),
        ("async function go() { await fetch(u); button.addEventListener('click', () => go()) }", None),
    ],
)
def test_only_a_request_that_is_sure_to_be_repeated_is_a_poll(source, expected):
    assert loop_around(source, source.index("fetch"), "go") is expected
