"""Asking a JSON service within its pace, so that "nothing found" is never confused with "could not ask"."""

import json as json_module
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, TypedDict, Unpack
from urllib.parse import urlencode, urljoin

from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Visit
from graph_explorer.model.context import Context
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import ApiKey, HttpRequest, origin_of
from graph_explorer.model.settings import Setting
from graph_explorer.services.reply import JsonReply

QueryParams = Mapping[str, Any]
_MAX_REDIRECTS = 5
_MAX_QUOTED_CHARS = 300


class RequestOptions(TypedDict, total=False):
    """A request with `json` or `form` is a POST."""

    json: Any
    form: dict[str, str]
    headers: Mapping[str, str]


@dataclass(frozen=True)
class Service:
    """A JSON service. In an enricher's `settings` it declares `<id>_url` and, if it has a `key`, `<id>_api_key`."""

    id: str
    name: str
    url: str
    _: KW_ONLY
    key: ApiKey | None = None
    delay_s: float = 1.0  # between two requests of any process; at another address, the usual pace of a host applies
    timeout_s: float = 60
    headers: Mapping[str, str] = field(default_factory=dict)
    errors: Sequence[str] = ()  # paths at which a reply reports an error, even with HTTP 200
    retry: bool = True  # False for a service whose HTTP 429 means that a quota is spent
    check_path: str = ""  # a cheap request, with its query, that fails unless the address and any key are right

    @property
    def settings(self) -> tuple[Setting, ...]:
        description = message("setting.address_of", service=self.name)
        address = Setting(f"{self.id}_url", description, self.url, kind="address", service=self.name, check=self.check)
        return (address, self.key.declared_for(self.id, self.name)) if self.key else (address,)

    def base(self, ctx: Context) -> str:
        return self.settings[0].value(ctx.configuration).rstrip("/")

    async def check(self, ctx: Context) -> tuple[bool, str]:
        """Returns whether the settings are proven to work, and what happened. A failure raises `TaskError`."""
        has_key = self.key is not None and self.settings[1].is_set(ctx.configuration)
        if self.check_path:
            await self.ask(ctx, self.check_path)
            return True, message("service.key_works" if has_key else "service.works", service=self.name)
        status = (await self.fetch(ctx, "/")).status or 0
        if status >= 500 or (self.key and status == 401):
            raise self._failure(status, None)
        return False, message("service.reached", service=self.name, status=status)

    async def ask(
        self, ctx: Context, path: str, query: QueryParams | None = None, **options: Unpack[RequestOptions]
    ) -> JsonReply:
        """A whole, successful reply. Anything else, HTTP 404 included, raises `TaskError`."""
        return self.read(ctx, await self.fetch(ctx, path, query, **options))

    async def find(
        self, ctx: Context, path: str, query: QueryParams | None = None, **options: Unpack[RequestOptions]
    ) -> JsonReply | None:
        """As `ask`, where HTTP 404 means that there is no such record. A 404 web page means a wrong address instead."""
        return self.read_if_found(ctx, await self.fetch(ctx, path, query, **options))

    def read_if_found(self, ctx: Context, visit: Visit) -> JsonReply | None:
        """As `read`, where HTTP 404 means that there is no such record."""
        body = visit.capture("file", "response")
        is_web_page = "html" in visit.media_type and body is not None and ctx.read(body).lstrip().startswith(b"<")
        return None if visit.status == 404 and not is_web_page else self.read(ctx, visit)

    async def records(
        self,
        ctx: Context,
        first: JsonReply | None,
        path: str,
        *,
        next_page: Callable[[JsonReply, int], QueryParams | str | None],
        limit: int,
    ) -> AsyncIterator[JsonReply]:
        """The items of the list at `path` in `first` and in the later pages, which are asked for with GET.

        An empty `path` is for a reply that is itself the list.

        `next_page(reply, count)` is given the number of items so far. It returns the next page's address, or the query
        parameters that change, or None at the end. The limit and a failed later page make the reading partial.
        """
        if (reply := first) is None:
            return
        items, count, earlier = list(reply[path].expect(list)), 0, []
        while items:
            for item in items[: limit - count]:
                yield item
            count += len(items)
            following = next_page(reply, count)
            if count > limit or (following and count == limit):
                ctx.cut_short(message("service.limit_reached", service=self.name, limit=limit))
            if count >= limit or not following:
                return
            earlier.append(reply[path].value)
            try:
                reply = await self.ask(ctx, _next_address(reply.visit.url, following))
                items = list(reply[path].expect(list))
                if reply[path].value in earlier:
                    raise TaskError(Outcome.FAILED, message("service.repeated_page", service=self.name))
            except TaskError as error:
                if error.outcome is Outcome.CANCELLED:
                    raise
                ctx.cut_short(joined(message("service.list_stops", count=count), str(error)))
                return

    async def fetch(
        self, ctx: Context, path: str, query: QueryParams | None = None, **options: Unpack[RequestOptions]
    ) -> Visit:
        """The visit, whatever its status. `path` is under the base address, or is a whole address that a reply gave."""
        url = path if path.startswith(("http://", "https://")) else f"{self.base(ctx)}{path}"
        given = urlencode({name: value for name, value in (query or {}).items() if value is not None}, doseq=True)
        request = self._request(ctx, f"{url}{'&' if '?' in url else '?'}{given}" if given else url, options)
        visit = await ctx.fetch(request)
        for _ in range(_MAX_REDIRECTS):  # a request with a key follows no redirect by itself
            if visit.status not in (301, 302, 303, 307, 308) or "location" not in visit.headers:
                break
            target = urljoin(visit.url, visit.headers["location"])
            if origin_of(target) != origin_of(self.base(ctx)):
                raise TaskError(Outcome.FAILED, message("service.redirect", service=self.name, url=target))
            kept = options if visit.status in (307, 308) else RequestOptions(headers=options.get("headers", {}))
            visit = await ctx.fetch(self._request(ctx, target, kept))
        return visit

    def read(self, ctx: Context, visit: Visit) -> JsonReply:
        """The JSON of a successful visit. An error page or an error inside the reply raises `TaskError`."""
        capture, reply = visit.capture("file", "response"), None
        try:
            if capture is not None:
                value = json_module.loads(ctx.read(capture))
                reply = JsonReply(value=value, capture=capture, visit=visit, service=self.name)
        except ValueError:
            pass
        reported = next((reply[path] for path in self.errors if reply is not None and reply[path].value), None)
        if not 200 <= (visit.status or 0) < 300 or reported:
            raise self._failure(visit.status, reported or reply)
        if reply is None:
            raise TaskError(Outcome.FAILED, message("service.not_json", service=self.name, name=self.settings[0].name))
        return reply

    def _request(self, ctx: Context, url: str, options: RequestOptions) -> HttpRequest:
        from graph_explorer.model.domains import site_of

        base, key = self.base(ctx), None
        if self.key and origin_of(url) == origin_of(base):
            secret = self.settings[1]
            if secret.required or secret.is_set(ctx.configuration):
                key = replace(self.key, setting=secret.name, service_url=base, default_url=self.url)
        return HttpRequest(
            url,
            "POST" if "json" in options or "form" in options else "GET",
            options.get("form"),
            {"Accept": "application/json", **self.headers, **options.get("headers", {})},
            timeout_s=self.timeout_s,
            judge="service" if self.retry else "none",
            api_key=key,
            turn=(f"service:{self.id}", self.delay_s) if site_of(url) == site_of(self.url) else None,
            json=options.get("json"),
        )

    def _failure(self, status: int | None, detail: JsonReply | None) -> TaskError:
        quoted = (detail.text or json_module.dumps(detail.value, ensure_ascii=False)) if detail else ""
        explanation = message("service.its_words", text=quoted[:_MAX_QUOTED_CHARS]) if quoted else None
        setting = self.settings[-1 if status in (401, 403) else 0]
        about = {"service": self.name, "status": status, "name": setting.name, "variable": setting.variable}
        problem = (
            message("service.key_refused", **about) if setting.kind == "secret" else message("service.error", **about)
        )
        return TaskError(Outcome.BLOCKED if status == 429 else Outcome.FAILED, joined(problem, explanation))


def _next_address(url: str, following: QueryParams | str) -> str:
    from w3lib.url import add_or_replace_parameters

    if isinstance(following, str):
        return urljoin(url, following)
    return add_or_replace_parameters(url, {name: str(value) for name, value in following.items()})
