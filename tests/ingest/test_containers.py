"""Archives are unpacked within their limits, and a reader that fails costs only its own file."""

import gzip
import io
import os
import subprocess
import sys
import tarfile
import zipfile

import psutil
import py7zr
import pytest
import pyzipper

from graph_explorer.ingest.limits import ReadLimits
from graph_explorer.ingest.pool import ReaderPool
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import ReadOptions, SourceFile

FILES = {"año/a.txt": b"first " * 300, "b.txt": b"second", "empty": b""}


def packed(kind, files, password=None):
    data = io.BytesIO()
    if kind == "zip":
        with pyzipper.AESZipFile(data, "w", zipfile.ZIP_DEFLATED, encryption=password and pyzipper.WZ_AES) as archive:
            archive.setpassword(password and password.encode())
            for name, content in files.items():
                archive.writestr(name, content)
    elif kind == "7z":
        with py7zr.SevenZipFile(data, "w", password=password) as archive:
            for name, content in files.items():
                archive._writef(io.BytesIO(content), name)  # the public method refuses a name that leads outside
    else:
        with tarfile.open(fileobj=data, mode=f"w:{kind}") as archive:
            for name, content in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    (folder := tmp_path / "members").mkdir()

    def read(data, passwords=(), **limits):
        options = ReadOptions(passwords=passwords, limits=ReadLimits(**limits))
        return read_source(SourceFile(data, "archive", options=options, member_folder=folder))

    return read


def unpacked(content):
    return {each.name: each.path.read_bytes() for each in content.members if each.path}


@pytest.mark.parametrize("kind", ["zip", "7z", "tar", "gz", "bz2", "xz"])
def test_an_archive_gives_its_members_and_writes_nowhere_else(read, kind, tmp_path):
    files = FILES | {"../outside.txt": b"out"}
    data = packed(kind, files)
    content = read(data)
    assert (unpacked(content), content.problem) == (files, None)
    assert {each.path.parent for each in content.members} == {tmp_path / "members"}
    assert not list(tmp_path.rglob("outside.txt"))
    assert read(data[: min(len(data) // 2, 2600)]).problem.kind == "damaged"


@pytest.mark.parametrize("kind", ["zip", "7z"])
def test_an_encrypted_archive_opens_with_one_of_the_passwords(read, kind):
    data = packed(kind, FILES, "señal")
    assert read(data).problem.kind == read(data, ("wrong",)).problem.kind == "encrypted"
    assert unpacked(read(data, ("wrong", "señal"))) == FILES


def test_an_archive_past_a_limit_says_which(read):
    zeros = {"zeros": bytes(3_000_000)}
    for data in (*(packed(kind, zeros) for kind in ("zip", "7z", "xz")), gzip.compress(zeros["zeros"])):
        content = read(data, expanded_bytes=1_000_000)
        assert "limit of 1 MB" in content.problem.message and not unpacked(content)
    for kind in ("zip", "7z", "gz"):
        assert "limit of 2 files" in read(packed(kind, FILES), members=2).problem.message


def test_nested_archives_share_their_limits(tmp_path):
    def problems(pool, origin, nesting=None):
        content = pool.read(origin, "", nesting)
        inner = [each for member in content.members for each in problems(pool, member.path, member.nesting)]
        return [content.problem.message, *inner] if content.problem else inner

    inner = packed("zip", FILES)
    with ReaderPool(tmp_path / "scratch", ReadOptions(limits=ReadLimits(depth=2, members=7))) as pool:
        [deep] = problems(pool, packed("zip", {"a": packed("zip", {"b": inner})}))
        [many] = problems(pool, packed("zip", {"a": inner, "b": inner}))
    assert "limit of depth is 2" in deep and "limit of 7 files" in many
    assert not list((tmp_path / "scratch").iterdir())


def test_a_reader_that_hangs_or_crashes_costs_only_its_file(tmp_path):
    class Fatal(bytes):
        def __reduce__(self):
            return os._exit, (1,)  # ends the process that receives it

    before = set(psutil.Process().children())
    with ReaderPool(tmp_path, size=1) as pool:
        assert pool.read(Fatal()).problem.kind == "crashed"
        assert pool.read(b"between").text == "between"
        [reader] = set(psutil.Process().children()) - before
        for each in (reader, *reader.children()):
            each.suspend()
        impatient = ReadOptions(limits=ReadLimits(seconds=0.1))
        assert pool.read_source(SourceFile(b"never", options=impatient)).problem.kind == "timed_out"
        assert pool.read(b"after").text == "after"
    assert set(psutil.Process().children()) == before


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from graph_explorer.ingest.pool import ReaderPool\nprint(ReaderPool(None).read(b'once').text)")
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout.split() == ["once"]
