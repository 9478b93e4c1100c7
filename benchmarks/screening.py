"""Measures screening: `python -m benchmarks.screening LISTS_FOLDER [speed|tune|large] [ENTRIES]`.

The folder holds the UN's XML and OFAC's CSV files. Times are CPU seconds.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from string import ascii_lowercase
from zlib import crc32

import apsw

from graph_explorer.home.folder import Home
from graph_explorer.store.watchlists.folder import ListFolder

# The peak memory of a child includes its parent's at the fork, so the command reports its own.
MEASURED = """import atexit, sys
atexit.register(lambda: print(*(l for l in open("/proc/self/status") if "VmHWM" in l), file=sys.stderr))
from graph_explorer.cli.main import main
main()"""


def gx(folder, *arguments):
    """Runs the real command, and returns its JSON, its CPU seconds and its peak memory."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    environment = {"GX_HOME": str(folder / "home"), "GX_PROJECT": str(folder / "project")}
    command = [sys.executable, "-c", MEASURED, *map(str, arguments), "--json"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return json.loads(done.stdout), f"{seconds:.0f} s, {int(done.stderr.split()[-2]) // 1024} MB"


def listed_people(folder):
    """The people with a birth date and a name of two words or more."""
    lists = ListFolder(Home(folder / "home"))
    for name in lists.names():
        with closing(apsw.Connection(str(lists.path / f"{name}.db"))) as db:
            for id, text in db.execute("SELECT id, fields FROM entries WHERE family = 'Person'"):
                fields = json.loads(text)
                surname, _, given = fields["name"].partition(",")
                words, born = f"{given} {surname}".title().split(), fields.get("birth_date")
                if born and len(words) > 1:
                    yield (name, id), words, born[0] if isinstance(born, list) else born


def misspelt(word, rng):
    at, letter = rng.randrange(len(word) - 1), rng.choice(ascii_lowercase)
    start, end = word[:at], word[at:]
    return start + rng.choice([end[1:], letter + end, letter + end[1:], end[1] + end[0] + end[2:]])


def variant(words, rng):
    """One or two words get a typo, a middle name is dropped half of the time, and the words are shuffled."""
    words = list(words)
    if len(words) > 2 and rng.random() < 0.5:
        del words[rng.randrange(1, len(words) - 1)]
    long = [at for at, word in enumerate(words) if len(word) > 3]
    for at in rng.sample(long, min(len(long), rng.choice([1, 2]))):
        words[at] = misspelt(words[at], rng)
    rng.shuffle(words)
    return words


def stranger(people, rng):
    """One listed person's given name with another's surname, and a random birth date."""
    born = f"{rng.randint(1945, 2000)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    return [rng.choice(people)[1][0], rng.choice(people)[1][-1]], born


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        numbered = ((f"row{at}", " ".join(words), born) for at, (words, born) in enumerate(rows))
        csv.writer(file).writerows([("ref", "name", "birth_date"), *numbered])


def screen(folder, wanted, others, rng):
    rows = [*((variant(words, rng), born) for _, words, born in wanted), *others]
    write_table(folder / "names.csv", rows)
    gx(folder, "import", folder / "names.csv")
    result, cost = gx(folder, "screen", "--all", "Person")
    hits = {(int(c["node"]["metadata"]["ref"][3:]), (c["source"], c["entry"]["id"])) for c in result["candidates"]}
    missed = [(rows[at], each[1]) for at, each in enumerate(wanted) if (at, each[0]) not in hits]
    alarms = len({at for at, _ in hits if at >= len(wanted)})
    print(f"Screened {result['screened']:,} names: {cost}")
    print(f"Found {1 - len(missed) / len(wanted):.2%} of {len(wanted):,} listed people")
    print(f"Raised a false alarm for {alarms / len(others):.2%} of {len(others):,} others")
    return missed


def main(lists, task="speed", entries="200000"):
    rng = random.Random(15)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = [each for each in Path(lists).iterdir() if each.name.startswith(("un", "ofac"))]
        print("Loaded the UN and OFAC lists:", gx(folder, "lists", "add", *files)[1])
        people = list(listed_people(folder))
        half = [each for each in people if crc32(each[0][1].encode()) % 2 == (task != "tune")]
        if task == "large":
            made = [stranger(people, rng) for _ in range(int(entries))]
            made = [([given, rng.choice(people)[1][0], last], born) for (given, last), born in made]
            write_table(folder / "large.csv", made)
            print(f"Loaded {len(made):,} entries:", gx(folder, "lists", "add", folder / "large.csv")[1])
            for name in ("un", "ofac"):
                gx(folder, "lists", "remove", name)
            wanted = [(("large", f"row{at}"), *made[at]) for at in range(250)]
            screen(folder, wanted, [stranger(people, rng) for _ in range(250)], rng)
            return
        count = 10_000 - len(half) if task == "speed" else 1000
        missed = screen(folder, half, [stranger(half, rng) for _ in range(count)], rng)
        if task == "tune":  # the misses of the half that is reported are never shown
            print(*missed[:40], sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
