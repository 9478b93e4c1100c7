"""The proxy that the environment's variables name, or else the network settings of macOS or Windows."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_SCUTIL = "/usr/sbin/scutil"


@dataclass(frozen=True)
class SystemProxy:
    url: str | None = None
    exceptions: tuple[str, ...] = ()  # the hosts in NO_PROXY
    has_script: bool = False  # the settings choose proxies with a PAC file, which is not run


def system_proxy() -> SystemProxy:
    """`urllib.request.getproxies` is not used, because it ignores the settings as soon as NO_PROXY is set."""
    from urllib.request import getproxies_environment

    variables = getproxies_environment()
    if url := _single_proxy(variables):
        return SystemProxy(url, tuple(re.findall(r"[^,\s]+", variables.get("no", ""))))
    settings = _mac_settings() if sys.platform == "darwin" else _windows_settings() if sys.platform == "win32" else {}
    return SystemProxy(_single_proxy(settings), has_script="script" in settings)


def proxy_environment(setting: str | None) -> dict[str, str]:
    """The environment of a program that downloads something, so that it uses the configured or the system's proxy."""
    proxy = SystemProxy(setting) if setting else system_proxy()
    if not proxy.url:
        return dict(os.environ)
    variables = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), proxy.url) | {
        "no_proxy": ",".join(proxy.exceptions)
    }
    return os.environ | variables | {name.upper(): value for name, value in variables.items()}


def _single_proxy(proxies: dict[str, str]) -> str | None:
    """One proxy carries every scheme: a scheme that was left unset must not open a direct route."""
    for scheme in ("https", "all", "http"):
        if proxies.get(scheme):
            return proxies[scheme]
    return f"socks5://{proxies['socks'].split('://')[-1]}" if proxies.get("socks") else None


def _mac_settings() -> dict[str, str]:
    """Python's own reader omits a SOCKS proxy, or in later releases gives it as an HTTP one."""
    try:
        listing = subprocess.run([_SCUTIL, "--proxy"], capture_output=True, check=True, timeout=10).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(message("proxy.settings_unreadable", cause=error)) from error
    values = dict(re.findall(r"(?m)^  (\w+) : (.*)$", listing.decode(errors="replace")))  # deeper lines are nested
    proxies = {"script": ""} if values.get("ProxyAutoConfigEnable") == "1" else {}
    for kind in ("HTTPS", "HTTP", "SOCKS"):
        if values.get(f"{kind}Enable") == "1" and (host := values.get(f"{kind}Proxy")):
            host = f"[{host}]" if ":" in host else host
            proxies[kind.lower()] = f"{host}:{port}" if (port := values.get(f"{kind}Port")) else host
    return proxies


def _windows_settings() -> dict[str, str]:
    """Python copies a SOCKS proxy to the other schemes as SOCKS4, which cannot hand names to the proxy."""
    if sys.platform != "win32":
        return {}
    import winreg
    from urllib.request import getproxies_registry  # type: ignore[attr-defined]

    proxies = {scheme: url for scheme, url in getproxies_registry().items() if not url.startswith("socks4://")}
    place = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, place) as key:
        if script := winreg.QueryValueEx(key, "AutoConfigURL")[0]:
            proxies["script"] = script
    return proxies
