"""Comparing company numbers by the rules of the register that issued them."""

import re
from dataclasses import replace
from typing import Any

from graph_explorer.model.folding import fold
from graph_explorer.model.identity import Identity
from graph_explorer.model.types import NodeType
from graph_explorer.resolution.jurisdictions import is_placeholder, jurisdiction_code

KEY_PREFIX = "registry:"
JURISDICTION = "jurisdiction"

# Each of these countries has one register, in which zeros before a number only pad it. The pattern gives what people
# write before or after a number that is no part of it, such as the prefix that makes it a VAT number.
_NATIONAL_REGISTERS = {
    "AT": "FN",
    "AU": "ACN",
    "BE": "BE|KBO|BCE",
    "BG": "BG|EIK|UIC",
    "BR": "CNPJ",
    "CH": "UID|CHE|MWST|TVA|IVA",
    "CY": "CY|HE|\u0397\u0395|C",  # HE, also in Greek letters, and C both mark a company
    "CZ": "CZ|I[CČ]O?",
    "DK": "DK|CVR",
    "ES": "ES|CIF|NIF",
    "FI": "FI",
    "FR": "SIREN|RCS[A-Z]*",
    "GB": "CRN",
    "HK": "CR",
    "HR": "HR|OIB|MBS",
    "IE": "CRO",
    "IT": "IT|CF|PIVA",
    "LU": "RCS(?:LUXEMBOURG)?",
    "MT": "MT",
    "NL": "KVK",
    "NO": "ORG|MVA",
    "NZ": "NZBN",
    "PL": "KRS",
    "PT": "PT|NIPC|NIF",
    "RO": "RO|CUI",
    "SK": "I[CČ]O",
    "UA": "EDRPOU",
}
_NATIONAL_WITHOUT_PADDING = frozenset({"EE", "LV", "LT", "SE", "RU"})
_OTHERS_WITH_PADDING = frozenset({"DE", "US-DE"})
_NUMBER_LABEL = "COMPANY|REG(?:ISTERED|ISTRATION)?|FILE|NUMBER|NUMMER|NO|NR"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÜČ"


def plain_number(number: str) -> str:
    """Letters and digits only. A stand-in such as `pending` or `0` gives nothing, since it identifies no company."""
    plain = "".join(filter(str.isalnum, number)).upper()
    return plain if any(each.isdigit() and each != "0" for each in plain) else ""


def register_of(jurisdiction: Any) -> str:
    """Names the register of a jurisdiction. An unknown place counts as a register of its own, and no place gives ""."""
    if not isinstance(jurisdiction, str) or is_placeholder(jurisdiction):
        return ""
    code = jurisdiction_code(jurisdiction)
    if code is None:
        return "".join(filter(str.isalnum, fold(jurisdiction)))
    return code[:2] if code[:2] in _NATIONAL_REGISTERS or code[:2] in _NATIONAL_WITHOUT_PADDING else code


def number_in_register(plain: str, register: str) -> str:
    """One spelling of a `plain_number`. It stays as it is in a register whose rules are not known here."""
    if register not in _NATIONAL_REGISTERS and register not in _OTHERS_WITH_PADDING:
        return plain
    labels = _NATIONAL_REGISTERS.get(register, "AMTSGERICHT|AG")
    # Companies House gives NO to Northern Irish societies, as in NO000123.
    is_prefixed = register == "GB" and re.fullmatch(r"N[OR]\d{6}", plain)
    bare = plain if is_prefixed else re.sub(rf"^(?:{labels}|{_NUMBER_LABEL})+|(?<=\d)(?:{labels})$", "", plain)
    if register == "DE":  # the court may stand before or after the number
        bare = re.sub(r"^(\D+)(HR[AB]\d+)$", r"\2\1", bare)
    return re.sub(r"^(\D*)0+", r"\1", bare)


def registry_key(number: Any, jurisdiction: Any = None) -> str | None:
    """The key of the company with this number: `registry:1234567@GB`, or `registry:01234567` with no jurisdiction."""
    if not number or not (plain := plain_number(str(number))):
        return None
    if (register := register_of(jurisdiction)) and not (len(plain) == 20 and _is_lei(plain)):
        return f"{KEY_PREFIX}{number_in_register(plain, register)}@{register}"
    return KEY_PREFIX + plain


def registered(identity: Identity, node_type: NodeType, number: Any, jurisdiction: Any) -> Identity:
    """The identity of a node that has this register number, which outranks its name and any other key."""
    key = registry_key(number, jurisdiction) if node_type.natural_key is None else None
    return replace(identity, key=key) if key else identity


def split_key(key: str) -> tuple[str, str]:
    """The number and the register of a `registry_key`."""
    number, _, register = key.removeprefix(KEY_PREFIX).partition("@")
    return number, register


def are_different_companies(key: str, other_key: str) -> bool:
    """Whether the keys of two nodes prove them apart. A number with no jurisdiction may be that of any register."""
    if not (key.startswith(KEY_PREFIX) and other_key.startswith(KEY_PREFIX)):
        return False
    (number, register), (other, other_register) = split_key(key), split_key(other_key)
    return bool(register) == bool(other_register) or significant_part(number) != significant_part(other)


def significant_part(number: str) -> str:
    """What all spellings of a number have in common. The index `nodes_by_register_number` computes the same."""
    return number.lstrip(_LETTERS + "0").rstrip(_LETTERS)


def _is_lei(plain: str) -> bool:
    """A Legal Entity Identifier is unique in the world, so it needs no jurisdiction."""
    from stdnum import lei

    return lei.is_valid(plain)
