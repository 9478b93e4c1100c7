"""Why Chromium's sandbox may not start on Linux, and the cure. Ubuntu restricts it from release 23.10 on."""

import re
from pathlib import Path

from graph_explorer.browser.launching.executables import Executable
from graph_explorer.messages.shell import quote

_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_FAILED = re.compile(r"No usable sandbox|sandboxing failed|SUID sandbox|Failed to move to new namespace")

SNAP_ADVICE = (
    "This Chromium is a snap, with its own /tmp, so it may not start and the files that it downloads cannot be read. "
    "Install Google Chrome's .deb package from https://www.google.com/chrome/, which gx then prefers."
)


def sandbox_problem(executable: Executable, complaint: str) -> str | None:
    """The cause and its cure, if the browser's `complaint` is about its sandbox."""
    if not _FAILED.search(complaint):
        return None
    cause = "this system does not let it set up its sandbox, and pages are never opened without one."
    if "AppArmor" not in complaint and not _apparmor_restricts():
        return (
            f"{cause} Install the system's own package of Chromium or Chrome (on Debian, chromium-sandbox too), "
            "or allow user namespaces."
        )
    name = f"gx-{executable.path.name}"
    file = f"/etc/apparmor.d/{name}"
    rule = f'abi <abi/4.0>, profile {name} "{executable.path.resolve()}" flags=(unconfined) {{ userns, }}'
    return (
        f"{cause} AppArmor restricts user namespaces, as Ubuntu does from 23.10 on. Install Google Chrome's .deb "
        "package from https://www.google.com/chrome/, which Ubuntu exempts, or exempt this browser with "
        f"`echo {quote(rule)} | sudo tee {quote(file)} && sudo apparmor_parser -r {quote(file)}`."
    )


def _apparmor_restricts() -> bool:
    try:
        return _RESTRICTION.read_bytes().strip() == b"1"
    except OSError:
        return False
