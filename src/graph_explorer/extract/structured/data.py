"""All the structured data of a page, and dotted paths into it."""

from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from graph_explorer.extract.structured import syntaxes
from graph_explorer.extract.structured.syntaxes import Thing, as_list
from graph_explorer.extract.structured.vocabulary import is_kind_of


class StructuredData:
    def __init__(self, root: HtmlElement) -> None:
        self.warnings: list[str] = []
        readers = {"JSON-LD": syntaxes.json_ld, "microdata": syntaxes.microdata, "RDFa": syntaxes.rdfa}
        self.top_level = [(name, thing) for name, read in readers.items() for thing in read(root, self.warnings.append)]
        self.opengraph = syntaxes.opengraph(root)
        nested = [each for _, thing in self.top_level for each in _inside(thing)]
        self._things = [*(thing for _, thing in self.top_level), *nested]
        self._by_id: dict[str, Thing] = {}
        for thing in self._things:
            if isinstance(identity := thing.get("@id"), str):
                merged = self._by_id.setdefault(identity, {})
                merged |= {name: value for name, value in thing.items() if not as_list(merged.get(name))}

    def whole(self, value: Any) -> Any:
        """Merges a thing with everything else that the page says about the same "@id"."""
        if not isinstance(value, dict) or not isinstance(value.get("@id"), str):
            return value
        merged = self._by_id.get(value["@id"], value)
        # Careless pages give one "@id" to different things.
        differs = any(key in value and value[key] != merged.get(key) for key in ("@type", "name"))
        return value if differs else merged

    def find(self, path: str) -> list[Any]:
        """`Type.property.property`, where the type can be *; or an OpenGraph name such as `og:title`."""
        head, *names = path.split(".")
        for name in (path, path.replace(".", ":"), ":".join(["og", *names]) if head.lower() == "opengraph" else ""):
            if name in self.opengraph or (name := name.removeprefix("og:")) in self.opengraph:
                return list(self.opengraph[name])
        things = list({id(whole): whole for whole in map(self.whole, self._things)}.values())
        exact = [thing for thing in things if head == "*" or head in types_of(thing)]
        kinds = [thing for thing in things if any(is_kind_of(name, head) and name != head for name in types_of(thing))]
        return self.walk(list({id(thing): thing for thing in (*exact, *kinds)}.values()), names)

    def walk(self, values: list[Any], names: list[str]) -> list[Any]:
        for name in names:
            values = [self.whole(each) for value in values for each in _property(value, name)]
        return values

    def leaf(self, value: Any) -> Any:
        """What a path that ends at `value` gives: a thing's name or address if it has one, else the thing."""
        if isinstance(value, dict):
            for name in ("name", "url", "contentUrl"):
                if texts := [each for each in as_list(value.get(name)) if isinstance(each, str)]:
                    return texts[0]
            if value.keys() <= {"@id", "@type"}:
                return value.get("@id")
        return value


def types_of(thing: Thing) -> list[str]:
    return as_list(thing.get("@type"))


def _property(value: Any, name: str) -> list[Any]:
    if isinstance(value, dict):
        return as_list(value.get(name, value.get(f"@{name}")))
    return [value] if name == "name" else []  # `"author": "Ada"` stands for a thing of that name


def _inside(thing: Thing) -> Iterator[Thing]:
    for value in thing.values():
        for each in as_list(value):
            if isinstance(each, dict):
                yield each
                yield from _inside(each)
