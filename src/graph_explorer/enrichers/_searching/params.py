"""The parameters of a search, and the query that a template makes of a node."""

import re

from pydantic import Field, field_validator

from graph_explorer import (
    ApiKey,
    Configuration,
    Outcome,
    Params,
    Setting,
    Subject,
    TaskError,
    joined,
    message,
    suggestion,
)

BRAVE_KEY = ApiKey(header="X-Subscription-Token", required=False)
BRAVE_SETTING = BRAVE_KEY.declared_for("brave", "Brave Search (brave_api)")
SEARXNG_SETTING = Setting("searxng_url", message("setting.searxng_url"), kind="address")
SEARCHABLE = ("text", "Concept", "Person", "Organization")
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


class SearchParams(Params):
    limit: int = Field(default=10, ge=1, le=1000, description="The most results; above 10, pages are turned")
    query: str = Field(default="{label}", description='A template over the node\'s fields: "{label}" "{employer}"')
    engine: str
    language: str | None = Field(
        default=None, pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z]{2})?$", description="A language code, such as es or pt-BR"
    )
    region: str | None = Field(default=None, pattern=r"^[A-Za-z]{2}$", description="A country code, such as MX")

    @field_validator("query")
    @classmethod
    def _is_a_template(cls, query: str) -> str:
        if not query.strip():
            raise ValueError(message("search.empty_query"))
        if re.search("[{}]", _BRACES.sub("", query)):
            raise ValueError(message("search.stray_brace"))
        return query


def check_engine_param(params: SearchParams, configuration: Configuration) -> None:
    from graph_explorer.enrichers._searching.engines import check_engine

    check_engine(params.engine, configuration)


def fill_query(template: str, node: Subject) -> str:
    fields = {"id": node.id, "type": node.type, **node.metadata, "label": node.label}
    values = {name: text for name, value in fields.items() if (text := _as_text(value))}
    missing = [name for found in _BRACES.findall(template) if (name := found.strip()) and name not in values]
    if missing:
        problem = message("search.missing_field", label=node.label, node=node.id, fields=list(dict.fromkeys(missing)))
        raise TaskError(Outcome.FAILED, joined(problem, suggestion(missing[0], values)))

    def fill(braces: re.Match[str]) -> str:
        if braces[1] is None:
            return braces[0][0]
        value = values.get(braces[1].strip(), "")
        inside_a_phrase = template.count('"', 0, braces.start()) % 2
        return re.sub('["“”]', "", value) if inside_a_phrase else value

    return " ".join(_BRACES.sub(fill, template).split())


def _as_text(value: object) -> str:
    """The first of several values. A record is no search term."""
    if isinstance(value, list):
        return next(filter(None, map(_as_text, value)), "")
    return "" if value is None or isinstance(value, dict) else str(value).strip()
