"""What the search for names needs of the models that recognise them."""

from typing import Protocol


class NamesModels(Protocol):
    """A call can take minutes, if it has to download a model. It raises `ComponentError` when that fails."""

    def model_for(self, language: str) -> str | None: ...

    def stop_words(self, language: str) -> frozenset[str]: ...

    def entities(self, model: str, texts: list[str]) -> list[list[tuple[str, int, int]]]:
        """For each text, the label, start and end of each name in it."""
