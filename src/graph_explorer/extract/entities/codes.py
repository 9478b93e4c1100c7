"""Bank accounts, tax numbers and wallets. A code counts only if its check digits are right."""

import re
from collections.abc import Iterator
from hashlib import sha256
from importlib import import_module

from Crypto.Hash import keccak
from stdnum import bitcoin, iban

from graph_explorer.extract.entities.mention import Mention

_IBAN = re.compile(r"(?ai)\b[A-Z]{2} ?\d\d(?=((?:[ \u00a0\u202f.-]?[A-Z0-9]){11,30}))")
_EU = "AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|XI"
_LABELLED = r"\b(?:{})\b[^\d\n]{{0,8}}"
# Scheme, the stdnum module that validates it, and its shape. A number that is only digits must follow its label.
_TAX_SHAPES = (
    (
        "eu_vat",
        "eu.vat",
        rf"((?:{_EU})[ -]?(?:[A-Z0-9]{{2}} ?)?[A-Z]?-?\d(?:[ .]?\d){{5,11}}(?:[A-Z]\d\d|-?[A-Z]{{1,2}})?)",
    ),
    ("gb_vat", "gb.vat", r"(GB ?\d{3} ?\d{4} ?\d\d)"),
    ("es_nif", "es.nif", r"([A-HJ-NP-SU-Z]-?\d\d?\.?\d{3}\.?\d{2,3}-?[0-9A-Z]|\d\d\.?\d{3}\.?\d{3}-?[A-Z])"),
    (
        "es_nif",
        "es.nif",
        _LABELLED.format(r"[CN]\.?I\.?[FE]|D\.?N\.?I") + r"\b((?i:[A-Z] ?\d{7} ?[0-9A-Z]|\d{8} ?[A-Z]))",
    ),
    ("mx_rfc", "mx.rfc", r"([A-ZÑ&]{3,4}-?\d{6}-?[A-Z0-9]{2}[0-9A])"),
    ("ar_cuit", "ar.cuit", r"(\d\d-\d{8}-\d)"),
    ("cl_rut", "cl.rut", r"(\d\d?\.\d{3}\.\d{3}-[\dkK])"),
    ("cl_rut", "cl.rut", _LABELLED.format("RUT") + r"(\d{7,8}-[\dkK])"),
    ("br_cnpj", "br.cnpj", r"(\d\d\.\d{3}\.\d{3}/\d{4}-\d\d)"),
    ("br_cpf", "br.cpf", r"(\d{3}\.\d{3}\.\d{3}-\d\d)"),
    ("co_nit", "co.nit", _LABELLED.format("NIT") + r"(\d{3}\.?\d{3}\.?\d{3}-?\d)"),
    ("pe_ruc", "pe.ruc", _LABELLED.format("RUC") + r"(\d{11})"),
    ("us_ein", "us.ein", _LABELLED.format("EIN|Tax ID") + r"(\d\d-?\d{7})"),
)
_BASE58 = re.compile(r"(?a)\b[13LMDT][1-9A-HJ-NP-Za-km-z]{25,34}\b")
_BASE58_VERSIONS = {0: "bitcoin", 5: "bitcoin", 48: "litecoin", 50: "litecoin", 30: "dogecoin", 65: "tron"}
_BECH32_ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_BECH32 = re.compile(rf"(?ai)\b(bc|ltc)1([{_BECH32_ALPHABET}]{{39,59}})\b")
_BECH32M_CHECKSUM = 0x2BC830A3  # from witness version 1 on; version 0 sums to 1
_ETHEREUM = re.compile(r"(?a)\b0x([0-9a-fA-F]{40})\b")


def ibans(text: str) -> Iterator[Mention]:
    for found in _IBAN.finditer(text):
        # The next word can look like one more group, so each group is tried as the last.
        for group in re.finditer(r"(?a)\w+", found[1]):
            end = found.end() + group.end()
            code = _compact(text[found.start() : end])
            if not text[end : end + 1].isalnum() and iban.is_valid(code, check_country=False):
                yield Mention("Identifier", code, found.start(), end, {"kind": "iban"})
                break


def tax_numbers(text: str) -> Iterator[Mention]:
    for scheme, module, shape in _TAX_SHAPES:
        for found in re.finditer(rf"(?<![\w-])(?<!\d[.,]){shape}(?!\w|[.,-]\d)", text):
            # A number that follows the code after a space can look like its last group.
            ends = [group.end() for group in re.finditer(r"\S+", found[1])]
            for end in reversed(ends):
                if import_module(f"stdnum.{module}").is_valid(code := _compact(found[1][:end])):
                    fields = {"kind": "tax_number", "scheme": scheme}
                    yield Mention("Identifier", code, found.start(1), found.start(1) + end, fields)
                    break


def wallets(text: str) -> Iterator[Mention]:
    for found in _BASE58.finditer(text):
        raw = bitcoin.b58decode(found[0])
        if len(raw) == 25 and raw[0] in _BASE58_VERSIONS and sha256(sha256(raw[:21]).digest()).digest()[:4] == raw[21:]:
            yield _wallet(_BASE58_VERSIONS[raw[0]], found[0], found)
    for found in _BECH32.finditer(text):
        prefix, values = found[1].lower(), [_BECH32_ALPHABET.index(each) for each in found[2].lower()]
        expanded = [*(ord(each) >> 5 for each in prefix), 0, *(ord(each) & 31 for each in prefix)]
        if bitcoin.bech32_checksum(expanded + values) == (_BECH32M_CHECKSUM if values[0] else 1):
            yield _wallet("bitcoin" if prefix == "bc" else "litecoin", found[0].lower(), found)
    for found in _ETHEREUM.finditer(text):
        checked = _with_checksum_case(found[1].lower())
        if found[1] in (checked, checked.lower(), checked.upper()):
            yield _wallet("ethereum", f"0x{checked}", found)


def _with_checksum_case(digits: str) -> str:
    """EIP-55. An address in a single case carries no checksum."""
    digest = keccak.new(data=digits.encode(), digest_bits=256).hexdigest()
    return "".join(digit.upper() if mark >= "8" else digit for digit, mark in zip(digits, digest, strict=False))


def _wallet(scheme: str, address: str, found: re.Match[str]) -> Mention:
    return Mention("Identifier", address, *found.span(), {"kind": "wallet", "scheme": scheme})


def _compact(code: str) -> str:
    return re.sub(r"[\s./-]", "", code).upper()
