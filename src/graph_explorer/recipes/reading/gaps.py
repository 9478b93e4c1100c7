"""Signs on a page that it does not show everything that its type reads."""

from graph_explorer.model.recipe import Recipe
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.reader import is_present


def reading_gaps(page: CapturedPage, recipe: Recipe) -> list[str]:
    """Why a reading of this page is incomplete. The page's fields must have been read first."""
    reasons = [each.reason for each in recipe.incomplete_if if is_present(page, each.field) == each.when_present]
    return [*reasons, *sorted(page.gaps)]
