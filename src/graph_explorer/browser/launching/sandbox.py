"""Why Chromium's sandbox may not start on Linux, and the cure. Ubuntu restricts it from release 23.10 on."""

import re
from pathlib import Path

from graph_explorer.browser.launching.executables import Executable
from graph_explorer.messages import message

_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_FAILED = re.compile(r"No usable sandbox|sandboxing failed|SUID sandbox|Failed to move to new namespace")

SNAP_ADVICE = message("browser.snap")


def sandbox_problem(executable: Executable, complaint: str) -> str | None:
    """The cause and its cure, if the browser's `complaint` is about its sandbox."""
    if not _FAILED.search(complaint):
        return None
    if "AppArmor" not in complaint and not _apparmor_restricts():
        return message("browser.no_sandbox")
    name = f"gx-{executable.path.name}"
    file = f"/etc/apparmor.d/{name}"
    rule = f'abi <abi/4.0>, profile {name} "{executable.path.resolve()}" flags=(unconfined) {{ userns, }}'
    return message("browser.apparmor", rule=rule, file=file)


def _apparmor_restricts() -> bool:
    try:
        return _RESTRICTION.read_bytes().strip() == b"1"
    except OSError:
        return False
