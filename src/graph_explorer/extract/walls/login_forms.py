"""Telling a form that logs in from one in which a member edits their account. Both can ask for a password."""

import re

from graph_explorer.extract.walls.login_addresses import LOGIN_PHRASE, is_login_address
from graph_explorer.extract.walls.outline import Outline, OutlineNode, names_of

_MAX_LOGIN_FIELDS = 3  # a name, a password, and a code or a company
_NEW_PASSWORD = re.compile(r"(?i)(?:new|old|change)[-_ ]?(?:pass|pw)|pass\w*?[-_ ]?(?:new|old)")
_SAVES = re.compile(
    r"(?i)\W*(?:(?:update|save|change|edit|apply|delete|guardar|actualizar|cambiar|salvar|atualizar|enregistrer"
    r"|modifier|mettre à jour|salva|aggiorna|opslaan|zapisz|сохранить|обновить)\b"
    r"|.*(?:speichern|aktualisieren|ändern|保存|更新|저장))"
)


def edits_an_account(page: Outline, field: OutlineNode) -> bool:
    """Whether the form of `field` sets a password, saves changes, or already holds what the site knows of someone."""
    form = field.inside.form
    fields = [each.element for each in page.fields if each.inside.form is form]
    labels = [
        each.element.text_content() or each.element.get("value", "")
        for each in page.tagged("button", "input")
        if each.inside.form is form and (each.element.tag == "button" or each.element.get("type") == "submit")
    ]
    if any(map(LOGIN_PHRASE.search, labels)) or (form is not None and is_login_address(form.get("action", ""))):
        return False
    passwords = [each for each in fields if each.get("type", "").lower() == "password"]
    filled = sum(bool(each.get("value") or each.text) for each in fields if each not in passwords)
    return (
        any(_NEW_PASSWORD.search(f"{names_of(each)} {each.get('name', '')}") for each in passwords)
        or any(map(_SAVES.match, labels))
        or filled > (0 if len(fields) > _MAX_LOGIN_FIELDS else 1)  # a login form can remember one name
    )
