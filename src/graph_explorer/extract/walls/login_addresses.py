"""What an address says about logging in."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

_LOGIN_WORDS = (
    "log[-_ ]?(?:in|on)|sign[-_ ]?(?:in|on)|anmeld(?:en|ung)|einloggen|(?:se[-_ ])?connecter|connexion"
    "|inicia[r]?[-_ ]sesi[oó]n|inicio[-_ ]de[-_ ]sesi[oó]n|acceder|ingresar|identif[ií]cate|entrar|accedi|inloggen"
    "|logga[-_ ]in|logg[-_ ]inn|kirjaudu|zaloguj|logowanie|přihlášení|prihlaseni|bejelentkezés|giri[sş]|masuk"
    "|đăng nhập|вход|войти|увійти|σύνδεση|تسجيل الدخول|התחברות|ログイン|サインイン|登录|登入|로그인"
)
LOGIN_PHRASE = re.compile(rf"(?i)(?<![a-zа-я])(?:{_LOGIN_WORDS})(?![a-zа-я])")
_SSO_WORDS = "sso|saml2?|oauth2?|oidc|openid(?:-connect)?|authorize|adfs"
_LOGIN_SEGMENT = re.compile(
    rf"(?i)(?:(?:wp|user|account|member|service)s?[-_]?)?(?:{_LOGIN_WORDS}|{_SSO_WORDS}|auth|authwall|authenticate"
    r"|acceso|session[-_]?(?:expired|timeout))(?:[-_]?(?:page|form|required))?(?:\.\w{2,6})?"
)
_SSO_SEGMENT = re.compile(rf"(?i)/(?:{_SSO_WORDS}|auth/(?:google|github|microsoft|apple|okta))(?:/|$)")
_LOGIN_HOST = re.compile(r"(?:login|signin|sso|auth|idp|accounts|passport)\..+\..+")
_CONSENT = re.compile(r"(?i)consent|cookie|age[-_]?(?:gate|check|verif)")


def route_of(url: str) -> str:
    """The path, and the fragment where an application keeps its own route there."""
    path, _, fragment = re.sub(r"^[^/?#]*//[^/?#]*", "", url).partition("#")
    inner = fragment.lstrip("!").partition("?")[0] if fragment.startswith(("/", "!")) else ""
    return unquote(path.partition("?")[0].rstrip("/") + inner).rstrip("/")


def is_login_address(url: str) -> bool:
    """Only whole segments of the path count, so /blog/how-to-log-in is not a login address."""
    route = route_of(url)
    if any(_LOGIN_SEGMENT.fullmatch(segment.partition(";")[0]) for segment in route.split("/")):
        return True
    host = re.match(r"(?:https?:)?//([^/?#:]*)", url)
    return route.endswith(("/session/new", "/sessions/new")) or bool(host and _LOGIN_HOST.fullmatch(host[1]))


def is_single_sign_on(url: str) -> bool:
    return bool(_SSO_SEGMENT.search(route_of(url))) or "SAMLRequest=" in url or "client_id=" in url


def is_consent_address(url: str) -> bool:
    return bool(_CONSENT.search(url.partition("?")[0]))


def leads_back(url: str, asked: str) -> bool:
    """Whether a parameter of `url` names the page that was asked for, as `?next=` does in any language."""
    wanted = route_of(asked)
    parts = urlsplit(url)
    values = (value for _, value in parse_qsl(f"{parts.query}&{parts.fragment.partition('?')[2]}"))
    return any(value.startswith(("/", "http")) and route_of(value) == wanted for value in values)
