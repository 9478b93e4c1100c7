"""A feed that loads more as it is scrolled, and gains a post every minute."""

import time

from graph_explorer.demo.http import DemoReply, DemoRequest, json_reply, layout

_HELD = 60
_BATCH = 15
_SHIPS = ("Kittiwake", "Northern Tern", "Averly Lass", "Grey Lantern", "Petrel", "Saint Brannock", "Dunlin")
_EVENTS = ("arrived at", "left", "is loading at")

_SHELL = """<h1>Movements</h1><div id="feed"></div><p id="more">&nbsp;</p>
<script>
let before = "";
const watcher = new IntersectionObserver(async ([entry]) => {
  if (!entry.isIntersecting) return;
  watcher.unobserve(more);
  const { items } = await (await fetch("/api/feed?before=" + before)).json();
  for (const item of items) {
    feed.insertAdjacentHTML("beforeend", `<article class="entry" data-id="${item.id}"><p class="text">${item.text}</p>
      <small><time datetime="${item.time}">${item.time}</time>, <span class="views">${item.views} views</span></small>
      <hr></article>`);
    before = item.id;
  }
  if (items.length) watcher.observe(more);
});
watcher.observe(more);
</script>"""


def _feed(request: DemoRequest) -> DemoReply:
    return layout("Movements", _SHELL)


def _items(request: DemoRequest) -> DemoReply:
    newest = int(time.time() // 60)
    before = request.query.get("before", "")
    start = min(newest, int(before) - 1) if before.isdecimal() else newest
    items = [
        {
            "id": minute,
            "text": f"{_SHIPS[minute % len(_SHIPS)]} {_EVENTS[minute % len(_EVENTS)]} berth {minute % 11 + 1}.",
            "time": time.strftime("%Y-%m-%dT%H:%MZ", time.gmtime(minute * 60)),
            "views": 3 * (newest - minute),
        }
        for minute in range(start, max(start - _BATCH, newest - _HELD), -1)
    ]
    return json_reply({"items": items})


ROUTES = {"/feed": _feed, "/api/feed": _items}
MENU = ("/feed", "Movements: a feed that grows as you scroll")
