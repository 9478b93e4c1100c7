"""Telling apart people and bodies of one name on one page, when nothing identifies them."""

from typing import Any

from graph_explorer.model.claims import Ref


class Namesakes:
    """Two mentions of a name are one node unless they disagree about it."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], list[tuple[Ref, dict[str, Any]]]] = {}

    def ref(self, type_name: str, name: str, fields: dict[str, Any], key: str | None = None) -> Ref:
        namesakes = self._seen.setdefault((type_name, name.casefold()), [])
        stated = {field: value for field, value in fields.items() if value not in (None, "", [])}
        for ref, known in namesakes:
            agrees = all(known.get(field, value) == value for field, value in stated.items())
            if (key is not None and key == ref.key) or (agrees and None in (key, ref.key)):
                known |= stated
                return ref
        ordinal = f"{name.casefold()} #{len(namesakes) + 1}" if namesakes and key is None else None
        namesakes.append((Ref(type_name, name, key=key, local_key=ordinal), stated))
        return namesakes[-1][0]
