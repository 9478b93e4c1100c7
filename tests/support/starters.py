"""Reading markup or JSON with a starter type, with no browser and no project."""

from types import SimpleNamespace

from graph_explorer.recipes.reading.gaps import reading_gaps
from graph_explorer.recipes.reading.reader import read_fields
from graph_explorer.recipes.reading.review import drop_repeats, reading_warnings
from graph_explorer.recipes.starter_types import starter_types
from graph_explorer.recipes.types_file import load_types
from tests.support.saved_pages import page_of


def read_starter(type, content, declared=None):
    recipe = load_types((declared or "\n".join(starter_types().values())).encode())[type].recipe
    page, problems = page_of(content, media_type="application/json" if content[0] == "{" else "text/html"), []
    results = read_fields(page, recipe.fields, problems)
    drop_repeats(results, problems)
    values = {name: result.data for name, result in results.items()}
    return SimpleNamespace(values=values, warnings=reading_warnings(results, problems), gaps=reading_gaps(page, recipe))
