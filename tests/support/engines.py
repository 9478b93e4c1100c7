"""Search engines on loopback, in markup written after each real engine's."""

import base64
import os
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl, quote

from tests.support.site import page

NAMES = ("google", "ddg", "bing", "brave")
GOOGLE_CHALLENGE = page('<form id="captcha-form" action="index" method="post"></form>')
GOOGLE_EMPTY = page('<div id="search"></div><div id="botstuff"><p>Your search did not match any documents.</p></div>')
DDG_CHALLENGE = page('<form id="challenge-form"><div class="anomaly-modal__modal">Select the ducks</div></form>')


def point_engines_at(site, delay_s=0, extra=""):
    """Moves every engine, so that no search can fall through to a real one. An unserved engine answers 404."""
    home = Path(os.environ["GX_HOME"])
    home.mkdir(parents=True, exist_ok=True)
    moved = (*NAMES, "brave_api")
    engines = (f'{name}:\n  url: "{site.url(f"/{name}")}?q={{query}}"\n  delay_s: {delay_s}\n' for name in moved)
    (home / "engines.yaml").write_text("".join(engines) + extra, encoding="utf-8")


def address(query, number):
    return f"https://site{number}.example/{quote(query, safe='')}"


def _numbers(first, total, size=10):
    return range(first + 1, min(first + size, total) + 1)


def google(request, total=3, href=lambda url: f"/url?q={quote(url, safe='')}&sa=U"):
    query, start = request.query["q"], int(request.query.get("start", 0))
    rows = "".join(
        f'<div><a href="{escape(href(address(query, n)))}"><h3>Title {n}</h3></a>'
        f'<div class="VwiC3b">About {n}</div></div>'
        for n in _numbers(start, total)
    )
    pager = f'<a id="pnnext" href="/search?q={quote(query)}&start={start + 10}">Next</a>' if start + 10 < total else ""
    return page(f'<div id="search"><div id="rso">{rows}</div></div>{pager}', escape(query))


def ddg(request, total=3):
    """The HTML edition, whose later pages need the token of the page before."""
    asked = request.query | dict(parse_qsl(request.body.decode()))
    query, start = asked["q"], int(asked.get("s", 0))
    if start and asked.get("vqd") != f"token-{start}":
        return DDG_CHALLENGE
    rows = "".join(
        f'<div class="result"><h2><a class="result__a" '
        f'href="//duckduckgo.com/l/?uddg={quote(address(query, n), safe="")}">'
        f'Title {n}</a></h2><a class="result__snippet">About {n}</a></div>'
        for n in _numbers(start, total)
    )
    forms = "".join(
        f'<div class="nav-link"><form action="/html/" method="post"><input name="q" value="{escape(query)}">'
        f'<input name="s" value="{offset}"><input name="vqd" value="token-{offset}"></form></div>'
        for offset in (start - 10, start + 10)
        if 0 <= offset < total
    )
    return page(f'<div id="links">{rows}{forms}</div>')


def bing(request, total=3):
    """With no pager, as when its script has not drawn one."""
    query, start = request.query["q"], int(request.query.get("first", 1)) - 1
    tokens = {
        n: base64.urlsafe_b64encode(address(query, n).encode()).decode().rstrip("=") for n in _numbers(start, total)
    }
    rows = "".join(
        f'<li class="b_algo"><h2><a href="https://www.bing.com/ck/a?!&&u=a1{token}&ntb=1">Title {n}</a></h2>'
        f'<div class="b_caption"><p>About {n}</p></div></li>'
        for n, token in tokens.items()
    )
    return page(f'<ol id="b_results">{rows}</ol>')


def brave(request, total=3):
    query, offset = request.query["q"], int(request.query.get("offset", 0))
    rows = "".join(
        f'<div data-type="web"><a href="{address(query, n)}"><cite>site</cite><div class="title">Title {n}</div></a>'
        f'<div class="generic-snippet"><div class="content">About {n}</div></div></div>'
        for n in _numbers(offset * 20, total, 20)
    )
    following = f'<a href="/search?q=x&offset={offset + 1}">Next</a>' if (offset + 1) * 20 < total else ""
    return page(f'{rows}<div id="pagination">{following}</div>')
