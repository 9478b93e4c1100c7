"""What the browser says about itself: a user agent and client hints that agree, and never say "headless"."""

import asyncio
import platform
import re
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Page

from graph_explorer.browser.finishing import within
from graph_explorer.browser.launching.executables import Executable
from graph_explorer.browser.profiles.stub_page import go_to_stub, stubbed
from graph_explorer.browser.scripts import script
from graph_explorer.home.profile_state import BrowserIdentity

# Chromium has frozen these, whatever the processor and the system's version.
_SYSTEMS = {"win32": "Windows NT 10.0; Win64; x64", "darwin": "Macintosh; Intel Mac OS X 10_15_7"}
_PLATFORMS = {"Windows": "Windows", "Android": "Android", "Mac OS X": "macOS", "CrOS": "Chrome OS", "Linux": "Linux"}
_GREASE_CHARACTERS = " (:-./);=?_"
_GREASE_VERSIONS = ("8", "99", "24")


async def version_of(executable: Executable) -> str | None:
    """Returns a version such as "156.0.8078.159", or None when only starting the browser will tell, as on Windows."""
    if sys.platform == "win32":
        return None
    pipes = asyncio.subprocess
    process = await asyncio.create_subprocess_exec(
        executable.path, "--version", stdin=pipes.DEVNULL, stdout=pipes.PIPE, stderr=pipes.DEVNULL
    )
    try:
        output, _ = await within(process.communicate(), 20)
    except TimeoutError:
        return None
    finally:
        with suppress(ProcessLookupError):
            if process.returncode is None:
                process.kill()
    found = re.search(rb"\d+\.\d+\.\d+\.\d+", output)
    return found[0].decode() if found else None


def ordinary_identity(executable: Executable, version: str) -> BrowserIdentity:
    """Returns the identity that the same release has in a window."""
    major = version.partition(".")[0]
    user_agent = (
        f"Mozilla/5.0 ({_SYSTEMS.get(sys.platform, 'X11; Linux x86_64')}) AppleWebKit/537.36 (KHTML, like Gecko) "
        f"Chrome/{major}.0.0.0 Safari/537.36"
        + (f" Edg/{major}.0.0.0" if "edge" in executable.path.name.lower() else "")
    )
    return identity_for(user_agent, version)


def identity_for(user_agent: str, version: str = "") -> BrowserIdentity:
    """Adds the client hints that go with `user_agent`. A browser other than Chromium has none."""
    claimed = re.search(r"Chrome/((\d+)[\d.]*)", user_agent)
    system = next((name for mark, name in _PLATFORMS.items() if mark in user_agent), "")
    hints: dict[str, Any] = {
        "brands": _brands(int(claimed[2]), claimed[2], user_agent, "") if claimed else [],
        "fullVersionList": _brands(int(claimed[2]), version or claimed[1], user_agent, ".0.0.0") if claimed else [],
        "fullVersion": version or (claimed[1] if claimed else ""),
        "platform": system,
        "platformVersion": {"Windows": "10.0.0", "macOS": platform.mac_ver()[0]}.get(system, ""),
        "architecture": "arm" if platform.machine().lower() in ("arm64", "aarch64") else "x86",
        "bitness": "64",
        "model": "",
        "mobile": "Mobile" in user_agent,
    }
    return BrowserIdentity(user_agent=user_agent, client_hints=hints)


def _brands(major: int, version: str, user_agent: str, grease_suffix: str) -> list[dict[str, str]]:
    """The list includes the standard's nonsense brand, which follows from the major version."""
    first, second = (_GREASE_CHARACTERS[(major + step) % len(_GREASE_CHARACTERS)] for step in (0, 1))
    brands = [
        {"brand": f"Not{first}A{second}Brand", "version": _GREASE_VERSIONS[major % 3] + grease_suffix},
        {"brand": "Chromium", "version": version},
    ][:: -1 if major % 2 else 1]
    return [*brands, {"brand": "Microsoft Edge", "version": version}] if " Edg/" in user_agent else brands


async def read_identity(page: Page) -> BrowserIdentity:
    """Reads the identity of a new tab. Client hints show only to a secure origin, hence the stub."""
    async with stubbed(page):
        await go_to_stub(page, "http://identity.localhost")
        return BrowserIdentity(**await page.evaluate(script("read_identity")), from_window=True)


async def read_headless_identity(page: Page) -> BrowserIdentity:
    """What a full Chromium would say in a window. Without one, only its product name and its screen differ."""
    own = await read_identity(page)
    return replace(own, user_agent=own.user_agent.replace("HeadlessChrome", "Chrome"), screen=None)


async def present(page: Page, identity: BrowserIdentity) -> None:
    """A launch flag sets the user agent everywhere. Client hints can be set only tab by tab."""
    if identity.client_hints:
        session = await page.context.new_cdp_session(page)
        override = {"userAgent": identity.user_agent, "userAgentMetadata": identity.client_hints}
        await session.send(
            "Emulation.setUserAgentOverride", override | {"acceptLanguage": ",".join(identity.languages)}
        )


def stealth_script() -> str:
    """playwright-stealth, without the patches that would make up another identity."""
    from playwright_stealth import Stealth

    made_up = ("user_agent", "user_agent_data", "platform", "languages", "vendor", "hardware_concurrency")
    options = {f"navigator_{name}": False for name in made_up} | {"webgl_vendor": False, "sec_ch_ua": False}
    return str(Stealth(**options, navigator_platform_override=None, navigator_languages_override=None).script_payload)
