"""The ten-kind mix, read by `gx run` and by other tools: complete pages a second, start-up included.

The other tools are installed with uv into a throwaway environment. `--chart` writes the chart of the manual.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.chart import write_chart
from benchmarks.measuring import measure
from benchmarks.pages import Page, Reading, at_a_time, read_with_gx, served
from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.home.folder import Home
from tests.support.page_kinds import TEN_KINDS
from tests.support.site import Site

PACKAGES = ("crawl4ai==0.9.5", "scrapling[fetchers]==0.5", "crawlee[playwright]==1.11.0")
PEERS = ("Playwright", "Crawl4AI", "Scrapling", "Crawlee")
WAITS = ("networkidle", "1.6")  # the pause is the shortest that outlasts the mix's slowest kinds
OURS, LIMIT = "gx", "Told what to wait for"
ENOUGH = 0.9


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


def best_of_each(python: Path, count: int, pages: int) -> dict[str, Reading]:
    """Each tool's quickest reading that is complete enough; a tool that has none is left out."""
    best: dict[str, Reading] = {}
    for name, wait in [(OURS, "settled"), (LIMIT, "told"), *((peer, wait) for peer in PEERS for wait in WAITS)]:
        with served(list(TEN_KINDS), pages) as mix:
            if name == OURS:
                reading = read_with_gx(mix, *at_a_time(count))
            else:
                reading = read_with_peer(python, "Playwright" if name == LIMIT else name, wait, count, mix)
        print(f"  {name:22}{wait:12}{reading}", flush=True)
        if reading.share >= ENOUGH and (name not in best or reading.rate > best[name].rate):
            best[name] = reading
    return best


def print_ratios(rates: dict[str, float]) -> None:
    rival = max((peer for peer in PEERS if peer in rates), key=rates.get)
    ours = rates.get(OURS, 0)
    print(f"  gx is {ours / rates[rival]:.2f}× {rival}, the best of the others (the target is 1.25×),")
    print(f"  and {ours / rates[LIMIT]:.2f}× the script that is told what to wait for", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--at-a-time", type=int, nargs="+", default=[8, 24])
    parser.add_argument("--environment", type=Path, help="keep the other tools here, for the next run")
    parser.add_argument("--chart", type=Path)
    options = parser.parse_args()
    series = {}
    with tempfile.TemporaryDirectory() as scratch:
        python = install(options.environment or Path(scratch, "peers"))
        for count in options.at_a_time:
            print(f"{options.pages} pages, {count} at a time")
            rates = {name: each.rate for name, each in best_of_each(python, count, options.pages).items()}
            print_ratios(rates)
            series[f"{count} at a time"] = rates
    print("Each at its best")
    print_ratios({name: max(rates.get(name, 0) for rates in series.values()) for name in (OURS, LIMIT, *PEERS)})
    if options.chart:
        write_chart(options.chart, "Complete pages a second on the ten-kind mix", (OURS, *PEERS, LIMIT), series)


if __name__ == "__main__":
    main()
