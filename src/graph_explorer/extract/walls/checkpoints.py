"""Pages on which a site asks the owner of an account to confirm who they are, by a code, an app or a document."""

import re

from graph_explorer.extract.walls.login_addresses import route_of
from graph_explorer.extract.walls.outline import Outline, OutlineNode

_LONG_TEXT = 2000
_SHORT_TEXT = 700
_CERTAIN_ROUTE = re.compile(r"/checkpoint/(?:challenges?(?:sV2)?|\d{6,})(?:/|$)")
_LIKELY_ROUTE = re.compile(
    r"(?i)^/(?:checkpoint|challenge|account/access)(?:/|$)"
    r"|/(?:signin/(?:v\d/)?challenge|login[-_]challenge|verified-device|[2m]fa|two[-_]?(?:factor|step)[\w-]*)(?:/|$)"
)
_ONE_TIME_CODE = re.compile(
    r"(?i)one-?time|(?<![a-z])t?otp|verification[-_]?(?:code|pin)|(?<![a-z])[2m]fa|two[-_]?factor"
)
# A postcode or a voucher has such a name too, so the page must also speak of verifying.
_ANY_CODE = re.compile(r"(?i)(?<![a-z])pin(?![a-z])|code|token")
_VERIFYING = re.compile(
    r"(?i)v[eé]rifi|authenticat|(?:we|we['’]ve|we have) (?:just )?(?:sent|e-?mailed|texted)|(?:code|pin) sent to"
    r"|(?:security|\d-digit|confirmation) code|(?:bestätigungs|sicherheits)code|te (?:hemos enviado|enviamos)"
    r"|код подтверждения|验证码|認証コード|確認コード"
)
_DEMAND = re.compile(
    r"(?i)\W*(?:please,? |help us |we need to |let['’]s )?(?:"
    r"(?:confirm|verify|make sure) (?:that )?(?:it(?:['’]s| is)|this is) (?:really )?you"
    r"|(?:confirm|verify) your identity|do a quick (?:verification|security check)"
    r"|(?:confirma|verifica|confirme|verifique) (?:que (?:eres tú|é você)|(?:tu|su|sua) identidade?)"
    r"|(?:confirmez|vérifiez) (?:votre identité|qu['’]il s['’]agit (?:bien )?de vous)"
    r"|bestätigen?(?: sie)?,? (?:dass (?:du es bist|sie es sind)|(?:deine|ihre) identität)|подтвердите, что это вы)\W*"
)


def is_checkpoint_address(url: str) -> bool:
    return bool(_CERTAIN_ROUTE.match(route_of(url)))


def is_checkpoint(page: Outline, url: str, *, moved: bool) -> bool:
    """`moved` says that `url` is not the address that was asked for."""
    if is_checkpoint_address(url):
        return True
    if page.length > _LONG_TEXT:
        return False
    if any(is_checkpoint_address(each.element.get("action", "")) for each in page.tagged("form")):
        return True
    fields = [each for each in page.fields if not each.inside.boilerplate]
    if any(each.inside.form is None for each in page.tagged("article")) and not (moved and fields):
        return False
    if fields and all(_takes_a_code(each, page) for each in fields):
        return True
    if any(each.element.get("type", "").lower() == "password" for each in fields):
        return False  # LinkedIn's login form is under /checkpoint/ too
    if moved and page.length < _SHORT_TEXT and _LIKELY_ROUTE.search(route_of(url)):
        return True
    can_continue = any(not each.inside.boilerplate for each in page.tagged("button", "form", "input"))
    return page.length < _SHORT_TEXT and (moved or can_continue) and any(map(_DEMAND.fullmatch, page.headlines))


def _takes_a_code(field: OutlineNode, page: Outline) -> bool:
    element = field.element
    names = " ".join(element.get(each, "") for each in ("autocomplete", "name", "id"))
    if _ONE_TIME_CODE.search(names):
        return True
    is_likely = element.tag == "input" and (_ANY_CODE.search(names) or element.get("maxlength") == "1")
    said = (page.title, *(each.text for each in page.words if not each.inside.boilerplate))
    return (
        bool(is_likely)
        and "captcha" not in names.lower()
        and page.length < _SHORT_TEXT
        and any(map(_VERIFYING.search, said))
    )
