"""The app folder, which holds what must not travel with a project."""

import copy
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from graph_explorer.home.setting_values import STORED_FILE
from graph_explorer.home.yaml_names import yaml_files

if TYPE_CHECKING:
    from graph_explorer.home.settings import Settings

_CONFIG_TEMPLATE = """\
# Settings of graph_explorer. A GX_* variable of the same name wins over a line here, and so does a value that
# is stored through the explorer's settings.
# proxy = "socks5://127.0.0.1:9050"
# allow_hosts = ["intranet.example", "10.0.0.0/8"]
# delay_s = 1.0
"""


class Home:
    """Made on first use, readable by its owner alone."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = (path or default_home_path()).expanduser().resolve()
        self.profiles = self.path / "browser_profiles"
        self.operations_db = self.path / "operations.db"
        self.config_file = self.path / "config.toml"
        self.engines_file = yaml_files(self.path, "engines")[0]
        self.plugins = self.path / "plugins"
        self.projects = self.path / "projects"
        self._overrides: dict[str, Any] = {}
        self._loaded: tuple[bytes, Settings] | None = None
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.profiles, self.plugins):
            folder.mkdir(mode=0o700, exist_ok=True)
        for file, text in ((self.path / ".gitignore", "*\n"), (self.config_file, _CONFIG_TEMPLATE)):
            if not file.exists():
                file.write_text(text, encoding="utf-8")

    @property
    def settings(self) -> "Settings":
        """The settings, which are loaded again whenever any process has stored one."""
        from graph_explorer.home.settings import load_settings

        file, loaded = self.path / STORED_FILE, self._loaded
        stored = file.read_bytes() if file.exists() else b""
        if loaded is None or loaded[0] != stored:
            self._loaded = loaded = stored, load_settings(self.config_file).model_copy(update=self._overrides)
        return loaded[1]

    def overriding(self, settings: dict[str, Any]) -> Self:
        """Returns the same folder, with these settings in place of its own."""
        view = copy.copy(self)
        view._overrides, view._loaded = self._overrides | settings, None
        return view


def default_home_path() -> Path:
    if chosen := os.environ.get("GX_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("graph_explorer", appauthor=False)
