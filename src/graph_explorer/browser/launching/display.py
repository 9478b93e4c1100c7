"""Whether a window can be shown."""

import os
import sys

from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def no_display(profile: str = "NAME") -> TaskError:
    return TaskError(Outcome.FAILED, message("browser.no_display", profile=profile))
