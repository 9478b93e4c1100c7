"""How the program names itself to the services that ask for that."""

import re
from importlib.metadata import version

from graph_explorer import Configuration, InputError, Setting, message

USER_AGENT = f"graph_explorer/{version('graph-explorer')}"


def contact_setting(name: str, service: str, *, required: bool) -> Setting:
    return Setting(name, message("register.contact", service=service), required=required)


def identifying_headers(contact: Setting, configuration: Configuration) -> dict[str, str]:
    address = contact.value(configuration).strip()
    if address and not re.fullmatch(r"[ -~]+@[ -~]+", address):
        raise InputError(message("register.bad_contact", name=contact.name))
    return {"User-Agent": f"{USER_AGENT} ({address})" if address else USER_AGENT}
