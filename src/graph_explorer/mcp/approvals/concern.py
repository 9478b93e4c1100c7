"""One reason to ask the person before a tool call."""

from typing import Literal

from pydantic import Field

from graph_explorer.operations.message_views import Text
from graph_explorer.operations.views import View

ConcernKind = Literal[
    "login_window", "logged_in_profile", "composed", "form", "large_run", "selectors", "destructive", "local_files"
]


class Concern(View):
    kind: ConcernKind
    subject: str = Field(description="The address, text, profile or run in question, whole")
    message: Text = Field(description="A sentence for the person, which includes the subject")

    @property
    def lasts(self) -> bool:
        """Whether an approval holds for the rest of the conversation."""
        return self.kind in ("logged_in_profile", "composed", "form")

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject}"
