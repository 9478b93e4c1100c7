"""Pages that ask the visitor to prove that they are a person, or that turn a robot away."""

import re

from graph_explorer.extract.walls.outline import Outline, OutlineNode, names_of
from graph_explorer.messages import Message, message
from graph_explorer.model.captures import VisitSummary

_LONG_TEXT = 2500  # a vendor's page can explain itself at some length
_SHORT_TEXT = 1200
_TINY_TEXT = 350
_REFUSING = frozenset({401, 403, 405, 406, 429, 503})

_HEADERS = {"cf-mitigated": "Cloudflare", "x-amzn-waf-action": "AWS WAF", "x-vercel-mitigated": "Vercel"}
_HEADERS_OF_A_REFUSAL = {"x-dd-b": "DataDome", "x-kpsdk-ct": "Kasada"}
# Marks of the interstitial itself, never of the sensor script that the same vendor puts on ordinary pages.
_VENDORS = {
    "Cloudflare": "//script[contains(., '_cf_chl_opt') or contains(@src, '/orchestrate/chl_page/')]"
    " | //form[contains(@action, '__cf_chl_')] | //*[@id='cf-challenge-running' or @id='challenge-running'"
    " or @id='challenge-error-text' or @id='challenge-stage' or contains(@class, 'cf-browser-verification')"
    " or @data-translate='block_headline']",
    "DataDome": "//*[self::script or self::iframe][contains(@src, 'captcha-delivery.com')]",
    "PerimeterX": "//*[@id='px-captcha' or @id='px-captcha-wrapper'] | //script[contains(@src, 'captcha.px-c')]",
    "Akamai": "//*[@id='sec-if-cpt-container' or @id='sec-cpt-if' or @id='sec-if-container']"
    " | //meta[contains(@content, 'bm-verify=')]"
    " | //html[.//title[normalize-space()='Access Denied']][contains(., 'Reference #')]",
    "Imperva": "//iframe[contains(@src, '_Incapsula_Resource')] | //*[@id='distil_ident_block']",
    "AWS WAF": "//script[contains(., 'window.gokuProps')]",
    "DDoS-Guard": "//*[@id='ddg-captcha' or @id='ddg-l10n-title' or contains(@src, '/ddos-guard/js-challenge')]",
    "Sucuri": "//script[contains(., 'sucuri_cloudproxy_js')]",
    "Anubis": "//script[@id='anubis_challenge']",
    "Radware": "//*[contains(@src, 'captcha.perfdrive.com')]",
    "F5": "//html[.//title[normalize-space()='Request Rejected']][contains(., 'support ID')]",
    "DuckDuckGo": "//*[contains(@class, 'anomaly-modal__')]",
    "Amazon": "//form[contains(@action, '/errors/validateCaptcha')]",
    "Yandex": "//form[contains(@action, '/checkcaptcha')]",
}
_WIDGET_NAME = re.compile(
    r"(?i)(?:^|\s)(?:g-recaptcha|h-captcha|cf-turnstile|frc-captcha|smart-captcha|geetest_holder"
    r"|(?:re|fun)?captcha(?:[-_]?(?:form|box|container|widget|image|img|challenge))?)(?:\s|$)"
)
_WIDGET_FRAME = re.compile(r"/recaptcha/\w+/anchor|hcaptcha\.com/|challenges\.cloudflare\.com/|arkoselabs\.com/")
_ANSWER_FIELD = re.compile(r"(?i)captcha|challenge|turnstile|^(answer|code|solution)$")
_DEMAND = re.compile(
    r"(?i)(?:^|(?<=[.!,] )|please,? )(?:"  # addressed to the reader, not quoted
    r"(?:verify|confirm|prove)(?:ing)? (?:that )?you(?: are|['’]re) (?:a human|human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection is secure)|are you a (?:robot|human)\?|press (?:&|and) hold"
    r"|(?:our systems|we)(?: have|['’]ve)? detected unusual (?:traffic|activity)|pardon our interruption"
    r"|(?:complete|solve) the (?:security check|captcha|challenge)|enable javascript and cookies to continue"
    r"|(?:verifica|verifique|confirm[ae]|demuestra) que (?:no )?(?:eres|es) (?:un )?(?:ser )?(?:humano|robot)"
    r"|bestätigen sie, dass sie (?:ein mensch|kein roboter)|(?:vérifiez|confirmez) que vous (?:êtes|n['’]êtes pas un)"
    r"|подтвердите, что (?:вы не робот|вы человек))"
)
_TITLE = re.compile(
    r"(?i)(?:just a moment|un momento|un instant|nur einen moment)(?:\.\.\.|…)|attention required!.*"
    r"|(?:robot|bot|security) check|human verification|client challenge"
)


def find_challenge(visit: VisitSummary, page: Outline) -> Message | None:
    refused = visit.status in _REFUSING
    for header, vendor in (_HEADERS | _HEADERS_OF_A_REFUSAL if refused else _HEADERS).items():
        if header in visit.headers:
            return message("wall.challenge", url=visit.url, vendor=vendor)
    if page.length > _LONG_TEXT:
        return None
    for vendor, marks in _VENDORS.items():
        if page.root.xpath(marks):
            return message("wall.challenge", url=visit.url, vendor=vendor)
    if not refused and any(
        each.inside.article is not None and each.inside.article.tag == "article" for each in page.words
    ):
        return None
    demands = any(_DEMAND.search(each.text) for each in page.words)
    if _has_lone_captcha(page) and (refused or page.length < (_SHORT_TEXT if demands else _TINY_TEXT)):
        return message("wall.captcha", url=visit.url)
    titled = bool(_TITLE.fullmatch(page.title) or _DEMAND.match(page.title))
    is_bare = page.length < _TINY_TEXT and all(map(_is_answer, page.fields))
    return message("wall.robot_check", url=visit.url) if (demands or titled) and (refused or is_bare) else None


def _has_lone_captcha(page: Outline) -> bool:
    """Whether a CAPTCHA guards the page itself, and not a contact form, a comment box or a login."""
    others = [each for each in page.fields if not _is_answer(each)]
    central = [each for each in others if not each.inside.boilerplate]
    for widget in filter(_is_widget, page.elements):
        guarded = (
            [each for each in others if each.inside.form is widget.inside.form]
            if widget.inside.form is not None
            else central
        )
        if not guarded and (not widget.inside.boilerplate or page.is_all_boilerplate):
            return True
    return False


def _is_widget(shown: OutlineNode) -> bool:
    element = shown.element
    if element.tag == "iframe":
        return bool(_WIDGET_FRAME.search(element.get("src", ""))) and "size=invisible" not in element.get("src", "")
    if element.tag == "input":
        return element.get("type") != "hidden" and "captcha" in element.get("name", "").lower()
    if element.tag not in ("div", "form") or element.get("data-size") == "invisible":
        return False
    return "data-sitekey" in element.attrib or bool(_WIDGET_NAME.search(names_of(element)))


def _is_answer(field: OutlineNode) -> bool:
    return bool(_ANSWER_FIELD.search(field.element.get("name") or field.element.get("id") or ""))
