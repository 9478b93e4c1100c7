"""What repair concludes about one field, and how a new rule joins the old ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from typing import Literal

from graph_explorer.model.recipe import Field, Rule
from graph_explorer.recipes.repair.pages import Area

Verdict = Literal["works", "repaired", "unsure", "not_found", "unchecked"]


@dataclass
class Finding:
    verdict: Verdict
    field: Field  # as proposed
    reason: str = ""
    misreads: bool = False  # the present rules give values, but the wrong ones
    columns: "dict[str, Finding]" = attribute(default_factory=dict)


def combined(field: Field, new: Sequence[Rule], broken: Sequence[Area], sound: Sequence[Area]) -> Field:
    """The new rules, with the old ones as fallbacks, so that pages in the earlier layout are still read.

    An old rule that gives something in the `broken` areas is dropped, since what it gives there is wrong.
    """
    kept = tuple(rule for rule in field.rules if not any(area.read(rule) for area in broken))
    before = [(area, data) for area in sound if (data := _data(area, kept))]
    is_harmless = all(_data(area, (*new, *kept)) == data for area, data in before)
    return Field(field.name, (*new, *kept) if is_harmless else (*kept, *new))


def _data(area: Area, rules: Sequence[Rule]) -> list[object]:
    return [item.data for item in area.read(*rules)]
