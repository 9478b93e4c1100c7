"""Keeping cookies out of replies, even where a page prints its own session token."""

import re
from typing import Any

from graph_explorer.home.profiles import Profiles
from graph_explorer.mcp.replies import as_text
from graph_explorer.messages import rewritten
from graph_explorer.runs.fetching.masking import Mask, secrets_of

# Sites also keep names, time zones and addresses in cookies. Masking those would falsify what the graph says.
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).+|\S{16,}")
_HOST_OR_EMAIL = re.compile(r"([^@\s]+@)?[a-z0-9.-]+\.[a-z]{2,12}")


class Secrets:
    def __init__(self, profiles: Profiles) -> None:
        cookies = {secret for name in profiles.names() for secret in secrets_of(profiles, name)}
        tokens = {each for each in cookies if _TOKEN.fullmatch(each) and not _HOST_OR_EMAIL.fullmatch(each)}
        self._mask = Mask(tokens | {as_text(each)[1:-1] for each in tokens}, asked_for="")

    def hidden_in(self, value: Any) -> Any:
        if isinstance(value, str):
            return rewritten(value, self._mask.text)
        if self._mask.text(text := as_text(value)) == text:
            return value
        if isinstance(value, dict):
            return {self.hidden_in(name): self.hidden_in(each) for name, each in value.items()}
        return [self.hidden_in(each) for each in value] if isinstance(value, list) else value
