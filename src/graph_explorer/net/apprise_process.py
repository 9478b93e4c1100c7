"""Sends notifications with Apprise, in a process of its own, since Apprise has no setting for a proxy.

It reads `{"proxy": ..., "messages": [[url, title, body], ...]}`, and prints whether each was delivered.
"""

import json
import os
import smtplib
import socket
import sys
from typing import Any
from urllib.parse import urlsplit


def main() -> None:
    job = json.load(sys.stdin)
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        del os.environ[name]
    os.environ |= {"http_proxy": job["proxy"], "https_proxy": job["proxy"]} if job["proxy"] else {"no_proxy": "*"}
    if job["proxy"]:
        _confine_to(job["proxy"])
    import apprise

    asset = apprise.AppriseAsset(app_id="graph_explorer", app_desc="", app_url="", image_url_mask="", image_url_logo="")
    for url, title, body in job["messages"]:
        sender = apprise.Apprise(asset=asset)
        delivered = sender.add(url) and sender.notify(body=body, title=title, body_format=apprise.NotifyFormat.TEXT)
        print(json.dumps(bool(delivered)), flush=True)


def _confine_to(proxy: str) -> None:
    """Mail is tunnelled through the proxy. A service that would connect or look a name up by itself fails instead."""
    from python_socks.sync import Proxy

    own = urlsplit(proxy)

    def tunnel(_: smtplib.SMTP, host: str, port: int, timeout: Any) -> socket.socket:
        return Proxy.from_url(proxy).connect(host, port, timeout if isinstance(timeout, int | float) else None)

    def refuse_others(event: str, arguments: tuple[Any, ...]) -> None:
        is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != own.hostname
        is_connection = event in ("socket.connect", "socket.sendto") and arguments[1][0] != own.hostname
        if is_lookup or is_connection:
            raise OSError("Only the proxy may be reached.")

    smtplib.SMTP._get_socket = tunnel  # type: ignore[attr-defined]
    socket.getfqdn = lambda name="": "localhost.localdomain"  # mail would otherwise name this machine
    sys.addaudithook(refuse_others)


if __name__ == "__main__":
    main()
