"""Repair of selectors on real pages that were redesigned mechanically, beside Scrapling's adaptive selectors.

It needs ../shared/data. Scrapling is installed with uv into a throwaway environment.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.repair_cases import Case, case_of, fields_of, page_of, reading, real_pages
from graph_explorer.recipes.repair.history import EarlierPage
from graph_explorer.recipes.repair.pages import squeezed
from graph_explorer.recipes.repair.samples import FieldSample

CHANGES = ("renamed", "hashed", "retagged", "reordered", "echoed")
RESULTS = ("right", "wrong", "incomplete", "declined")
SEEDS = {"tuning": 0, "reported": 7000}


def result_of(got: list[list[str]], expected: list[list[str]]) -> str:
    """`incomplete` gives no wrong value, but misses some on one of the two pages."""
    is_part = all(Counter(one) <= Counter(other) for one, other in zip(got, expected, strict=True))
    return "right" if got == expected else "wrong" if not is_part else "incomplete" if any(got) else "declined"


def ours(case: Case) -> Iterator[tuple[str, str, str]]:
    old, new, unseen = list(map(page_of, case.before)), list(map(page_of, case.after)), page_of(case.unseen)
    for field in case.fields:
        sample, right = FieldSample(field), case.right[field.name]
        for number, page in enumerate(new):
            sample.add(number, page, [EarlierPage(old[number], {})])
        finding = sample.finding()
        read = [reading(page, finding.field) for page in (new[0], unseen)]
        for column in list(right[0]):
            own = finding.columns.get(column[1:], finding) if finding.verdict == "repaired" else finding
            result = result_of([each[column] for each in read], [each[column] for each in right])
            # To say that a broken field works, or that it is repaired when it reads nothing, is not to decline.
            claimed = "wrong" if result == "declined" else result
            detail = f"{field.name} {own.verdict} {own.reason} {[rule.selector for rule in own.field.rules]}"
            yield column, claimed if own.verdict in ("repaired", "works") else "declined", detail


def theirs(peer: subprocess.Popen, case: Case) -> Iterator[tuple[str, str, str]]:
    """Scrapling relocates elements and not records, so each column is one selector. It gets the best of its ways."""
    plain = [field for field in case.fields if not field.rules[0].convert]
    selectors = {f"{each.name}|": each.rules[0].css for each in plain if not each.many}
    for each in plain:
        selectors |= {f"{each.name}|.{it.name}": f"{each.rules[0].css} {it.name}" for it in each.rules[0].fields}
    pages = [each.decode() for each in (case.before[0], case.after[0], case.unseen)]
    print(json.dumps({"pages": pages, "selectors": selectors}), file=peer.stdin, flush=True)
    for key, ways in json.loads(peer.stdout.readline()).items():
        name, column = key.split("|")
        expected = [each[column] for each in case.right[name]]
        got = [[[squeezed(text) for text in (each if column else each[:1]) if text] for each in way] for way in ways]
        results = [result_of(each, expected) for each in got]
        yield column, min(results, key=("right", "incomplete", "declined", "wrong").index), key
        if not column:
            yield "same page", result_of(got[0][:1], expected[:1]), key


def start_peer(folder: Path) -> subprocess.Popen:
    python, uv = folder / "bin" / "python", shutil.which("uv") or ".tools/bin/uv"
    if not python.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", python, "scrapling==0.5"], check=True)
    script, pipe = Path(__file__).with_name("repair_peer.py"), subprocess.PIPE
    return subprocess.Popen(
        [python, "-P", script], stdin=pipe, stdout=pipe, text=True, env=os.environ | {"HOME": str(folder)}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=list(SEEDS), default="reported")
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--environment", type=Path, help="keep Scrapling here, for the next run")
    parser.add_argument("--alone", action="store_true", help="leave Scrapling out, and list each miss")
    options = parser.parse_args()
    counts, pages, seconds = defaultdict(Counter), 0, Counter()
    with tempfile.TemporaryDirectory() as scratch:
        peer = None if options.alone else start_peer(options.environment or Path(scratch, "peer"))
        for number, (name, root) in enumerate(islice(real_pages(options.half), options.pages)):
            change, fields = CHANGES[number % len(CHANGES)], list(fields_of(root))
            for pairs in (1, 3) if fields else ():
                case, started = case_of(root, fields, change, pairs, SEEDS[options.half]), time.process_time()
                results = [(f"gx, {pairs} captured twice", *each) for each in ours(case)]
                seconds[pairs] += time.process_time() - started
                results += [("Scrapling", *each) for each in theirs(peer, case)] if peer and pairs == 1 else []
                for tool, column, result, detail in results:
                    kind = "columns" if column else "single values"
                    for group in [column] if column == "same page" else ("all", change, kind):
                        counts[tool, group][result] += 1
                    if options.alone and result != "right":
                        print(f"{name}:{change}:{pairs}", column, result, detail[:330], flush=True)
                pages += pairs == 1 and bool(results)
        if peer:
            peer.communicate()
    print(
        f"{pages} pages; gx took {seconds[1] / pages:.2f} CPU seconds for a type, {seconds[3] / pages:.2f} with 3 pages"
    )
    for (tool, group), count in sorted(counts.items()):
        shares = "".join(f"{each:>12}{count[each]:4}{count[each] / count.total():7.1%}" for each in RESULTS)
        print(f"  {tool:22}{group:14}{count.total():5} fields{shares}")


if __name__ == "__main__":
    main()
