"""Reading markup with a type, with no browser and no project."""

from graph_explorer.recipes.reading.claims import field_claims
from graph_explorer.recipes.reading.reader import read_fields
from graph_explorer.recipes.reading.review import drop_repeats, reading_warnings
from graph_explorer.recipes.reading.saved import saved_page
from graph_explorer.recipes.types_file import load_types

URL = "https://www.example.org/people/ada"
CAPTURED_AT = "2026-03-15T12:00:00.000Z"


def page_of(markup, url=URL, media_type="text/html"):
    return saved_page(markup if isinstance(markup, bytes) else markup.encode(), url, media_type, CAPTURED_AT)


class Read:
    """`declared` is a types.yaml whose last type is used, or else just the lines under `selectors:`."""

    def __init__(self, markup, declared, url=URL):
        if not declared.lstrip().startswith(("- ", "#")):
            declared = "- name: Tried\n  selectors:\n" + "".join(f"    {line}\n" for line in declared.splitlines())
        types, problems = load_types(declared.encode()), []
        results = read_fields(page_of(markup, url), list(types)[-1].recipe.fields, problems)
        drop_repeats(results, problems)
        self.values = {name: result.data for name, result in results.items()}
        self.warnings = reading_warnings(results, problems)
        self.claims = field_claims(results, types, url)

    def of(self, kind):
        return [claim for claim in self.claims if isinstance(claim, kind)]
