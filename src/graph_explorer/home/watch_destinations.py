"""Where the notifications of each watch go. The addresses hold passwords and tokens, so no project has them."""

import hmac
import json
import secrets

from filelock import FileLock

from graph_explorer.home.atomic import write_atomically
from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_SALT = ""  # the entry that is no watch


class WatchDestinations:
    """Every watch that was set up or run with this app folder has an entry, which can be empty."""

    def __init__(self, home: Home) -> None:
        self._home, self._file = home, home.path / "watch_destinations.json"

    def knows(self, uid: str) -> bool:
        return uid in self._stored()

    def of(self, uid: str) -> dict[str, str]:
        """The watch's own addresses and those of the setting `notify`, by labels that reveal nothing of them."""
        stored = self._stored()
        salt, urls = "".join(stored.get(_SALT, ())), (*stored.get(uid, ()), *self._home.settings.notify.split())
        return {hmac.new(salt.encode(), url.encode(), "sha256").hexdigest()[:16]: url for url in urls}

    def store(self, uid: str, urls: list[str] | None) -> None:
        """None removes the entry."""
        with FileLock(self._file.with_suffix(".lock")):
            entries = {_SALT: [secrets.token_hex(16)], **self._stored(), uid: urls}
            kept = {name: each for name, each in entries.items() if each is not None}
            write_atomically(self._file, json.dumps(kept, indent=2).encode(), mode=0o600)

    def _stored(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads(self._file.read_bytes())) if self._file.exists() else {}
        except (ValueError, TypeError):
            raise InputError(message("watch.damaged_file", file=self._file)) from None
