"""The fields that a capture records about its own page, beside those that the page's type selects."""

from graph_explorer.model.types import Types

PAGE_TOPIC = "page"
PAGE_FIELDS = frozenset(
    {"status", "final_url", "title", "language", "author", "date", "consent", "filename", "media_type", "size"}
)
STALE_FIELDS = "stale_fields"  # the selected fields that are older than the last capture; also its topic
GONE_STATUSES = (404, 410)


def page_field_name(field: str, type_name: str, types: Types) -> str:
    """Where a capture records one of `PAGE_FIELDS`. A selector of the same name keeps the name for itself."""
    selected = {each.name for each in types[type_name].recipe.fields} if type_name in types else set()
    while field in selected:
        field = "http_status" if field == "status" else f"page_{field}"
    return field
