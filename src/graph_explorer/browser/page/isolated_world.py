"""Running the scripts of js/ in a frame, in an isolated world that the page cannot see."""

import json
import re
import secrets
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from playwright.async_api import CDPSession, Error

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.limits import MAX_DOM_CHARACTERS, MAX_NESTING
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome

_SCRIPTS = Path(__file__).with_name("js")
_LIBRARY = ("tree", "signs", "page_state", "serialise", "rows", "scroll", "click", "form", "screenshot", "consent")
# What the library reads of an element that may be a form. See js/aliases.js.
_ELEMENT_PROPERTIES = (
    "checkVisibility childNodes children clientHeight clientTop clientWidth closest contains dispatchEvent firstChild "
    "firstElementChild getAttribute getAttributeNames getBoundingClientRect getRootNode id innerHTML innerText "
    "isConnected lastChild localName matches namespaceURI nextSibling nodeType offsetHeight offsetWidth parentElement "
    "parentNode previousSibling querySelector querySelectorAll removeAttribute scrollBy scrollHeight scrollIntoView "
    "scrollTo scrollTop scrollWidth shadowRoot style textContent"
)
_ALIAS_SUFFIX = "$gx"
_STALE = "gx: another document"
_DESCRIBED_LEVELS = 40  # the protocol cannot carry a much deeper tree in one message

SessionFinder = Callable[[str], Awaitable[CDPSession | None]]


class ScriptCall(Protocol):
    async def __call__(self, function: str, *args: object) -> Any: ...


@cache
def script(name: str) -> str:
    return (_SCRIPTS / f"{name}.js").read_text(encoding="utf-8")


@cache
def _library() -> str:
    names = _ELEMENT_PROPERTIES.split()
    aliased = re.sub(rf"(?<!\.\.)\.({'|'.join(names)})\b", rf".\1{_ALIAS_SUFFIX}", "\n".join(map(script, _LIBRARY)))
    return f'{script("aliases")}\ndefineAliases({json.dumps(names)}, "{_ALIAS_SUFFIX}");\n{aliased}'


class IsolatedWorld:
    """The isolated world of one frame. When the frame navigates, the world follows and its scripts start anew."""

    def __init__(self, session: CDPSession, frame_id: str, find_session: SessionFinder) -> None:
        self.session, self.frame_id, self._find_session = session, frame_id, find_session
        self.frame_mark = ""  # surrounds a frame's number in serialised HTML
        self.spare_name = ""  # of a world that earlier documents of the tab had, and that the next can have too
        self._context_id: int | None = None
        self._children: dict[int, IsolatedWorld] = {}

    async def call(self, function: str, *args: object) -> Any:
        return (await self._evaluate(f"{function}(...{json.dumps(args)})", by_value=True)).get("value")

    def in_this_document(self) -> ScriptCall:
        """Like `call`, for scripts that remember things: it raises DocumentGoneError once the frame has moved on."""
        mark = self.frame_mark

        async def call(function: str, *args: object) -> Any:
            if self._context_id is None or self.frame_mark != mark:
                raise DocumentGoneError
            return await self.call(function, *args)

        return call

    async def load(self, source: str, name: str) -> None:
        """Makes what `source` declares as `name` available to the other scripts."""
        await self._evaluate(f"void (globalThis.{name} ??= (() => {{{source}\nreturn {name}}})())", by_value=True)

    async def child(self, number: int) -> "IsolatedWorld":
        if number not in self._children:
            node = await self._describe(f"frameElements[{number}]")
            if "frameId" not in node:
                raise DocumentGoneError
            self._children[number] = IsolatedWorld(self.session, node["frameId"], self._find_session)
        return self._children[number]

    async def is_true_for_the_page(self, expression: str) -> bool:
        """Evaluates among the page's own scripts."""
        document = await self._describe("document")
        handle = await self._send("DOM.resolveNode", backendNodeId=document["backendNodeId"])
        reply = await self._send(
            "Runtime.callFunctionOn",
            objectId=handle["object"]["objectId"],
            functionDeclaration=f"async () => Boolean(await ({expression}))",
            awaitPromise=True,
        )
        return reply["result"].get("value") is True

    async def open_closed_roots(self) -> None:
        """No script can find a closed shadow root, but the protocol can hand one over."""
        document = (await self._evaluate("document", by_value=False))["objectId"]
        markup = await self._send("DOM.getOuterHTML", objectId=document, includeShadowDOM=True)
        if 'shadowrootmode="closed"' not in markup["outerHTML"]:
            return
        nodes = [(await self._send("DOM.describeNode", objectId=document))["node"]]
        for node in nodes:
            address = {"backendNodeId": node["backendNodeId"]}
            if node.get("childNodeCount") and "children" not in node:
                node |= (await self._send("DOM.describeNode", **address, depth=_DESCRIBED_LEVELS, pierce=True))["node"]
            if node.get("shadowRootType") == "closed":
                root = await self._send("DOM.resolveNode", **address, executionContextId=self._context_id)
                adopt = "function () { adoptClosedRoot(this) }"
                await self._send(
                    "Runtime.callFunctionOn", objectId=root["object"]["objectId"], functionDeclaration=adopt
                )
            nodes += node.get("children", [])
            nodes += [root for root in node.get("shadowRoots", []) if root["shadowRootType"] != "user-agent"]

    async def _describe(self, expression: str) -> Any:
        handle = await self._evaluate(expression, by_value=False)
        if "objectId" not in handle:
            raise DocumentGoneError
        return (await self._send("DOM.describeNode", objectId=handle["objectId"]))["node"]

    async def _evaluate(self, expression: str, *, by_value: bool) -> Any:
        if self._context_id is None:
            expression = f"{await self._enter()};\n{expression}"
        else:
            # After a navigation the same number can name one of the page's own contexts.
            guard = f'typeof FRAME_MARK === "undefined" || FRAME_MARK !== "{self.frame_mark}"'
            expression = f'if ({guard}) throw "{_STALE}";\n{expression}'
        try:
            reply = await self._send(
                "Runtime.evaluate",
                expression=expression,
                contextId=self._context_id,
                awaitPromise=True,
                returnByValue=by_value,
            )
            if thrown := reply.get("exceptionDetails", {}).get("exception"):
                if thrown.get("value") == _STALE:
                    raise DocumentGoneError
                cause = str(thrown.get("description", thrown)).partition("\n")[0]
                raise TaskError(Outcome.FAILED, message("page.unreadable", cause=cause))
        except DocumentGoneError:
            self._context_id = None
            raise
        return reply["result"]

    async def _enter(self) -> str:
        """Makes a new world, and returns the library that must be run in it first."""
        name = secrets.token_hex(8)
        world_name, self.spare_name = self.spare_name or name, ""
        try:
            made = await self._send("Page.createIsolatedWorld", frameId=self.frame_id, worldName=world_name)
        except DocumentGoneError:  # a cross-site frame lives in another process
            self.session = await self._find_session(self.frame_id) or self.session
            made = await self._send("Page.createIsolatedWorld", frameId=self.frame_id, worldName=world_name)
        self._context_id, self._children, self.frame_mark = made["executionContextId"], {}, name
        limits = json.dumps({"nesting": MAX_NESTING, "domCharacters": MAX_DOM_CHARACTERS})
        return f'const FRAME_MARK = "{name}", LIMITS = {limits};\n{_library()}'

    async def _send(self, method: str, **params: object) -> Any:
        try:
            return await self.session.send(method, params)
        except Error as error:
            raise DocumentGoneError(error.message) from error
