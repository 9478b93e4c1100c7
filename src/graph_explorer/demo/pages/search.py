"""A small search engine over the register, with an ad, wrapped links and a "no results" page."""

import unicodedata
from html import escape
from urllib.parse import urlencode

from graph_explorer.demo.cast import COMPANIES, PEOPLE
from graph_explorer.demo.http import DemoReply, DemoRequest, layout, not_found, redirect

_AD = '<li class="hit ad"><a href="/companies">Ad: form a company in a day</a></li>'


def engines_yaml(origin: str) -> str:
    """Describes this engine under the name `demo`."""
    return f"""demo:
  url: "{origin}/search?q={{query}}"
  delay_s: 0
  link: "li.hit > a"
  snippet: p
  exclude: .ad
  wrappers: [{{path: /out, param: to}}]
  empty: .nothing
"""


def _entries() -> list[tuple[str, str, str]]:
    """The path, title and summary of each page."""
    entries = [
        (f"/companies/{slug}", each.name, f"{each.name} {each.business} in Port Averly. Call {each.phone}.")
        for slug, each in COMPANIES.items()
    ]
    for slug, person in PEOPLE.items():
        career = "; ".join(f"{job.role} at {COMPANIES[job.company].name}" for job in person.jobs)
        entries.append((f"/people/{slug}", person.name, f"{career}."))
    return entries


def _folded(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(each))


def _search(request: DemoRequest) -> DemoReply:
    query = request.query.get("q", "")
    form = f'<h1>Search</h1><form><input name="q" title="Query" value="{escape(query)}"> <button>Go</button></form>'
    if not (words := _folded(query).replace('"', " ").split()):
        how = "To use <code>-p engine=demo</code>, put this in the app folder's engines.yaml:"
        return layout("Search", f"{form}<p>{how}</p><pre>{escape(engines_yaml(request.origin))}</pre>")
    hits = [each for each in _entries() if all(word in _folded(" ".join(each[1:])) for word in words)]
    hits.sort(key=lambda each: -sum(word in _folded(each[1]) for word in words))
    rows = "".join(
        f'<li class="hit"><a href="/out?{urlencode({"to": request.origin + path})}">{title}</a><p>{summary}</p></li>'
        for path, title, summary in hits
    )
    return layout(query, f"{form}<ul>{_AD}{rows}</ul>" + ("" if rows else '<p class="nothing">No results.</p>'))


def _out(request: DemoRequest) -> DemoReply:
    target = request.query.get("to", "")
    return redirect(target) if any(target == request.origin + path for path, _, _ in _entries()) else not_found()


ROUTES = {"/search": _search, "/out": _out}
MENU = ("/search", "Search: a small engine over the register")
