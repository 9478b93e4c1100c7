"""Windows names an encoding by a number."""

import codecs

_NAMES = {1200: "utf-16-le", 10000: "mac-roman", 20127: "cp1252", 20866: "koi8-r", 51932: "euc-jp", 54936: "gb18030"}


def codec_of(code_page: object) -> str:
    """Western Windows, where the number is missing or unknown."""
    number = code_page & 0xFFFF if isinstance(code_page, int) else 1252
    name = f"iso8859-{number - 28590}" if 28591 <= number <= 28606 else _NAMES.get(number, f"cp{number}")
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"
