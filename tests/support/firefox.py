"""The system's own Firefox, driven over WebDriver BiDi, and kept from contacting anything but loopback."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.network import closed_port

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


@contextmanager
def firefox():
    from playwright.sync_api import sync_playwright

    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None or Path("/snap/firefox").exists():
        pytest.skip("Firefox is not installed, or is a snap, which cannot read a temporary profile.")
    with closed_port() as nowhere, sync_playwright() as playwright:
        # Whatever the switches miss goes, with its name look-up, to a proxy that is not listening.
        preferences = dict.fromkeys(_SWITCHED_OFF, False) | {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": nowhere.getsockname()[1],
            "network.proxy.socks5_remote_dns": True,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "ui.prefersReducedMotion": 1,
        }
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=preferences)
        yield browser
        browser.close()
