"""The product as its users get it: built from committed files, and run outside the checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILT = "src/graph_explorer/_built"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def explorer_script(gx, env):
    with subprocess.Popen(
        [gx, "serve", "--no-open", "--port", "0"], env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with urlopen(server.stdout.readline().replace("/?", "/static/explorer.js?")) as reply:
                return reply.read()
        finally:
            server.terminate()


@pytest.fixture
def repository(tmp_path):
    """A git repository of the checkout's files as they are now, with nothing built in it."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@a.example commit --message=test"):
        run("git", *command.split(), cwd=copy)
    return copy


@pytest.mark.timeout(900)
def test_an_install_from_git_equals_the_wheel_runs_the_demo_and_serves_the_explorer(repository, tmp_path):
    uv = shutil.which("uv") or ROOT / ".tools" / "bin" / "uv"
    source = f"git+{repository.as_uri()}"
    shutil.copytree(ROOT / BUILT, repository / BUILT)  # it is not committed, so the install builds it from nothing
    run(uv, "build", "--wheel", "--out-dir", tmp_path / "dist", cwd=repository)
    env = os.environ | {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    run(uv, "tool", "install", "--constraints", ROOT / "requirements.txt", source, env=env, cwd=tmp_path)
    shutil.rmtree(repository)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    [installed] = (tmp_path / "tools" / "graph-explorer").glob("[Ll]ib/**/site-packages")
    with ZipFile(wheel) as archive:
        packed = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/RECORD")}
    assert [name for name, data in packed.items() if (installed / name).read_bytes() != data] == []
    files = (each for each in (installed / "graph_explorer").rglob("*") if each.is_file() and each.suffix != ".pyc")
    assert {each.relative_to(installed).as_posix() for each in files} <= packed.keys()
    env.pop("PYTHONDONTWRITEBYTECODE", None)

    demo = json.loads(run(tmp_path / "bin" / "gx-cli", "demo", "--json", "--port", 0, cwd=tmp_path, env=env))
    assert demo["tasks"][0]["target"]["metadata"]["full_name"] == "Inés Varga"
    assert (Path(demo["project"]) / "report.pdf").read_bytes().startswith(b"%PDF")
    assert b"cytoscape" in explorer_script(tmp_path / "bin" / "gx", env | {"PATH": ""})
