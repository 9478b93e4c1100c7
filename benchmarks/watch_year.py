"""How a project grows, and its watch slows, over 365 nightly runs against 36.

The portal has two pages of three tenders and an attachment. Its clock, counters, menu and tokens differ at every
request, so no two captures of a page are alike. The runs follow one another at once, over plain HTTP on loopback.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from graph_explorer import Project
from tests.support.site import Site
from tests.support.tender_portal import TYPE, Portal

NIGHTS = (36, 365)
TIMED = 15  # the last runs before each count of nights
CASES = {
    "pages with no type, unchanged": (False, False),
    "records, unchanged": (True, False),
    "records, one edit a week": (True, True),
}


def megabytes(folder):
    """The database's log is left out: it has a fixed ceiling, and goes when the project is closed."""
    files = (each for each in folder.rglob("*") if each.is_file() and not each.name.endswith(("-wal", "-shm")))
    return sum(each.stat().st_size for each in files) / 1e6


def watch_for_a_year(folder, portal, is_typed, is_edited):
    with Project(folder) as project:
        if is_typed:
            (folder / "types.yaml").write_text(TYPE)
            first = project.run("extract_dom_data", [portal.typed], {"plain_first": True}, delay_s=0)
        else:
            first = project.run("fetch_webpage", [portal.plain, f"{portal.plain}?page=2"], delay_s=0)
        project.watch_add("tenders", first.id)
    for start, end in zip((0, *NIGHTS), NIGHTS, strict=False):
        seconds = []
        with Project(folder) as project:
            for night in range(start + 1, end + 1):
                has_news = is_edited and night % 7 == 0
                portal.rows[0][1] += has_news
                started = time.process_time()
                alerts = project.watch_run().alerts
                seconds.append(time.process_time() - started)
                assert [each.totals for each in alerts] == [{"edited": 1}] * has_news, (night, alerts)
        yield megabytes(folder), statistics.median(seconds[-TIMED:])


def main():
    for name, case in CASES.items():
        site = Site()
        with tempfile.TemporaryDirectory(prefix="gx-benchmark-") as scratch:
            os.environ["GX_HOME"] = str(Path(scratch, "home"))
            (size, cpu), (later_size, later_cpu) = watch_for_a_year(Path(scratch, "project"), Portal(site), *case)
        site.close()
        print(
            f"{name}: {size:.2f} MB, then {later_size:.2f} MB ({later_size / size:.2f}×);",
            f"{cpu * 1000:.0f} ms of CPU a run, then {later_cpu * 1000:.0f} ms ({later_cpu / cpu:.2f}×)",
            flush=True,
        )


if __name__ == "__main__":
    main()
