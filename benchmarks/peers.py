"""The ten-kind mix and real applications, read by `gx run` and by other tools: complete pages a second.

The other tools are installed with uv into a throwaway environment. `--chart` writes the chart of the manual.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from benchmarks.applications import served_applications
from benchmarks.chart import write_chart
from benchmarks.measuring import measure
from benchmarks.pages import Page, Reading, at_a_time, on_default_settings, read_with_gx, served
from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.home.folder import Home
from tests.support.page_kinds import TEN_KINDS
from tests.support.site import Site

PACKAGES = ("crawl4ai==0.9.5", "scrapling[fetchers]==0.5", "crawlee[playwright]==1.11.0")
PEERS = ("Playwright", "Crawl4AI", "Scrapling", "Crawlee")
WAITS = ("networkidle", "1.6")  # the pause is the shortest that outlasts the mix's slowest kinds
OURS, LIMIT = "gx", "Told what to wait for"
ENOUGH = 0.9
WORKLOADS = {"mix": (partial(served, list(TEN_KINDS)), 120), "applications": (served_applications, 48)}
Workload = Callable[[], AbstractContextManager[list[Page]]]


def install(folder: Path) -> Path:
    python = folder / "bin" / "python"
    uv = shutil.which("uv") or ".tools/bin/uv"
    if not python.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, *PACKAGES], check=True)
    return python


def read_with_peer(python: Path, tool: str, wait: str, count: int, pages: list[Page]) -> Reading:
    closed = Site()
    closed.close()
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "pages.txt")
        listed.write_text("\n".join(each.url for each in pages))
        # Whatever a tool would send home goes to a port on which nothing listens.
        nowhere = {name: closed.url("") for each in ("http_proxy", "https_proxy") for name in (each, each.upper())}
        quiet = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "DO_NOT_TRACK": "1", "OTEL_SDK_DISABLED": "true"}
        env = nowhere | quiet | {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1", "HOME": folder}
        browser = find_browser(Home(Path(folder))).path
        cost = measure(
            [python, "-P", Path(__file__).with_name("peer_reader.py"), tool, wait, count, browser, listed], env
        )
    found = json.loads(cost.output)
    return Reading(len(pages), sum(each.is_in(found.get(each.url) or "") for each in pages), cost)


def best_of_each(python: Path, workload: Workload, count: int, peers: Sequence[str]) -> dict[str, float]:
    """Each tool's quickest rate that is complete enough; a tool that has none is left out."""
    best: dict[str, float] = {}
    for name, wait in [(OURS, "settled"), (LIMIT, "told"), *((peer, wait) for peer in peers for wait in WAITS)]:
        with workload() as pages:
            if name == OURS:
                reading = read_with_gx(pages, *at_a_time(count))
            else:
                reading = read_with_peer(python, "Playwright" if name == LIMIT else name, wait, count, pages)
        print(f"  {name:22}{wait:12}{reading}", flush=True)
        if reading.share >= ENOUGH:
            best[name] = max(reading.rate, best.get(name, 0))
    return best


def print_ratios(title: str, ours: float, rates: dict[str, float]) -> None:
    rival = max((peer for peer in PEERS if peer in rates), key=rates.get)
    print(f"{title}: {ours / rates[rival]:.2f}× {rival}, the best of the others,", end=" ")
    print(f"and {ours / rates[LIMIT]:.2f}× the script that is told what to wait for", flush=True)


def compare(python: Path, workload: Workload, counts: Sequence[int], peers: Sequence[str]) -> dict[str, dict]:
    with workload() as pages:
        default = read_with_gx(pages, *on_default_settings())
    print(f"  {OURS:22}{'default':12}{default}; wrongly called complete: {default.wrongly_called_complete}")
    series = {}
    for count in counts:
        print(f"{count} at a time")
        series[f"{count} at a time"] = best_of_each(python, workload, count, peers)
    first = next(iter(series))
    print_ratios(f"Our default against {first}", default.rate, series[first])
    best = {name: max(rates.get(name, 0) for rates in series.values()) for name in (OURS, LIMIT, *peers)}
    print_ratios("Each at its best", max(best[OURS], default.rate), best)
    return series


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=list(WORKLOADS), default=list(WORKLOADS))
    parser.add_argument("--pages", type=int, help="120 of the mix and 48 of the applications, unless it is given")
    parser.add_argument("--at-a-time", type=int, nargs="+", default=[8, 24])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--environment", type=Path, help="keep the other tools here, for the next run")
    parser.add_argument("--chart", type=Path, help="write the chart of the mix here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        python = install(options.environment or Path(scratch, "peers"))
        for name in options.workloads:
            serve, pages = WORKLOADS[name]
            print(f"\n{name}: {options.pages or pages} pages")
            series = compare(python, partial(serve, options.pages or pages), options.at_a_time, options.peers)
            if options.chart and name == "mix":
                tools = (OURS, *options.peers, LIMIT)
                write_chart(options.chart, "Complete pages a second on the ten-kind mix", tools, series)


if __name__ == "__main__":
    main()
