"""Counts the records that a page has fetched as JSON, so that a scroll can stop by them."""

from graph_explorer.extract.data_keys import record_keys
from graph_explorer.model.captures import Part
from graph_explorer.model.recipe import address_matches
from graph_explorer.model.requests import DataRecords


class DataTally:
    def __init__(self, lists: tuple[DataRecords, ...]) -> None:
        self._keys: dict[DataRecords, set[str]] = {each: set() for each in lists}
        self._counted = 0
        self.reached_known = False

    @property
    def most(self) -> int:
        return max(map(len, self._keys.values()), default=0)

    def count(self, responses: list[Part]) -> None:
        """`responses` only ever grows."""
        for response in responses[self._counted :]:
            for records, seen in self._keys.items():
                if address_matches(records.response, response.url):
                    keys = list(record_keys(response.data, records.path, records.key))
                    seen.update(keys)
                    # One known record at the head of a batch may be a pinned post.
                    self.reached_known |= not records.known.isdisjoint(keys[1:] or keys)
        self._counted = len(responses)
