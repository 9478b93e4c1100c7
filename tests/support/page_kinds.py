"""Pages that finish in many different ways. Each ends up showing `final_text(kind)`, and none has it in its source.

`serve_kinds(site)` gives their addresses. A `look` says what a page shows until then.
"""

import base64
import hashlib
import time
from collections import Counter

from tests.support.site import Reply, page, redirect

JAVASCRIPT = {"Content-Type": "text/javascript"}
ARTICLE = "<p>" + "The harbour board met on Tuesday and agreed to dredge the northern channel. " * 5 + "</p>"
CHROME = "<header><nav><a href='/'>Home</a> <a href='/about'>About us</a></nav></header>{}<footer>Since 1901</footer>"
TURNING = "<style>@keyframes k{to{transform:rotate(1turn)}}.x1{width:30px;height:30px;animation:k 1s infinite}</style>"

LOOKS = {
    "blank": "<div id='out'></div>",
    "loading": "<div id='out'>Loading…</div>",
    "empty main": CHROME.format("<main id='out'></main>"),
    "article with a gap": f"<h1>News</h1>{ARTICLE}<div id='out'></div>",
    "article": f"<h1>News</h1><div id='out'>{ARTICLE}</div>",
    "spinner": f"{TURNING}<h1>News</h1>{ARTICLE}<div id='out'><div class='x1'></div></div>",
    "skeleton": f"{ARTICLE}<div id='out'><div class='skeleton' style='height:40px;background:#ccc'></div></div>",
    "grey bars": "<p>Our products</p><div id='out'>%s</div>" % ("<div style='height:16px;background:#ddd'></div>" * 3),
    "please wait": "<p id='out'>Please wait while we prepare your report.</p>",
    "finnish": CHROME.format("<div id='out'>Hetkinen, haetaan tietoja...</div>"),
}

_FETCH = "fetch(`/api?delay=%s`).then(r => r.json()).then(done)"
TEN_KINDS = {
    "static": None,
    "fetch": _FETCH % 0,
    "short-timer": f"setTimeout(() => {_FETCH % 0}, 300)",
    "long-timer": f"setTimeout(() => {_FETCH % 0}, 1500)",
    "quick-api": _FETCH % 0.3,
    "slow-api": _FETCH % 1.5,
    "chained": f"fetch('/api?delay=0.2&n=1').then(() => fetch('/api?delay=0.2&n=2')).then(() => {_FETCH % 0.2})",
    "long-poll": "done(); (function again() { fetch('/api/poll').then(again) })()",
    "beacon": "done(); setInterval(() => fetch('/api?delay=0', {method: 'POST', body: 'alive'}), 250)",
    "clock": "done(); const clock = document.body.appendChild(document.createElement('p'));"
    "setInterval(() => clock.textContent = new Date().toISOString(), 200)",
}
TWELVE_KINDS = {
    "3s-timer": "setTimeout(done, 3000)",
    "4s-api": _FETCH % 4,
    "websocket": "new WebSocket(`ws://${location.host}/socket`).onmessage = done",
    "animation-frames": "const t = performance.now();"
    "(function f() { performance.now() - t > 900 ? done() : requestAnimationFrame(f) })()",
    "polled-job": "const id = Math.random().toString(36).slice(2); (async function ask() {"
    "(await (await fetch(`/job?id=${id}`)).json()).status === 'pending' ? setTimeout(ask, 400) : done() })()",
    "interval": "let n = 0; const i = setInterval(() => { if (++n === 5) { clearInterval(i); done() } }, 300)",
    "xhr": "const x = new XMLHttpRequest(); x.onload = done; x.open('GET', '/api?delay=1'); x.send()",
    "lazy-module": "setTimeout(() => import('/module.js').then(done), 200)",
    "script-redirect": "location.search ? done() : setTimeout(() => location.replace('?arrived'), 700)",
    "worker": "new Worker('/worker.js').onmessage = done",
    "streamed-body": "fetch('/stream').then(r => r.text()).then(done)",
    "two-parts": "fetch('/api?delay=0.1').then(() => { out.before('The first part is here.');"
    f"setTimeout(() => {_FETCH % 0.8}, 700) }})",
}
FURTHER_KINDS = {
    "server-events": "new EventSource('/events').onmessage = done",
    "post-message": "onmessage = done; const f = document.createElement('iframe'); f.hidden = true;"
    "f.src = '/messenger'; document.body.append(f)",
    "indexed-db": "const q = indexedDB.open('d' + Math.random()); q.onupgradeneeded = () => "
    "q.result.createObjectStore('s').put(1, 1); q.onsuccess = () => "
    "q.result.transaction('s').objectStore('s').get(1).onsuccess = done",
    "meta-refresh": "location.search ? done() : document.head.insertAdjacentHTML('beforeend',"
    "`<meta http-equiv=refresh content='1; url=?arrived'>`)",
    "late-frame": "setTimeout(() => out.innerHTML = `<iframe src='/framed?text=${btoa(text)}'></iframe>`, 500)",
    "hydration": "const s = document.createElement('script'); s.src = '/module.js'; s.type = 'module';"
    "s.onload = () => requestIdleCallback(() => setTimeout(done, 100)); document.head.append(s)",
    "closed-shadow": "setTimeout(() => { out.replaceChildren();"
    "out.appendChild(document.createElement('div')).attachShadow({mode: 'closed'}).textContent = text }, 400)",
    "row-by-row": "let n = 0; (function row() { out.before(`Row ${n}. `); ++n < 8 ? setTimeout(row, 200) : done() })()",
    "cursors": "(async () => { for (let n = 0; n < 6; n++) { await fetch(`/api?delay=0.3&after=${17e11 + n}`);"
    "out.before(`Part ${n}. `) } done() })()",
    "after-load": "const i = new Image(); i.src = '/api?delay=1'; document.body.append(i); onload = done",
    "http-redirect": "location.search ? done() : location.assign('/bounce?to=' + location.pathname)",
}
# Each keeps one feature of the web platform busy for a while, with no timer set and no request open.
_FOR_A_WHILE = "(async () => { %s; const t = Date.now(); while (Date.now() - t < 700) await %s; done() })()"
_ON = "new Promise(go => { %s })"
_OPEN_DB = "const q = indexedDB.open('d' + Math.random()); q.onupgradeneeded = () => q.result.createObjectStore('s');"
PLATFORM_KINDS = {
    kind: _FOR_A_WHILE % parts
    for kind, parts in {
        "transactions": (
            f"{_OPEN_DB} await {_ON % 'q.onsuccess = go'}",
            _ON % "const x = q.result.transaction('s', 'readwrite'); x.objectStore('s').put(1, 1); x.oncomplete = go",
        ),
        "caches": ("const c = await caches.open('c')", "c.put('/k', new Response('v'))"),
        "crypto": ("const b = new Uint8Array(3e6)", "crypto.subtle.digest('SHA-512', b)"),
        "files": ("const d = await navigator.storage.getDirectory()", "Array.fromAsync(d.keys())"),
        "blobs": ("const b = new Blob([new Uint8Array(1e6)])", "b.arrayBuffer()"),
        "file-reader": ("const r = new FileReader()", _ON % "r.onloadend = go; r.readAsText(new Blob(['x']))"),
        "streams": (
            "const b = new Blob([new Uint8Array(1e6)])",
            "new Response(b.stream().pipeThrough(new CompressionStream('gzip'))).blob()",
        ),
        "locks": ("", "navigator.locks.request('l', () => {})"),
        "cookies": ("", "cookieStore.getAll()"),
        "wasm": ("", "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))"),
        "canvas": ("const c = document.createElement('canvas')", _ON % "c.toBlob(go)"),
        "window-messages": ("", _ON % "onmessage = go; postMessage(0)"),
        "idle-callbacks": ("", _ON % "requestIdleCallback(go)"),
        "broadcasts": (
            "const [a, b] = [new BroadcastChannel('b'), new BroadcastChannel('b')]",
            _ON % "a.onmessage = go; b.postMessage(0)",
        ),
    }.items()
} | {
    "service-worker": "navigator.serviceWorker.register('/service.js', {scope: location.pathname});"
    f"navigator.serviceWorker.ready.then(() => {_FETCH % 0})",
    "shared-worker": "new SharedWorker('/shared.js', location.href).port.onmessage = done",
    "in-view": "new IntersectionObserver(done).observe(out)",
    "view-transition": "document.startViewTransition(done)",
    "abort-signal": "AbortSignal.timeout(700).onabort = done",
    "image-listener": "onload = () => Object.assign(new Image(), {onload: done, onerror: done, src: '/api?delay=2.6'})",
    "preload": "onload = () => document.head.append(Object.assign(document.createElement('link'),"
    "{rel: 'preload', as: 'fetch', href: '/api?delay=1', onload: done}))",
    "svg-animation": "out.insertAdjacentHTML('afterend', '<svg><rect><animate attributeName=x to=9 dur=1s /></svg>');"
    "document.querySelector('animate').onend = done",
    "smooth-scroll": "document.body.style.height = '9000px'; onscrollend = done;"
    "scrollTo({top: 8000, behavior: 'smooth'})",
    "interval-as-timeout": "const stop = () => clearInterval(i), i = setInterval(() => (stop(), done()), 4500)",
    "job-beside-beacon": "setInterval(() => fetch('/api?delay=0'), 100); let n = 0;"
    "setInterval(async () => (await fetch('/api?delay=0&job')).ok && ++n == 6 && done(), 200)",
}
KINDS = TEN_KINDS | TWELVE_KINDS
FINISHED_AT_ONCE = ("static", "long-poll", "beacon", "clock")


def final_text(kind):
    return f"The final text of {kind} is here."


def serve_kinds(site, kinds=KINDS, look="loading"):
    """The address of each kind, by its name."""
    _serve_back_end(site)
    return {kind: site.serve(f"/{look.replace(' ', '-')}/{kind}", _page(kind, kinds[kind], look)) for kind in kinds}


def _page(kind, script, look):
    if script is None:
        return page(f"<p>{final_text(kind)}</p>", kind)
    hidden = base64.b64encode(final_text(kind).encode()).decode()
    done = f"const text = atob('{hidden}'), done = () => out.innerHTML = `<p class='final'>${{text}}</p>`;"
    return page(f"{LOOKS[look]}<script>{done}{script}</script>", kind)


def _serve_back_end(site):
    asked = Counter()

    def job(request):
        asked[request.query["id"]] += 1
        return {"status": "pending" if asked[request.query["id"]] < 5 else "done"}

    def framed(request):
        script = f"setTimeout(() => document.body.textContent = atob('{request.query['text']}'), 500)"
        return page(f"<script>{script}</script>")

    site.serve("/api", lambda request: _after(float(request.query["delay"]), {"ok": True}))
    site.serve("/api/poll", lambda _: _after(60, {}))
    site.serve("/job", job)
    site.serve("/framed", framed)
    site.serve("/socket", _socket)
    site.serve("/bounce", lambda request: redirect(request.query["to"] + "?arrived"))
    site.serve("/messenger", page("<script>setTimeout(() => parent.postMessage(1, '*'), 800)</script>"))
    site.serve("/module.js", lambda _: _after(0.6, Reply("export default 1", headers=JAVASCRIPT)))
    site.serve("/worker.js", Reply("setTimeout(() => postMessage(1), 1000)", headers=JAVASCRIPT))
    installs_slowly = "oninstall = event => event.waitUntil(new Promise(go => setTimeout(go, 1500)))"
    site.serve("/service.js", Reply(installs_slowly, headers=JAVASCRIPT))
    answers_later = "onconnect = event => setTimeout(() => event.ports[0].postMessage(1), 1000)"
    site.serve("/shared.js", Reply(answers_later, headers=JAVASCRIPT))
    site.serve("/stream", lambda _: Reply(_after(0.4, "chunk ") for _ in range(5)))
    site.serve("/events", lambda _: Reply(_events(), headers={"Content-Type": "text/event-stream"}))


def _after(seconds, result):
    time.sleep(seconds)
    return result


def _events():
    yield _after(1, "data: 1\n\n")
    for _ in range(60):
        yield _after(1, ": still here\n\n")


def _socket(request):
    key = request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
    send = request.handler.wfile.write
    send(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n" % accept)
    send(_after(1, b"\x81\x02hi"))
    request.handler.rfile.read(1)  # until the browser hangs up
