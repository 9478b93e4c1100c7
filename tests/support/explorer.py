"""The real `gx serve` in its own process, and a real browser to look at it with."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx2
import psutil

from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.home.folder import Home
from tests.support.browsers import kill_all
from tests.support.command import GX
from tests.support.waiting import wait_until

CY = "document.querySelector('.canvas')._cyreg.cy"


class Server:
    def __init__(self, folder, **env):
        own = {name: value for name, value in os.environ.items() if _is_inherited(name)}
        places = {"GX_HOME": str(folder / "home"), "GX_PROJECT": str(folder / "project")}
        self.env = own | places | {"GX_DELAY_S": "0", "GX_LOGIN_DELAY_S": "0"} | env
        self.folder, self.log, self.port, self.project = folder, folder / "serve.log", 0, self.env["GX_PROJECT"]
        self.start()

    def start(self, *options):
        with self.log.open("a") as log:
            command = [GX, "serve", "--no-open", "--port", str(self.port), *options]
            self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True)
        self.printed = self.process.stdout.readline().strip()
        assert self.printed, self.log.read_text()
        address = urlsplit(self.printed)
        self.port, self.token, self.origin = (
            address.port,
            parse_qs(address.query)["token"][0],
            f"http://{address.netloc}",
        )
        self.http = httpx2.Client(base_url=self.origin, timeout=120, trust_env=False)

    def stop(self):
        self.http.close()
        if sys.platform == "win32":  # which cannot send Ctrl+C to one process alone
            server = psutil.Process(self.process.pid)
            kill_all([*server.children(recursive=True), server])
        else:
            self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=120)
        ended_well = self.process.returncode == 0 or sys.platform == "win32"
        assert ended_well and "Traceback" not in self.log.read_text(), self.log.read_text()

    @property
    def url(self):
        return f"{self.printed}&{urlencode({'project': self.project})}"

    def request(self, method, path, params=None, **options):
        query = {"token": self.token, "project": self.project} | (params or {})
        return self.http.request(method, path, params=query, **options)

    def call(self, operation, /, **arguments):
        reply = self.request("POST", f"/api/{operation}", json=arguments)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def use_new_project(self, name):
        self.project = self.call("create_project", name=name)["folder"]

    def run(self, enricher, *targets, **params):
        started = self.call("start_run", enricher=enricher, targets=targets, params=params)
        self.call("wait_for_run", id=started["id"], timeout_s=100)
        return self.call("get_run", id=started["id"])


def _is_inherited(name):
    return name == "GX_BROWSER" or not (name.startswith("GX_") or name.lower().endswith("_proxy"))


@contextmanager
def viewing_browser(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(Home(folder / "viewer")).path)
        yield browser
        browser.close()


class Tab:
    """A laptop-sized window on the explorer, which notes every request and every error of the page."""

    def __init__(self, browser, url, **options):
        options = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce", "locale": "en-GB"} | options
        self.page, self.requests, self.errors = browser.new_page(**options), [], []
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        self.page.goto(url)
        self.dialog, self.details = self.page.locator("dialog").last, self.page.locator(".details")
        self.saved_page = self.page.frame_locator("dialog iframe")

    def press(self, name, within=None, role="button"):
        (within or self.page).get_by_role(role, name=name, exact=role == "button").first.click()

    def paste(self, text):
        self.page.locator(".workbench").wait_for()
        self.page.evaluate(
            """text => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            text,
        )

    def drop(self, name, data):
        self.page.locator(".workbench").wait_for()
        self.page.evaluate(
            """([name, bytes]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
            }""",
            [name, list(data)],
        )

    def drawn(self):
        """Each shape's label and place, by id."""
        self.page.locator(".canvas canvas").first.wait_for(state="attached")
        shapes = f"{CY}.nodes().map(node => [node.id(), {{label: node.data('label'), ...node.position()}}])"
        return dict(self.page.evaluate(shapes))

    def place_of(self, node):
        wait_until(lambda: node in self.drawn())
        box = self.page.locator(".canvas").bounding_box()
        at = self.page.evaluate(f"id => {CY}.getElementById(id).renderedPosition()", node)
        return box["x"] + at["x"], box["y"] + at["y"]

    def click_node(self, node, **options):
        self.page.mouse.click(*self.place_of(node), **options)

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        return started.value
