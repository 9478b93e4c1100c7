"""Whatever a release stored opens whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from graph_explorer import Project
from graph_explorer.home.folder import Home
from graph_explorer.home.grants import granted
from graph_explorer.home.profiles import Profiles
from tests.formats.make import content_of

FROZEN = sorted(Path(__file__).parent.glob("*.zip"))
assert FROZEN


def as_far_as(expected, actual):
    """`actual` without the keys that later releases added, and without the codes of the messages under those keys."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        if "messages" in actual:
            added = actual.keys() - expected.keys()
            actual = actual | {"messages": [each for each in actual["messages"] if each["field"] not in added]}
        return {key: as_far_as(expected[key], value) for key, value in actual.items() if key in expected}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return list(map(as_far_as, expected, actual))
    return actual


@pytest.mark.parametrize("archive", FROZEN, ids=lambda archive: archive.stem)
def test_a_released_project_and_app_folder_open_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    with Project(tmp_path / "project") as project:
        assert as_far_as(expected, content_of(project)) == expected
        assert project.verify().ok
        assert project.find("customs law").nodes[0].id == "n1"
        assert project.playbooks().warnings == []
        task = project.run("extract_dom_data", ["n1"]).tasks[0]  # reads the stored page with the stored types.yaml
        assert (task.outcome, task.target.metadata["headline"]) == ("ok", "Director at Tern Freight")
    profiles = Profiles(Home())
    assert "practice" in profiles.secrets("member")
    assert profiles.limits("member").max_pages_per_day == 50
    assert granted(Home(), Path("/case/project")) == {("127.0.0.1", 8642)}
