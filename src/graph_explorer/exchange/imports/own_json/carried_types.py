"""Joining the types that a JSON export carries to those of the project."""

from graph_explorer.exchange.imports.items import ImportNotes
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.language.editing import declared_types, with_type
from graph_explorer.recipes.language.entries import decode
from graph_explorer.recipes.types_file import load_types


def joined_types(own: bytes, carried: object, name: str, remarks: ImportNotes) -> bytes:
    """The text of types.yaml with the types that it lacks. A type that it has is never changed."""
    if not isinstance(carried, str):
        raise InputError(message("import.types_not_text", file=name))
    where = message("import.types_of", file=name)
    load_types(carried.encode(errors="replace"), where)
    text = decode(own, "types.yaml")
    ours, theirs = declared_types(text), declared_types(carried, where)
    for each in theirs.keys() & ours.keys():
        if ours[each].data() != theirs[each].data():
            remarks.warn(message("import.type_differs", type=each))
    if not (added := [each for each in theirs if each not in ours]):
        return own
    if not ours and not any(line.strip() and not line.startswith("#") for line in text.splitlines()):
        text = f"{text}\n{carried}" if not carried.startswith(text) else carried
    else:
        for each in added:
            text = with_type(
                text, each, {key: value for key, value in theirs[each].data().items() if key != "name"}, {}
            )
    remarks.warn(message("import.types_added", types=added))
    return text.encode(errors="replace")
