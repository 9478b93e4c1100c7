"""Runs benchmarks, each in a process of its own: `scripts/benchmark [NAME...]`, or `NAME --OPTION...` for one."""

import ast
import os
import platform
import subprocess
import sys
import time
from itertools import takewhile
from pathlib import Path

import psutil

FOLDER = Path(__file__).parent
ALL = (
    "start_up",
    "kinds",
    "peers",
    "plain_first",
    "long_run",
    "large_graph",
    "commits",
    "profile_size",
    "exchange",
    "ingest",
    "text_search",
    "main_text",
    "explorer",
    "table",
    "matching",
    "watch_year",
)
# These need a model, a folder of lists, saved pages or Tesseract.
ON_REQUEST = ("echo_tasks", "screening", "watch_noise", "repair", "repair_linkedin", "ocr")


def summary(name: str) -> str:
    source = (FOLDER / f"{name}.py").read_text(encoding="utf-8")
    return ast.get_docstring(ast.parse(source)).partition("\n")[0]


def main() -> int:
    known = (*ALL, *ON_REQUEST)
    names = list(takewhile(known.__contains__, sys.argv[1:]))
    options = sys.argv[1 + len(names) :]
    if options and len(names) != 1:
        print(__doc__, *(f"  {name:17}{summary(name)}" for name in known), sep="\n")
        return 0 if options[0] in ("-h", "--help") else 2
    memory = psutil.virtual_memory().total / 2**30
    print(f"{platform.platform()}, {os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}")
    failed, env = [], os.environ | {"PYTHONPATH": str(FOLDER.parent)}
    for name in names or ALL:
        print(f"\n{name}: {summary(name)}", flush=True)
        started, load = time.monotonic(), os.getloadavg()[0]
        if subprocess.run([sys.executable, FOLDER / f"{name}.py", *options], env=env).returncode:
            failed.append(name)
        print(f"({time.monotonic() - started:.0f} s; load average {load:.1f} before, {os.getloadavg()[0]:.1f} after)")
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
