"""Windows names an encoding by a number."""

import codecs

_NAMES = {1200: "utf-16-le", 20127: "cp1252", 20866: "koi8-r", 51932: "euc-jp", 54936: "gb18030"}
_NAMES |= {10000: "mac-roman", 10001: "cp932", 10002: "big5", 10003: "cp949", 10004: "mac-arabic", 10006: "mac-greek"}
_NAMES |= {10007: "mac-cyrillic", 10008: "gb18030", 10029: "mac-latin2", 10079: "mac-iceland", 10081: "mac-turkish"}


def codec_of(code_page: object) -> str:
    """Western Windows, where the number is missing or unknown."""
    number = code_page & 0xFFFF if isinstance(code_page, int) else 1252
    name = f"iso8859-{number - 28590}" if 28591 <= number <= 28606 else _NAMES.get(number, f"cp{number}")
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"
