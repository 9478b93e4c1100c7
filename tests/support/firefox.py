"""The system's own Firefox, kept from contacting anything but loopback.

It is driven over the standard WebDriver BiDi, because Playwright sends commands that released Firefoxes do not have.
"""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import pytest
from websockets.sync.client import connect

from tests.support.browsers import kill_all
from tests.support.network import closed_port
from tests.support.waiting import wait_until

ESCAPE, ENTER = "\ue00c", "\ue007"
_SWITCHED_OFF = (
    "app.normandy.enabled",
    "app.shield.optoutstudies.enabled",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.downloads.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "network.proxy.allow_bypass",
    "network.proxy.failover_direct",
    "toolkit.telemetry.enabled",
    "toolkit.telemetry.unified",
)
# The first element that fits and that a click would reach, and where it is. `frame` looks in the open saved page.
_FIND = """(css, text, frame) => {
  const holder = frame ? [...document.querySelectorAll("dialog iframe")].at(-1) : null;
  const page = frame ? holder?.contentDocument : document;
  for (const each of page?.querySelectorAll(css) ?? []) {
    const names = [each.ariaLabel, each.labels?.[0]?.textContent, each.textContent];
    if (each.disabled || !names.some((name) => name?.replace(/\\s+/g, " ").includes(text))) continue;
    each.scrollIntoView({block: "nearest"});
    const [box] = each.getClientRects();
    const [x, y] = box ? [box.x + Math.min(box.width / 2, 12), box.y + box.height / 2] : [-1, -1];
    const origin = holder?.getBoundingClientRect() ?? {x: 0, y: 0};
    const reached = (each.closest("button") ?? each).contains(page.elementFromPoint(x, y));
    if (reached) return {element: each, x: origin.x + x, y: origin.y + y};
  }
}"""


class FirefoxTab:
    """A laptop-sized tab with a real mouse and keyboard, which notes the page's errors."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(1), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._context, viewport={"width": 1366, "height": 768})

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self._context}
        written = f"JSON.stringify(({expression}) ?? null)"
        reply = self._send("script.evaluate", expression=written, target=target, awaitPromise=False)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def find(self, css, text="", *, frame=False):
        def look():
            time.sleep(0.2)  # a search lays the page out again
            with suppress(ConnectionResetError):
                return self.evaluate(_finding(css, text, frame))

        try:
            found = wait_until(look)
        except AssertionError as error:
            raise AssertionError(f"No {css} with {text!r} in: {self.evaluate('document.body.innerText')}") from error
        return found["x"], found["y"]

    def click(self, css, text="", *, frame=False):
        self.click_at(*self.find(css, text, frame=frame))

    def click_at(self, x, y, button=0):
        press = [{"type": kind, "button": button} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *press])

    def type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def choose(self, css, label, value):
        """The list of a <select> is drawn outside the page, where the mouse cannot go."""
        self.find(css, label)
        change = f"select.value = {json.dumps(value)}, select.dispatchEvent(new Event('change', {{bubbles: true}}))"
        self.evaluate(f"(select => ({change}))({_finding(css, label, False)}.element)")

    def _act(self, device, actions):
        self._send(
            "input.performActions", context=self._context, actions=[{"type": device, "id": device, "actions": actions}]
        )

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": (id := next(self._ids)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(timeout=120))).get("id") != id:
            if reply.get("method") == "log.entryAdded" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        if reply.get("error") == "no such frame" or "destroyed" in reply.get("message", ""):
            raise ConnectionResetError("The page is being replaced.")
        assert reply["type"] == "success", reply
        return reply["result"]


def _finding(*arguments):
    return f"({_FIND})(...{json.dumps(arguments)})"


@contextmanager
def firefox(folder):
    """Gives a tab. Its downloads go to `folder`."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None or Path("/snap/firefox").exists():
        pytest.skip("Firefox is not installed, or is a snap, which cannot read a temporary profile.")
    (profile := folder / "profile").mkdir()
    with closed_port() as nowhere:
        # Whatever the switches miss goes, with its name look-up, to a proxy that is not listening.
        preferences = dict.fromkeys(_SWITCHED_OFF, False) | {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": nowhere.getsockname()[1],
            "network.proxy.socks5_remote_dns": True,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "ui.prefersReducedMotion": 1,
            "intl.accept_languages": "en-GB",
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder),
        }
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
        (profile / "user.js").write_text("".join(lines), "utf-8")
        command = [path, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                notice = profile / "WebDriverBiDiServer.json"
                port = json.loads(wait_until(lambda: notice.exists() and notice.read_text(), 120))["ws_port"]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None, open_timeout=60) as socket:
                    yield FirefoxTab(socket)
            finally:
                kill_all([*process.children(recursive=True), process])
