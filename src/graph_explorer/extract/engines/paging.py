"""How to ask for the page after this one."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from graph_explorer.extract.engines.description import NamedEngine
from graph_explorer.extract.engines.pages import ResultPage

ONE_PAGE = 10
_NEARLY_FULL = 8  # other boxes often take one or two of a page's ten places


@dataclass(frozen=True)
class NextPageRequest:
    """Parameters to set on the engine's own address. The page's link is never followed to another place."""

    params: dict[str, str] = field(default_factory=dict)
    post: bool = False
    guessed: bool = False  # the page offered no next one


def next_page_request(engine: NamedEngine, page: ResultPage, this: NextPageRequest) -> NextPageRequest | None:
    """What the page's own pager sends, since it can hold a token. Without a pager, a full page is counted on from."""
    if engine.paging is None or page.is_last:
        return None
    param = engine.paging.param
    position = int(this.params[param]) if param in this.params else None
    for offer in page.pager:
        offered = offer.params.get(param, "")
        if offered.isdecimal() and int(offered) > (position or 0):  # else it is the way back
            own = dict(parse_qsl(urlsplit(engine.url).query))
            return NextPageRequest({name: value for name, value in offer.params.items() if name not in own}, offer.post)
    pager_has_ended = position is not None and not this.guessed
    if pager_has_ended or (len(page.results) < _NEARLY_FULL and not page.pager):
        return None
    following = engine.paging.second if position is None else position + engine.paging.step
    return NextPageRequest({param: str(following)}, guessed=True)
