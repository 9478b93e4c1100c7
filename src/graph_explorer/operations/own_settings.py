"""The program's own settings that can be stored, and how each is checked first.

Those that name a program or a download, such as `browser`, are left out: the explorer's API must not choose what runs.
"""

import re
from typing import Literal

from graph_explorer.home.settings import Settings, split_at_commas
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.settings import Setting

SettingGroup = Literal["model", "network", "enrichers"]

MODEL_SETTINGS = (
    Setting("model", message("setting.model")),
    Setting("model_url", message("setting.model_url"), kind="address"),
    Setting("model_api_key", message("setting.model_api_key"), kind="secret"),
    *(
        Setting(name, message(f"setting.{name}"), str(Settings.model_fields[name].default))
        for name in ("echo_max_steps", "echo_max_tokens")
    ),
)
NETWORK_SETTINGS = tuple(Setting(name, message(f"setting.{name}")) for name in ("proxy", "allow_hosts", "dns_server"))
OWN_SETTINGS = {each.name: each for each in (*MODEL_SETTINGS, *NETWORK_SETTINGS)}


def group_of(setting: Setting) -> SettingGroup:
    return "model" if setting in MODEL_SETTINGS else "network" if setting in NETWORK_SETTINGS else "enrichers"


def check_own_value(name: str, value: str) -> None:
    """Refuses now what would otherwise stop every later command."""
    from graph_explorer.net.dns import server_address
    from graph_explorer.net.host_patterns import HostPattern
    from graph_explorer.net.upstream import Upstream

    if name == "proxy":
        Upstream.parse(value)
    elif name == "dns_server":
        server_address(value)
    elif name == "allow_hosts":
        for entry in split_at_commas(value):
            HostPattern.parse(entry)
    elif name.startswith("echo_max_") and not re.fullmatch(r"[1-9][0-9]{0,11}", value):
        raise InputError(message("setting.not_a_count", name=name))
