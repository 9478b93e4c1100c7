"""The process that downloads conda packages. It prints their size first, and what went wrong last.

Each package is checked against the channel's SHA-256. No package's install script is run.
"""

import asyncio
import json
import os
import re
import sys
import threading
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

_TIMEOUT_S = 3600


async def download(channel: str, folder: Path, packages: list[str], is_data: bool) -> None:
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        # Only this spelling hands names to a SOCKS proxy, so that they are not looked up here.
        os.environ[name] = re.sub(r"^socks5?://", "socks5h://", os.environ[name])
    client = rattler.Client(timeout=_TIMEOUT_S)
    cache = folder / ".cache"
    gateway = rattler.Gateway(cache_dir=cache, client=client)
    if is_data:
        records = [await _newest(gateway, channel, each) for each in packages]
    else:
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve([channel], packages, gateway=gateway, virtual_packages=system)
    print("size", sum(each.size or 0 for each in records), flush=True)
    if is_data:
        for each in records:
            sha256, _ = await download_and_extract(client, each.url, folder / each.name.normalized)
            if each.sha256 and sha256 != each.sha256:
                raise ValueError(f"{each.file_name} does not have the SHA-256 that the channel gives")
    else:
        await rattler.install(records, folder, cache, execute_link_scripts=False, show_progress=False, client=client)


async def _newest(gateway: rattler.Gateway, channel: str, package: str) -> rattler.RepoDataRecord:
    found = await gateway.query([channel], ["noarch"], [package], recursive=False)
    if not (records := [each for part in found for each in part]):
        raise LookupError(f"the channel has no {package}")
    return max(records, key=lambda each: (each.version, each.build_number))


def _end_with_parent() -> None:
    """The parent holds the lock, so no download may outlive it."""
    sys.stdin.read()
    os._exit(1)


if __name__ == "__main__":
    channel, folder, packages, is_data = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        asyncio.run(download(channel, Path(folder), packages, is_data))
    except Exception as error:  # the library's errors share no base class
        print(" ".join(str(error).split()), flush=True)
        os._exit(1)
    os._exit(0)  # the library's threads can crash an ordinary exit
