"""The demo's second job: who owns these suppliers, and is any of those people on a list?"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph_explorer.demo.pages.register import NAMES
from graph_explorer.home.folder import Home
from graph_explorer.operations.ownership.owners import find_owners
from graph_explorer.operations.ownership.views import Owners
from graph_explorer.operations.running.playbooks import start_playbook
from graph_explorer.operations.running.runs import Run, finish, get_run
from graph_explorer.operations.screening.lists import add_watchlist
from graph_explorer.operations.workspace import Workspace

_SUPPLIERS = ("90000001", "90000003")
_LIST = 'id,name,birth date\nPL-1,"DRAGANOV, Victor",1961-09-12\nPL-2,Odile Marchetti,1955-02-20\n'


def trace_suppliers(folder: Path, origin: str) -> tuple[Run, Owners]:
    """The job has an app folder of its own, so that the made-up list never joins the user's watchlists."""
    with Workspace(folder, home=Home(folder / "app")) as workspace, _practice_registers(origin):
        rows = [f"{NAMES[number]},{number},GB\n" for number in _SUPPLIERS]
        (folder / "suppliers.csv").write_text("".join(["Supplier,Company number,Jurisdiction\n", *rows]), "utf-8")
        (folder / "practice-list.csv").write_text(_LIST, "utf-8")
        add_watchlist(workspace, folder / "practice-list.csv")
        started = start_playbook(workspace, "owners", from_file=folder / "suppliers.csv", delay_s=0)
        return get_run(workspace, finish(workspace, started)), find_owners(workspace, "n1")


@contextmanager
def _practice_registers(origin: str) -> Iterator[None]:
    """Variables outrank every stored setting, so neither a real register nor a real key can be used."""
    register, before = f"{origin}/register", dict(os.environ)
    practice = {
        "GX_GLEIF_URL": register,
        "GX_COMPANIES_HOUSE_URL": register,
        "GX_COMPANIES_HOUSE_API_KEY": "practice-key",
    }
    os.environ.update(practice)
    try:
        yield
    finally:
        for name in practice:
            del os.environ[name]
        os.environ.update({name: before[name] for name in practice.keys() & before.keys()})
