"""Freezes a small project and app folder of today's formats: `python -m tests.formats.make NAME`.

Run it once for each release that changes a stored format. A frozen folder is never edited.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from graph_explorer import Project, open_session
from graph_explorer.demo import tour
from graph_explorer.demo.pages.search import engines_yaml
from graph_explorer.demo.site import practice_site
from graph_explorer.home.folder import Home
from graph_explorer.home.operations_db import open_operations_db
from graph_explorer.operations.running.runs import finish
from graph_explorer.operations.workspace import Workspace

STORE_A_TOKEN = """async () => {
  localStorage.token = sessionStorage.token = "practice";
  const opening = indexedDB.open("app");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys").put("practice", "token");
  await new Promise((opened) => (opening.onsuccess = opened));
}"""


def content_of(project):
    """What a later release must still give. Paths are left out, since the folder moves."""
    content = {
        "nodes": [project.show(node.id).model_dump(mode="json") for node in project.nodes().nodes],
        "runs": [project.show_run(run.id).model_dump(mode="json") for run in project.runs().runs],
        "profiles": project.profile_status().model_dump(mode="json")["profiles"],
    }
    return json.loads(
        json.dumps(content), object_hook=lambda d: {k: d[k] for k in d if k not in ("path", "project", "file")}
    )


def fill(folder, origin):
    with Workspace(folder) as workspace:
        finish(workspace, tour.read_a_profile(workspace, origin))
        tour.follow_leads(workspace, tour.import_leads(workspace, origin))
        tour.merge_namesakes(workspace)
    with Project(folder) as project:
        project.run("fetch_webpage", [f"{origin}/absent"])
        project.undo(project.set("n1", {"headline": "Undone"}).run)
        project.set("n1", {"full_name": "Inés Varga Ruiz"})
        project.tag(["n1"], ["lead"])
        project.note("n1", "Ask about berth 7.")
        project.delete([project.nodes(type="Location").nodes[0].id])
        with open_session("member") as session:
            session.set_cookies([{"name": "session", "value": "practice", "url": origin}])
            session.goto(origin)
            session.evaluate(STORE_A_TOKEN)
        project.profile_set("member", {"max_pages_per_day": 50})
    Home().engines_file.write_text(engines_yaml(origin))


def main(name):
    with tempfile.TemporaryDirectory() as scratch, practice_site() as origin:
        os.environ["GX_HOME"] = f"{scratch}/home"
        fill(Path(scratch, "project"), origin)
        operations = open_operations_db(Home())
        operations.rows("UPDATE grants SET project = replace(project, ?, '/case')", scratch)
        operations.rows("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        with Project(Path(scratch, "project")) as project:
            Path(scratch, "expected.json").write_text(json.dumps(content_of(project)))
            project._workspace.store.db.rows("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.make_archive(str(Path(__file__).with_name(name)), "zip", scratch)


if __name__ == "__main__":
    main(sys.argv[1])
