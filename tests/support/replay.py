"""ReplayWeb.page, from its npm package, playing an archive on loopback."""

import json
import re
from contextlib import contextmanager
from html import escape

from playwright.sync_api import sync_playwright

from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.browser.launching.launch_flags import launch_flags
from graph_explorer.home.folder import Home
from tests.support.npm_apps import APPS
from tests.support.site import Reply, page


@contextmanager
def player(site, archive):
    """Yields `play(url)`, which gives the replayed page's frame."""
    for path, name in (("/ui.js", "ui.js"), ("/replay/sw.js", "sw.js")):
        script = (APPS / "node_modules" / "replaywebpage" / name).read_bytes()
        site.serve(path, Reply(script, headers={"Content-Type": "text/javascript"}))
    # On a busy machine the player asks for its frame before its service worker is there to answer.
    site.serve("/replay/", page("<script>navigator.serviceWorker.ready.then(() => location.reload())</script>"))
    source = site.serve("/evidence.wacz", lambda request: _range_of(archive.read_bytes(), request))

    def embedding(request):
        element = f'<replay-web-page source="{source}" url="{escape(request.query["url"])}" embed="replayonly">'
        return page(f'<script src="/ui.js"></script><div style="height:90vh">{element}</replay-web-page></div>')

    site.serve("/play", embedding)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(Home()).path, args=launch_flags(None, for_a_person=False)
        )
        tab = browser.new_page()
        tab.set_default_timeout(90_000)

        def play(url):
            tab.goto(site.url("/play?url=") + tab.evaluate(f"encodeURIComponent({json.dumps(url)})"))
            return tab.frame_locator("replay-web-page iframe").frame_locator("wr-coll-replay iframe")

        yield play
        browser.close()


def _range_of(data, request):
    headers = {"Content-Type": "application/octet-stream", "Accept-Ranges": "bytes"}
    asked = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("range", ""))
    if not asked:
        return Reply(data, headers=headers)
    start, end = int(asked[1]), min(int(asked[2] or len(data)), len(data) - 1)
    return Reply(data[start : end + 1], 206, headers | {"Content-Range": f"bytes {start}-{end}/{len(data)}"})
