"""What one feature of the matcher found."""

from typing import Any, NamedTuple

from graph_explorer.messages import Message, message


class Feature(NamedTuple):
    """`weight` is added to the score. `name` is an entry of the catalogue's `match` topic, which words the reason."""

    name: str
    weight: float
    one: Any = None
    other: Any = None

    @property
    def reason(self) -> Message:
        return message(f"match.{self.name}", one=self.one, other=self.other)
