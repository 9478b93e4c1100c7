"""Login walls, recognised by status, redirect and form, so that the page's language hardly matters."""

import re
from urllib.parse import urlsplit

from graph_explorer.extract.walls.login_addresses import (
    LOGIN_PHRASE,
    is_consent_address,
    is_login_address,
    is_single_sign_on,
    leads_back,
    route_of,
)
from graph_explorer.extract.walls.login_forms import edits_an_account
from graph_explorer.extract.walls.outline import Outline, OutlineNode, text_length
from graph_explorer.messages import Message, message
from graph_explorer.model.captures import VisitSummary

_LONG_TEXT = 2000  # a login page can carry a sales pitch and legal notes
_SHORT_TEXT = 700
_TINY_TEXT = 200
_SENTENCE = 60
_IDENTITY = re.compile(r"(?i)user(name|_?id)?|login(fmt|_?id)?|identifier|account")
_LOGOUT = re.compile(r"(?i)(log|sign)[-_ ]?(out|off)")
_SCRIPT_REDIRECT = re.compile(r"""location(?:\.href\s*=|\s*=|\.(?:replace|assign)\()\s*["'`]([^"'`]+)""")


def find_login_wall(visit: VisitSummary, page: Outline, *, is_file: bool) -> Message | None:
    status = visit.status or 200
    if status == 401:
        return message("wall.unauthorized", url=visit.url)
    if status >= 500 or status == 429 or is_file:
        return None
    moved = _has_moved(visit)
    if moved and _was_sent_to_log_in(visit, page):
        return message("wall.login_redirect", url=visit.url, page=visit.final_url.partition("?")[0])
    if status >= 400 and status != 403:
        return None
    if _asks_for_password(page, suspect=moved or status == 403 or is_login_address(visit.final_url)):
        return message("wall.login_form", url=visit.url)
    if page.length < _TINY_TEXT and not _offers_logout(page):
        if _asks_for_username(page) or _offers_only_login(page, refused=status == 403):
            return message("wall.login_prompt", url=visit.url)
        if not visit.rendered and _sends_on_to_login(page):
            return message("wall.login_forward", url=visit.url)
    return None


def _has_moved(visit: VisitSummary) -> bool:
    """Whether it was redirected to another page. A change of scheme, a `www.` or a closing slash is the same page."""
    before, after = ((urlsplit(url).hostname or "").removeprefix("www.") for url in (visit.url, visit.final_url))
    return before != after or route_of(visit.url) != route_of(visit.final_url)


def _was_sent_to_log_in(visit: VisitSummary, page: Outline) -> bool:
    named = is_login_address(visit.final_url) or is_single_sign_on(visit.final_url)
    named = named and not is_login_address(visit.url)
    returns = leads_back(visit.final_url, visit.url)
    has_password = bool(_passwords(page))
    if named and (returns or has_password):
        return True
    if returns and has_password:
        return not all(each.inside.boilerplate for each in _passwords(page))
    controls = [each for each in (*page.fields, *page.tagged("button", "form")) if not each.inside.boilerplate]
    if named:  # a manual can have a chapter called /auth/
        return not _has_article(page) and page.length < (_LONG_TEXT if controls else _TINY_TEXT * 2)
    if not returns or is_consent_address(visit.final_url):
        return False
    if _login_links(page) or any(not each.inside.boilerplate for each in page.fields):
        return page.length < _SHORT_TEXT
    can_continue = bool(controls) or any(each.inside.link for each in page.content)
    return (
        can_continue and page.length < _SENTENCE * 1.5 and not route_of(visit.final_url).endswith(route_of(visit.url))
    )


def _passwords(page: Outline) -> list[OutlineNode]:
    passwords = (each for each in page.fields if each.element.get("type", "").lower() == "password")
    return [each for each in passwords if not edits_an_account(page, each)]


def _asks_for_password(page: Outline, *, suspect: bool) -> bool:
    """A login form that is what the page is about, unlike a box in its header or a form to change a password."""
    passwords = _passwords(page)
    logins = [
        field
        for field in passwords
        if sum(other.inside.form is field.inside.form for other in passwords) == 1
        and field.element.get("autocomplete") != "new-password"
    ]
    if not logins or _offers_logout(page):
        return False
    central = next((field for field in logins if not field.inside.boilerplate), None)
    if central is None:
        told_to = any(LOGIN_PHRASE.search(each.text) for each in page.content if not each.inside.link)
        return page.length < _SENTENCE * 2 and not page.has_pictures and (told_to or page.is_all_boilerplate)
    if _has_separate_content(page, central):
        return False
    announced = suspect or any(LOGIN_PHRASE.search(each) for each in page.headlines[:2])
    return page.length < (_LONG_TEXT if announced else _SHORT_TEXT)


def _has_separate_content(page: Outline, field: OutlineNode) -> bool:
    """Whether the page has an article that the form is no part of, or a headline and text that follow the form."""
    words = [each for each in page.content if not each.inside.link]
    if field.inside.article is None and any(each.inside.article is not None for each in words):
        return not any(
            LOGIN_PHRASE.search(each.text) for each in words if each.inside.heading and each.inside.article is not None
        )
    headline = next(iter(page.tagged("h1")), None)
    if headline is None or headline.order < field.order:
        return False
    return sum(text_length(each.text) for each in words if each.order > headline.order) >= _SENTENCE


def _has_article(page: Outline) -> bool:
    return any(each.inside.form is None for each in page.tagged("article")) and page.length > _TINY_TEXT


def _offers_logout(page: Outline) -> bool:
    labels = (each.text for each in page.words if each.inside.link or each.inside.control)
    routes = (route_of(_target(each)) for each in page.tagged("a", "form"))
    return any(map(_LOGOUT.fullmatch, labels)) or any(map(_LOGOUT.search, routes))


def _asks_for_username(page: Outline) -> bool:
    """The first step of a login that asks for the password later. A newsletter's box has none of these marks."""
    fields = [each for each in page.fields if not each.inside.boilerplate]
    if len(fields) != 1 or fields[0].element.tag != "input" or _has_separate_content(page, fields[0]):
        return False
    if edits_an_account(page, fields[0]):
        return False
    field, form = fields[0].element, fields[0].inside.form
    if "username" in field.get("autocomplete", "") or (form is not None and is_login_address(form.get("action", ""))):
        return True
    names_a_person = field.get("type") in ("email", "tel") or _IDENTITY.fullmatch(field.get("name", ""))
    return bool(names_a_person) and any(LOGIN_PHRASE.search(each) for each in page.headlines)


def _offers_only_login(page: Outline, *, refused: bool) -> bool:
    """A button for single sign-on, or a link to log in under a headline that says so."""
    links = _login_links(page)
    if page.tagged("article") or (links and _has_separate_content(page, links[0])):
        return False
    announced = any(LOGIN_PHRASE.search(each) for each in page.headlines)
    if not links:
        buttons = [each for each in page.tagged("button") if not each.inside.boilerplate]
        headed = any(LOGIN_PHRASE.match(each) for each in page.headlines)
        return bool(buttons) and headed and page.length < _SENTENCE * 2 and not page.fields
    return refused or announced or any(is_single_sign_on(_target(each)) for each in links)


def _login_links(page: Outline) -> list[OutlineNode]:
    central = (each for each in page.tagged("a", "form") if not each.inside.boilerplate)
    return [each for each in central if is_login_address(_target(each)) or is_single_sign_on(_target(each))]


def _sends_on_to_login(page: Outline) -> bool:
    """A long script is an application, which names its login page whether or not it is about to go there."""
    scripted = _SCRIPT_REDIRECT.findall(page.script_text) if len(page.script_text) < 300 else []
    unconditional = page.length < _SENTENCE and not re.search(r"\bif\b|=>|function|&&|\|\|", page.script_text)
    return any(map(is_login_address, [page.refresh_target or "", *(scripted if unconditional else [])]))


def _target(shown: OutlineNode) -> str:
    return str(shown.element.get("href") or shown.element.get("action") or "")
