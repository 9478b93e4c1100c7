"""A virtual screen with a window manager, and real keystrokes on it."""

import os
import subprocess
import sys

import pytest
from PIL import ImageGrab

from tests.support.network import StubProxy
from tests.support.waiting import wait_until


class Screen:
    def __init__(self):
        reading, writing = os.pipe()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, pass_fds=[writing], **quiet)
        os.close(writing)
        with os.fdopen(reading) as announced:
            self.display = f":{announced.readline().strip()}"
        self.env = {"DISPLAY": self.display}
        self._manager = subprocess.Popen(["openbox"], env=os.environ | self.env, **quiet)
        wait_until(lambda: self.xdotool("get_num_desktops"))

    def xdotool(self, *args):
        command = ["xdotool", *args]
        return subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True).stdout.strip()

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title):
        """Waits for a window whose title matches, and gives it the keyboard."""
        window = wait_until(lambda: self.windows(title))[0]
        wait_until(lambda: self.xdotool("windowactivate", window, "getactivewindow") == window)

    def wait_for_colour(self, rgb):
        """A window has its title before its page is drawn, and keys that come earlier are lost."""
        wait_until(lambda: rgb in {colour for _, colour in self.picture().reduce(8).getcolors(10**6)})

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display)

    def type(self, text, delay_ms=30):
        self.xdotool("type", "--delay", str(delay_ms), text)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def close_window(self, title):
        self.focus(title)
        self.press("alt+F4")

    def close(self):
        for process in (self._manager, self._server):
            process.terminate()
            process.wait()


@pytest.fixture(scope="module")
def virtual_screen():
    if sys.platform != "linux":
        pytest.skip("needs Linux: it types on a virtual X screen")
    started = Screen()
    yield started
    started.close()


@pytest.fixture
def screen(virtual_screen, monkeypatch):
    """Import `virtual_screen` too. Browsers that the test starts open their windows here."""
    monkeypatch.setenv("DISPLAY", virtual_screen.display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with StubProxy({}) as outside:  # a stray keystroke in the address bar would be a web search
        monkeypatch.setenv("GX_PROXY", outside.url("http"))
        virtual_screen.asked_outside = outside.asked
        yield virtual_screen
