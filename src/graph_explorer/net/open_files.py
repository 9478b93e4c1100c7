"""The system's limit on a process's open files, which counts connections too. On macOS it starts at 256."""

import sys
from contextlib import suppress

_WANTED = 10_240  # macOS refuses more, even where it calls the hard limit unlimited


def raise_open_file_limit() -> int:
    """Raises the limit as far as the system allows, and returns it. Browsers started later inherit it."""
    if sys.platform == "win32":
        return _WANTED  # sockets are not counted there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return _WANTED
    allowed = _WANTED if hard == resource.RLIM_INFINITY else min(hard, _WANTED)
    if soft < allowed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
