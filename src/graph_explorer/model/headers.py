"""Which HTTP headers may be stored beside evidence, and which ask for a password."""

import re
from collections.abc import Mapping

_SECRET_WORDS = ("cookie", "authorization", "authentication", "token", "session", "csrf", "xsrf", "api-key", "secret")


def storable_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Lower-cased, without those that can carry a login."""
    lowered = {name.lower(): value for name, value in headers.items()}
    return {name: value for name, value in lowered.items() if not any(word in name for word in _SECRET_WORDS)}


def password_prompt(headers: Mapping[str, str]) -> str | None:
    """The scheme, such as Basic, of a challenge that makes a browser open its own box for a name and a password."""
    found = re.search(r"(?im)(?:^|,)\s*(Basic|Digest|NTLM|Negotiate)\b", headers.get("www-authenticate", ""))
    return found[1] if found else None
