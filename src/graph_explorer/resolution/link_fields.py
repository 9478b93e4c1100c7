"""Which of a link's fields tell a reader something."""

from collections.abc import Collection
from typing import Any

from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.shares import OWNS, with_percent_sign


def telling_fields(relation: str, fields: dict[str, Any], ends: Collection[Any]) -> dict[str, Any]:
    """Leaves out FollowTheMoney's `schema`, which the relation says, and values that only name one of the `ends`."""
    kept = {
        name: value
        for name, value in fields.items()
        if name != "schema" and not all(each in ends for each in as_list(value))
    }
    return with_percent_sign(kept) if relation == OWNS else kept
