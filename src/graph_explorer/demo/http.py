"""The requests and replies of the practice site's pages."""

import json
from dataclasses import dataclass, field
from html import escape

_STYLE = """
body { font: 17px/1.55 system-ui, sans-serif; margin: 0; color: #1e293b; background: #f8fafc }
header { background: #0f3d5e; padding: 14px 32px } header a { color: white; font-weight: 600; text-decoration: none }
main { max-width: 720px; margin: 32px auto; padding: 8px 32px 24px; background: white; border-radius: 10px }
footer { text-align: center; color: #64748b; font-size: 14px } a { color: #0369a1 } li { margin: 4px 0 }
.skill { background: #e0f2fe; border-radius: 12px; padding: 2px 10px; margin-right: 6px }
"""


@dataclass(frozen=True)
class DemoRequest:
    method: str
    path: str
    origin: str  # such as http://127.0.0.1:8642
    query: dict[str, str]
    form: dict[str, str]
    cookies: dict[str, str]


@dataclass(frozen=True)
class DemoReply:
    body: str | bytes = ""
    status: int = 200
    media_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


def layout(title: str, body: str, head: str = "", status: int = 200) -> DemoReply:
    """`title` is text; `body` and `head` are HTML."""
    return DemoReply(
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<style>{_STYLE}</style>{head}</head><body><header><a href="/">Port Averly Register</a></header>'
        f"<main>{body}</main><footer>A practice site. Everyone and everything here is made up.</footer></body></html>",
        status,
    )


def json_reply(data: object) -> DemoReply:
    return DemoReply(json.dumps(data), media_type="application/json")


def redirect(location: str, headers: dict[str, str] | None = None) -> DemoReply:
    return DemoReply(status=303, headers={"Location": location, **(headers or {})})


def not_found() -> DemoReply:
    return layout("Not found", "<h1>Not found</h1><p>The register has no such page.</p>", status=404)
