"""Answers to a data request that hold an error although their status is a success."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Response

_LARGEST_ERROR_BYTES = 100_000
_JSON_TYPE = re.compile(r"(?i)application/([\w.-]+\+)?json\s*(;|$)")
_DATA_ADDRESS = re.compile(r"(?i)\b(api|graphql|json)\b")
_WEB_PAGE = re.compile(rb"(?i)\s*<(!doctype html|html|head|title|body)\b")
_PASSWORD_BOX = re.compile(rb"(?i)<input\b[^<>]*\btype=[\"']?password")
_ERROR_KEY = re.compile(r"(err|errors?|exception|fault)(message|msg|code|description)?")
_DETAIL_KEY = re.compile(r"messages?|details?|trace|stack|warnings|extensions")
_NO_ERROR = re.compile(r"(?i)0*|200|false|null|none|ok|success|no.?errors?")
_FAILED_STATUS = re.compile(r"(?i)err(or)?|fail(ed|ure)?|4(0[0138]|29)|50[0-4]")


def error_in(response: Response, body: bytes) -> str | None:
    """Returns the code of the message that says what is wrong with the answer, or None if it looks like data."""
    request = response.request
    if response.status != 200 or request.method not in ("GET", "POST"):
        return None
    is_json = _JSON_TYPE.match(response.headers.get("content-type", ""))
    if _WEB_PAGE.match(body) or (body.lstrip()[:1] == b"<" and _PASSWORD_BOX.search(body)):
        # Scripts also fetch pages on purpose, so this needs a sign that the page was not what was asked for.
        path, before = urlsplit(request.url).path, request.redirected_from
        was_diverted = before and urlsplit(before.url).path.rstrip("/") != path.rstrip("/")
        wanted_data = is_json or _DATA_ADDRESS.search(path) or "json" in request.headers.get("accept", "")
        return "request.web_page" if wanted_data or was_diverted else None
    if len(body) > _LARGEST_ERROR_BYTES:
        return None
    text = body.decode("utf-8-sig", "replace").strip()
    try:
        data = json.JSONDecoder(strict=False).raw_decode(text)[0]
        return "request.error_body" if _is_error(data) else None
    except (ValueError, RecursionError):
        # Any other beginning may be a guard such as `for (;;);`, and an empty answer to a POST is a receipt.
        is_broken = text.startswith(("{", "[", "<")) or (not text and request.method == "GET")
        return "request.broken_json" if is_json and is_broken else None


def _is_error(data: Any) -> bool:
    """An answer that reports an error beside its records, as GraphQL may, still counts as data."""
    if isinstance(data, list):  # the answers to a batch of queries
        return any(isinstance(each, dict) and "errors" in each and "data" in each and _is_error(each) for each in data)
    return isinstance(data, dict) and any(_reports_error(*each) for each in _members(data)) and not _has_records(data)


def _reports_error(key: str, value: Any) -> bool:
    if _ERROR_KEY.fullmatch(key):
        return bool(value) and not _NO_ERROR.fullmatch(str(value))
    if key in ("success", "ok"):
        return value in (False, "false")
    return key in ("status", "statuscode", "code", "result") and bool(_FAILED_STATUS.fullmatch(str(value)))


def _has_records(data: Any) -> bool:
    if not isinstance(data, dict):
        return isinstance(data, list) and bool(data)
    return any(
        _has_records(value)
        for key, value in _members(data)
        if not _ERROR_KEY.fullmatch(key) and not _DETAIL_KEY.fullmatch(key)
    )


def _members(data: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((key.lower().replace("_", ""), value) for key, value in data.items())
