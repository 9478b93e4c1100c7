"""Files that another process has open, which Windows does not let anyone replace."""

from pathlib import Path

import pytest

from graph_explorer.home import atomic


def test_replacing_a_file_waits_for_its_reader_but_not_for_ever(tmp_path, monkeypatch):
    replace, denials = Path.replace, [3]

    def denied_at_first(path, target):
        denials[0] -= 1
        if denials[0] >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", denied_at_first)
    monkeypatch.setattr(atomic, "_PAUSES_S", (0,) * 5)
    atomic.write_atomically(tmp_path / "profile", b"first")
    denials[0] = 100
    with pytest.raises(PermissionError):
        atomic.write_atomically(tmp_path / "profile", b"second")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"first"]
