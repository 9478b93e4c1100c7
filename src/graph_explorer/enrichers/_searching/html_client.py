"""Asks an engine's HTML edition over plain HTTP, as a browser with no scripts would."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from graph_explorer import HttpRequest, message
from graph_explorer.enrichers._searching.engine_client import EngineClient, EngineReply, Query
from graph_explorer.parsers import search_address


@dataclass(frozen=True)
class HtmlClient(EngineClient):
    async def _ask(self, query: Query) -> EngineReply:
        engine = self.engine
        url, form = search_address(self._address, query.text, query.params), None
        if engine.html_form or query.post:
            fields = {name: value.replace("{query}", query.text) for name, value in engine.html_form.items()}
            if query.is_later_page:  # the pager's form has none of the first form's fixed fields
                fields = {name: value for name, value in fields.items() if "{query}" in engine.html_form[name]}
            form = dict(parse_qsl(urlsplit(url).query)) | fields | query.params
            url = url if "{query}" in self._address else self._address
        headers = _navigation_headers(url, is_form=form is not None)
        if query.cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in query.cookies.items())
        request = HttpRequest(url, "GET" if form is None else "POST", form, headers, judge="none")
        return await self._read(await self.ctx.fetch(request))

    @property
    def name(self) -> str:
        return f"{self.engine.name} (HTML edition)"

    @property
    def _address(self) -> str:
        return self.engine.html_url or self.engine.url

    @property
    def _scope(self) -> str:
        """A challenge to plain HTTP says nothing of how the browser will be received."""
        return f"{self.engine.name}:html"

    def _blocked_message(self, why: str) -> str:
        return message("search.blocked_without_browser", why=why)


def _navigation_headers(url: str, *, is_form: bool) -> dict[str, str]:
    """What a browser adds when a person submits the engine's own form, or types the address."""
    parts = urlsplit(url)
    origin = f"{parts.scheme}://{parts.netloc}"
    return {
        "Upgrade-Insecure-Requests": "1",
        "Sec-Fetch-Dest": "document",
        "Sec-Fetch-Mode": "navigate",
        "Sec-Fetch-Site": "same-origin" if is_form else "none",
        "Sec-Fetch-User": "?1",
        **({"Origin": origin, "Referer": f"{origin}/"} if is_form else {}),
    }
