"""What engines.yaml says of one engine. Every selector is held as XPath, which lxml and the browser both read."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from graph_explorer.messages import message
from graph_explorer.model.normalise import normalise_url

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LOCALE_PLACEHOLDERS = ("language", "region", "REGION", "market", "lower_market", "tag", "ddg_market")
_NOT_SHOWN = "ancestor::script or ancestor::style or ancestor::textarea or ancestor::a"


def _to_xpath(selector: object) -> str:
    if isinstance(selector, dict) and list(selector) == ["text"] and isinstance(selector["text"], str):
        words = HTMLTranslator.xpath_literal(" ".join(selector["text"].split()))
        return f"//body//*[text()[contains(normalize-space(), {words})][not({_NOT_SHOWN})]]"
    if not isinstance(selector, str):
        raise ValueError(message("engines_yaml.not_selector"))
    try:
        xpath = selector if selector.startswith(("/", "./", "(")) else HTMLTranslator().css_to_xpath(selector, "//")
        found = etree.XPath(xpath)(etree.Element("html"))
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(message("engines_yaml.bad_selector", selector=selector, error=error)) from error
    if not isinstance(found, list):
        raise ValueError(message("engines_yaml.no_elements", selector=selector))
    return xpath


def _as_list(written: Any) -> Any:
    return written if isinstance(written, list) else [written]


def _selectors(written: Any) -> tuple[str, ...]:
    if written is None:
        raise ValueError(message("engines_yaml.empty_selector"))
    return tuple(map(_to_xpath, _as_list(written)))


def _search_address(url: str) -> str:
    if not url.lower().startswith(("http://", "https://")) or PLACEHOLDER.findall(url) != ["query"]:
        raise ValueError(message("engines_yaml.no_query"))
    if "{" in urlsplit(url).netloc:
        raise ValueError(message("engines_yaml.query_in_host"))
    normalise_url(url)
    return url


def _form_address(url: str) -> str:
    """The query may travel in `html_form` alone."""
    _search_address(url if "{query}" in url else f"{url}#{{query}}")
    return url


def _locale_template(template: str) -> str:
    for name in set(PLACEHOLDER.findall(template)) - set(LOCALE_PLACEHOLDERS):
        raise ValueError(message("engines_yaml.bad_placeholder", name=name, names=LOCALE_PLACEHOLDERS))
    return template


Selectors = Annotated[tuple[str, ...], BeforeValidator(_selectors)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
SearchAddress = Annotated[str, AfterValidator(_search_address)]
LocaleTemplates = dict[str, Annotated[str, AfterValidator(_locale_template)]]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Paging(_Strict):
    """Page two has `param=second`, and each later page adds `step`."""

    param: str
    second: int
    step: int = Field(gt=0)


class Wrapper(_Strict):
    """A link to the engine that stands for a result. With `redirect`, only the engine knows where it leads."""

    path: str
    param: str = "url"
    encoding: Literal["percent", "base64", "redirect"] = "percent"
    prefix: str = ""


class Engine(_Strict):
    url: SearchAddress
    html_url: Annotated[str, AfterValidator(_form_address)] | None = None
    html_form: dict[str, str] = {}
    api: Literal["brave", "searxng"] | None = None
    fallback: bool = False
    bangs: bool = False
    delay_s: float = Field(default=5, ge=0, le=86_400)
    cool_down_s: float = Field(default=1800, ge=0, le=30 * 86_400)
    max_query_chars: int = Field(default=2000, gt=0)
    locale: LocaleTemplates = {}
    locale_cookies: LocaleTemplates = {}
    languages: dict[str, str] = {}
    regions: Texts = ()
    paging: Paging | None = None
    next_page: Selectors = ()
    more: Selectors = ()
    link: Selectors = Field(min_length=1)
    title: Selectors = ()
    snippet: Selectors = ()
    exclude: Selectors = ()
    exclude_urls: Texts = ()
    wrappers: tuple[Wrapper, ...] = ()
    notice: Selectors = ()
    empty: Selectors = ()
    blocked: Selectors = ()
    blocked_urls: Texts = ()
    blocked_statuses: Annotated[tuple[int, ...], BeforeValidator(_as_list)] = (403, 429)
    script_wall: Selectors = ()
    consent: Selectors = ()
    consent_reject: Selectors = ()


class ApiEngine(Engine):
    link: Selectors = ()


class NamedEngine(Engine):
    name: str
    usual_site: str  # of the shipped `url`; it differs from the site of `url` when the person has moved the engine


def xpath_union(*selectors: str) -> str:
    return f"({' | '.join(selectors)})"
