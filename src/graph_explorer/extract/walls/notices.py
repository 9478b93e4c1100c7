"""Error pages that are served as successes: a stock headline or sentence, and next to nothing else."""

import re
from typing import Literal

from graph_explorer.extract.walls.outline import Outline

Notice = Literal["challenge", "login", "missing"]

_TINY_TEXT = 200
_NOTICES: dict[Notice, re.Pattern[str]] = {
    "missing": re.compile(
        r"(?i)(?:error\W+)?(?:404\W+(?:(?:page|file) )?not found|(?:404\W+)?(?:page not found|página no encontrada"
        r"|seite nicht gefunden|page (?:introuvable|non trouvée)|страница не найдена))\W*"
    ),
    "challenge": re.compile(r"(?i)(?:access denied|403\W+forbidden|(?:sorry, )?you have been blocked)\W*"),
    "login": re.compile(
        r"(?i)(?:(?:please,? |you (?:must|need to|have to) )?(?:log|sign) ?in"
        r"|you (?:must|need to) be (?:logged|signed) in)"
        r" to (?:continue|(?:see|view|access|read) (?:this|the) \w+)\W*|(?:login|authentication) required\W*"
    ),
}


def find_notice(page: Outline) -> tuple[Notice, str] | None:
    """Only the first thing that the page says counts, so a short article that ends in "Log in to read on" passes."""
    if page.length > _TINY_TEXT or not page.content or page.tagged("article"):
        return None
    first = page.content[0].text
    return next(((kind, first) for kind, notice in _NOTICES.items() if notice.fullmatch(first)), None)
