"""Ingesting a folder beside only extracting its text: `python benchmarks/ingest.py [--files N] [--folder DIR]`.

The yardsticks keep and index nothing, and use every core as `gx ingest` does. One is our own readers, called bare. The
other is Kreuzberg, which is installed with uv into a throwaway folder. OCR is off in all three.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from document_folder import make_folder
from measuring import measure

GX = Path(sys.executable).with_name("gx")
READERS = """
import multiprocessing, pathlib, sys
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import ReadOptions, SourceFile
options = ReadOptions()
def read(path):
    return len(read_source(SourceFile(path, path.name, options=options)).text)
files = [each for each in pathlib.Path(sys.argv[1]).rglob("*") if each.is_file()]
with multiprocessing.get_context("fork").Pool() as pool:
    print(f"{sum(pool.imap_unordered(read, files, 4)):,} characters")
"""
KREUZBERG = """
import concurrent.futures, os, pathlib, sys, kreuzberg
config = kreuzberg.ExtractionConfig(use_cache=False, disable_ocr=True)
def read(path):
    try:
        return len(kreuzberg.extract_file_sync(str(path), config=config).content)
    except Exception:
        return None
files = [each for each in pathlib.Path(sys.argv[1]).rglob("*") if each.is_file()]
with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
    sizes = list(pool.map(read, files))
print(f"{sum(filter(None, sizes)):,} characters, {sizes.count(None)} files refused")
"""


def report(name: str, command: list[object], env: dict[str, str], *, memory: bool = False) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = measure(command, env | {"GX_OCR": "false"}, memory=memory, exit_codes=(0, 1))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    peak = f", peak {cost.peak_mb:.0f} MB" if memory else ""
    result = next((line for line in cost.output.splitlines() if "finished" in line or "characters" in line), "FAILED")
    print(f"{name:28}{cost.seconds:6.1f} s, {cpu:5.1f} CPU s{peak}; other load {cost.others:.0%}; {result}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--files", type=int, default=1000, help="How many to make")
    parser.add_argument("--folder", type=Path, help="Your own files instead")
    parser.add_argument("--kreuzberg", type=Path, help="A folder that it is already installed in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        library, folder = options.kreuzberg or scratch / "kreuzberg", options.folder or scratch / "files"
        env = {"GX_HOME": str(scratch / "home"), "GX_PROJECT": str(scratch / "project")}
        if not options.kreuzberg:
            uv = shutil.which("uv") or ".tools/bin/uv"
            install = [uv, "pip", "install", "--quiet", "--python", sys.executable, "--target", library]
            subprocess.run([*install, "kreuzberg==4.10.4"], check=True)
        if not options.folder:
            make_folder(folder, options.files)
            make_folder(scratch / "tenth", options.files // 10)
            small = env | {"GX_PROJECT": str(scratch / "small")}
            report("gx ingest, a tenth of them", [GX, "ingest", scratch / "tenth"], small, memory=True)
        report("Our readers, bare", [sys.executable, "-c", READERS, folder], env)
        report("Kreuzberg, bare", [sys.executable, "-c", KREUZBERG, folder], {"PYTHONPATH": str(library)})
        report("gx ingest", [GX, "ingest", folder], env, memory=True)
        report("gx ingest, again", [GX, "ingest", folder], env)


if __name__ == "__main__":
    main()
