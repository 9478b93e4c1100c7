"""The evidence behind a part of the graph, and the tasks that went wrong in it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.store.facts import VISIT, encode
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.runs import _TASK, TaskRow, _task
from graph_explorer.store.store import Store

# `part` is the nodes that were chosen, and `members` adds those that were merged into them.
_WITH_PART = """WITH part AS MATERIALIZED (SELECT value FROM json_each(?1)),
    members AS MATERIALIZED (SELECT value FROM part UNION SELECT id FROM nodes WHERE merged_into IN part)"""
_NOT_UNDONE = "run IN (SELECT id FROM runs WHERE status != 'undone')"


def has_logged_in_captures(store: Store) -> bool:
    return store.db.value("SELECT 1 FROM captures WHERE logged_in LIMIT 1") is not None


def visits_behind(part: GraphPart) -> list[Visit]:
    """Every visit to its nodes, whatever its facts cite, and what the tasks on its nodes kept. Oldest first.

    Captures that belong to no node, such as a page of search results or an imported file, are made into visits too.
    """
    store = part.store
    sql = f"""{_WITH_PART}
        SELECT capture FROM facts JOIN observations ON observations.id = observation
        WHERE facts.node IN members AND (standing OR (field = '{VISIT}' AND NOT withdrawn))
        UNION SELECT capture FROM facts WHERE standing
            AND link IN (SELECT id FROM visible_links WHERE from_node IN part AND +to_node IN part)
        UNION SELECT value FROM tasks, json_each(tasks.captures) WHERE node IN members AND {_NOT_UNDONE}"""
    wanted = {row[0] for row in store.db.execute(sql, encode(list(part.node_ids())))} - {None}
    visits, covered = [], set[int]()
    for (packed,) in store.db.rows(f"SELECT value FROM facts WHERE field = '{VISIT}' AND value IS NOT NULL"):
        ids = set(json.loads(packed)["captures"])
        if not wanted.isdisjoint(ids) and not ids <= covered:
            covered |= ids
            visits.append(store.captures.unpack_visit(packed))
    visits += _as_visits(store, wanted - covered, covered)
    return sorted(visits, key=lambda visit: (visit.captured_at, visit.url))


def _as_visits(store: Store, loose: set[int], taken: set[int]) -> Iterator[Visit]:
    """The captures of one visit share its time and, but for the fragment, its address."""
    sql = """SELECT id FROM captures WHERE captured_at IN
             (SELECT captured_at FROM captures WHERE id IN (SELECT value FROM json_each(?)))"""
    found = store.captures.by_id({row[0] for row in store.db.rows(sql, encode(list(loose)))} - taken)
    groups: dict[tuple[str, str], dict[int, Capture]] = defaultdict(dict)
    for number, capture in sorted(found.items()):
        groups[capture.captured_at, capture.url.partition("#")[0]][number] = capture
    for group in groups.values():
        if not loose.isdisjoint(group):
            main = min(group.values(), key=lambda capture: capture.kind != "dom")
            yield Visit(
                url=main.url,
                final_url=main.url,
                status=None,
                captured_at=main.captured_at,
                media_type=main.media_type,
                profile=main.profile,
                logged_in=main.logged_in,
                captures=tuple(group.values()),
            )


def tasks_with_gaps(part: GraphPart) -> list[TaskRow]:
    """The tasks on its nodes that failed, were cut short or found nothing."""
    sql = f"""{_WITH_PART}
        SELECT {_TASK} FROM tasks WHERE (node IN members OR ?2) AND (outcome != 'ok' OR NOT complete) AND {_NOT_UNDONE}
        AND node IN (SELECT id FROM nodes WHERE visible OR merged_into IS NOT NULL) ORDER BY id"""
    rows = part.store.db.rows(sql, encode([] if part.is_whole else list(part.node_ids())), part.is_whole)
    return list(map(_task, rows))


def later_successes(store: Store, task: TaskRow) -> list[TaskRow]:
    """The tasks on the same node that ended well after this one. A resumed task ends later than its id suggests."""
    sql = f"""SELECT {_TASK} FROM tasks WHERE node = ?1 AND outcome IN ('ok', 'empty') AND {_NOT_UNDONE}
              AND iif(?2 IS NULL, id > ?3, finished_at > ?2)"""
    return list(map(_task, store.db.rows(sql, task.node, task.finished_at, task.id)))


def members_of(store: Store, nodes: Iterable[int]) -> dict[int, int]:
    """Each of these nodes and each that was merged into one, with the node that it counts as."""
    sql = f"{_WITH_PART} SELECT id, coalesce(merged_into, id) FROM nodes WHERE id IN members"
    return dict(store.db.rows(sql, encode(list(nodes))))


def merged_labels(store: Store) -> list[list[str]]:
    """The labels of each group of merged nodes."""
    sql = """SELECT head.label, json_group_array(member.label) FROM nodes AS member
             JOIN nodes AS head ON head.id = member.merged_into WHERE member.merged_into IS NOT NULL GROUP BY head.id"""
    return [[label, *json.loads(others)] for label, others in store.db.rows(sql)]


def profiles_used(store: Store) -> set[str]:
    sql = "SELECT profile FROM captures UNION SELECT params ->> 'browser_profile' FROM tasks"
    return {name for (name,) in store.db.rows(sql) if name}
