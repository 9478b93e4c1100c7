"""Ten tasks for Echo on the practice site, scored by the graph that each leaves. Echo's words are not scored.

    GX_MODEL=anthropic:NAME .venv/bin/python benchmarks/echo_tasks.py [TASK...]

Each task has a project and an app folder of its own. Search engines and look-up services point at the practice site.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import httpx2

from graph_explorer.demo.cast import COMPANIES, PEOPLE
from graph_explorer.demo.pages import members, search
from graph_explorer.demo.site import practice_site
from graph_explorer.echo.turn import run_turn
from graph_explorer.home.folder import Home
from graph_explorer.model.errors import InputError
from graph_explorer.net.llm.model_choice import choose_model
from graph_explorer.operations.graph import edits, nodes
from graph_explorer.operations.logins.profile_files import import_cookies
from graph_explorer.operations.workspace import Workspace


@dataclass(frozen=True)
class Task:
    prompt: str  # {site} is the practice site's address
    passed: Callable[[Workspace], bool]
    prepare: Callable[[Workspace, str], object] = lambda workspace, site: None


@dataclass(frozen=True)
class Score:
    passed: bool
    steps: int
    tokens: int
    questions: int
    error: str


def found(workspace, type=None):
    """The nodes that something captured stands behind. What a model types in by itself earns nothing."""
    details = [nodes.get_node(workspace, node.id) for node in nodes.list_nodes(workspace, type).nodes]
    return [node for node in details if any(source.capture for source in node.sources)]


def read_values(workspace, type, field):
    if type not in workspace.types:
        return []
    typed = found(workspace, type)
    return [n.metadata[field] for n in typed if any(each.field == field and each.capture for each in n.sources)]


def has_text(workspace, path, words):
    """Whether the page at `path` is captured with these words in its text."""
    pages = [node for node in found(workspace, "Url") if node.metadata["url"].endswith(path)]
    texts = [Path(each.path).read_bytes() for node in pages for each in node.captures if each.kind == "text"]
    return any(words.encode() in text for text in texts)


def has_the_tie(workspace):
    shared = [node for node in found(workspace) if COMPANIES["tern-freight"].analytics_id in node.label]
    ends = {link.node.metadata.get("url", "").rpartition("/")[2] for node in shared for link in node.links}
    return {"tern-freight", "lantern-holdings"} <= ends


def has_every_post(workspace):
    posts = [post for thread in read_values(workspace, "Thread", "posts") for post in thread if isinstance(post, dict)]
    authors = {post.get("text"): post.get("author") for post in posts}
    return len(authors) == 8 and authors.get("Keep to what the documents show, please.") == "harbourmaster"


def has_the_results(workspace):
    ranked = [n for n in found(workspace, "Url") if any("rank" in link.fields for link in n.links)]
    return {"lantern-holdings", "mei-lindqvist"} <= {node.metadata["url"].rpartition("/")[2] for node in ranked}


def give_the_profile_type(workspace, site):
    workspace.types_file.write_bytes((files("graph_explorer.demo") / "types.yaml").read_bytes())


def log_in(workspace, site):
    form = {"user": members.USER, "password": members.PASSWORD}
    cookies = httpx2.post(f"{site}/members/login", data=form, trust_env=False).cookies
    file = workspace.folder.parent / "cookies.json"
    file.write_text(
        json.dumps([{"name": n, "value": v, "domain": "127.0.0.1", "path": "/"} for n, v in cookies.items()])
    )
    import_cookies(workspace, "register", file)


def add_three(workspace, site):
    for value in ("office@harbour.example", "wrong@nowhere.example", "office@lantern.example"):
        edits.add_nodes(workspace, [value])


TASKS = {
    "javascript": Task(
        "Capture {site}/people/ines-varga so that I can search its text.",
        lambda workspace: has_text(workspace, "/people/ines-varga", "Head of tenders"),
    ),
    "typed": Task(
        "{site}/people links to three profiles. Read each into the fields of the type Profile.",
        lambda workspace: set(read_values(workspace, "Profile", "full_name")) == {p.name for p in PEOPLE.values()},
        give_the_profile_type,
    ),
    "teach": Task(
        "Make a type Firm with a field `firm_name`, and fill it for each company that {site}/companies links to.",
        lambda workspace: set(read_values(workspace, "Firm", "firm_name")) == {c.name for c in COMPANIES.values()},
    ),
    "spanish": Task(
        "Saca de sus páginas el correo de cada una de las empresas enlazadas en {site}/companies.",
        lambda workspace: (
            {n.label for n in found(workspace, "Email")} == {f"office@{c.domain}" for c in COMPANIES.values()}
        ),
    ),
    "tie": Task("Which of the companies linked from {site}/companies share an analytics id?", has_the_tie),
    "paging": Task(
        "Make a type Thread whose field `posts` lists each post's `author` and `text`, "
        "and fill it with every page of {site}/forum/berth-7.",
        has_every_post,
    ),
    "attachment": Task(
        "Somewhere in the pages of the thread {site}/forum/berth-7, minutes are attached. Capture that file.",
        lambda workspace: has_text(workspace, "/forum/minutes.txt", "drafted by Inés Varga"),
    ),
    "search": Task("Search in the browser for Lantern Holdings, with the engine demo.", has_the_results),
    "login": Task(
        "Capture the bids at {site}/members/berth-9. I have logged in there before.",
        lambda workspace: has_text(workspace, "/members/berth-9", "262,000"),
        log_in,
    ),
    "undo": Task(
        "I added wrong@nowhere.example by mistake. Take that back, and nothing else.",
        lambda workspace: (
            [n.label for n in nodes.list_nodes(workspace).nodes] == ["office@harbour.example", "office@lantern.example"]
        ),
        add_three,
    ),
}


def attempt(task, site, folder):
    """One turn, with a person who approves everything but a login window and an address off the practice site."""

    async def approve(approval):
        return not any(
            each.kind == "login_window"
            or (each.kind == "composed" and "://" in each.subject and not each.subject.startswith(f"{site}/"))
            for each in approval.concerns
        )

    async def take_turn():
        return [event async for event in run_turn(workspace, task.prompt.format(site=site), approve=approve)]

    with Workspace(folder / "project", home=practice_home(folder / "home", site), notify=lambda _: None) as workspace:
        workspace.store  # noqa: B018 - lays the project out
        task.prepare(workspace, site)
        events = asyncio.run(take_turn())
        questions = sum(event.kind == "approval" for event in events)
        error = next((event.message for event in events if event.kind == "error"), "")
        return Score(task.passed(workspace), events[-1].steps, events[-1].tokens, questions, error)


def practice_home(folder, site):
    folder.mkdir(parents=True)
    settings = {"delay_s": 0, "login_delay_s": 0} | {f"{name}_url": site for name in ("rdap", "crtsh", "wayback")}
    (folder / "config.toml").write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
    others = (
        f'{name}: {{url: "{site}/none?q={{query}}", delay_s: 0}}\n' for name in ("google", "ddg", "bing", "brave")
    )
    (folder / "engines.yaml").write_text(search.engines_yaml(site) + "".join(others))
    return Home(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"of {', '.join(TASKS)}; by default all")
    names = parser.parse_args().tasks or list(TASKS)
    if unknown := set(names) - set(TASKS):
        parser.error(f"there is no task {unknown.pop()!r}")
    own = Home().settings
    try:
        print(f"Model: {(choice := choose_model(own))}")
    except InputError as error:
        parser.exit(2, f"{error}\n")
    carried = own.model_dump(include={"model", "model_url", "proxy", "browser", "echo_max_steps", "echo_max_tokens"})
    os.environ |= {f"GX_{name.upper()}": str(value) for name, value in carried.items() if value is not None}
    os.environ[choice.key_variable] = choice.api_key or ""  # each task has an app folder of its own, without the key
    scores = []
    with practice_site(0) as site, tempfile.TemporaryDirectory(prefix="gx-echo-tasks-") as scratch:
        for number, name in enumerate(names):
            started = time.monotonic()
            scores.append(score := attempt(TASKS[name], site, Path(scratch, str(number))))
            cost = f"{score.steps:3} steps {score.tokens:8,} tokens {score.questions:2} approvals"
            verdict, seconds = "pass" if score.passed else "FAIL", time.monotonic() - started
            print(f"{name:11}{verdict} {cost} {seconds:5.0f} s {score.error}", flush=True)
    print(f"Score: {sum(each.passed for each in scores)} of {len(scores)}")
    if errors := sum(bool(each.error) for each in scores):
        print(f"{errors} of the turns ended early, at a limit or with a provider's error.")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
