"""Wording replies for the explorer, which asks for it with a header. Other callers get the command line's English."""

from typing import Annotated

from fastapi import Depends, Response
from pydantic import BaseModel
from starlette.requests import HTTPConnection

from graph_explorer.messages import Audience, rewritten
from graph_explorer.operations.message_views import Refusal

LANGUAGE_HEADER = "X-Gx-Language"


def audience_of(request: HTTPConnection) -> Audience:
    language = request.headers.get(LANGUAGE_HEADER)
    if language is None:
        return Audience()
    return Audience(None, "es" if language.lower().startswith("es") else "en")


RequestAudience = Annotated[Audience, Depends(audience_of)]


def json_reply(result: BaseModel, audience: Audience, status: int = 200) -> Response:
    return Response(result.model_dump_json(by_alias=True, context=audience), status, media_type="application/json")


def error_reply(request: HTTPConnection, status: int, text: str) -> Response:
    encodable = rewritten(text, lambda each: each.encode(errors="replace").decode())  # it may quote half a character
    return json_reply(Refusal(error=encodable), audience_of(request), status)
