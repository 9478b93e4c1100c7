"""Whether a window can be shown."""

import os
import sys

from graph_explorer.messages.shell import quote
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def no_display(profile: str = "NAME") -> TaskError:
    return TaskError(
        Outcome.FAILED,
        "There is no display to open a browser window on. To use a login here, log in with your own browser, export "
        f"its cookies, and import them with `gx profile import {quote(profile)} FILE`.",
    )
