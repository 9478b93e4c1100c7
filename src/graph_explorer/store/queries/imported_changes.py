"""A quick count of what changed in nodes that only imports have described. `replay` gives the same, node by node."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.store.facts import MENTION, VISIT, encode

_FACTS = f"""
    facts.id, link, field, item, facts.value, run,
    origin = 'import' AND topic = '' AND volatile IS NULL
    AND field != '{VISIT}' AND coalesce(item, '') NOT LIKE '% #%'"""
_LIVE = "CROSS JOIN observations ON observations.id = observation AND NOT withdrawn"


class ImportedChange(NamedTuple):
    link: int | None
    runs: tuple[int, ...]
    before: str | None  # JSON
    after: str | None

    @property
    def differs(self) -> bool:
        if self.before == self.after or self.before is None or self.after is None:
            return self.before != self.after
        return bool(json.loads(self.before) != json.loads(self.after))


def imported_changes(db: Database, nodes: Sequence[int], first: int, last: int) -> dict[int, list[ImportedChange]]:
    """Each value and link that these runs stated. A node with a reading, an edit or a merge is left out."""
    wanted = encode(nodes)
    others = {
        row[0] for row in db.rows("SELECT merged_into FROM json_each(?) JOIN nodes ON merged_into = value", wanted)
    }
    stated: defaultdict[int, dict[object, ImportedChange]] = defaultdict(dict)
    for node, _, link, name, item, value, run, is_imported in db.execute(
        f"""SELECT wanted.value, {_FACTS} FROM json_each(?1) AS wanted
                CROSS JOIN facts ON facts.node = wanted.value AND field != '{MENTION}' {_LIVE}
            UNION ALL SELECT wanted.value, {_FACTS} FROM json_each(?1) AS wanted
                CROSS JOIN links ON from_node = wanted.value OR to_node = wanted.value
                CROSS JOIN facts ON link = links.id {_LIVE}
            ORDER BY 2""",
        wanted,
    ):
        if not is_imported:
            others.add(node)
        elif run < first:
            stated[node][link, name, item] = ImportedChange(link, (), value, value)
        elif run <= last:
            _, runs, before, _ = stated[node].get((link, name, item), (link, (), None, None))
            stated[node][link, name, item] = ImportedChange(link, (*runs, run), before, value)
    return {node: [each for each in stated[node].values() if each.runs] for node in nodes if node not in others}
