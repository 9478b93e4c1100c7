"""A model reads no local file until the person approves its real path."""

from tests.support.provider import call


def test_reading_a_local_file_and_resuming_it_are_asked_about(assistant, project, tmp_path):
    (file := tmp_path / "note.txt").write_text("Dredging")
    read = call("ingest_files", paths=[f"{tmp_path}/project/../note.txt"])
    assistant.turn(f"Read {file}", read)
    assert assistant.results == [False] and project.runs().total == 0
    assistant.turn("Go on", read, call("resume_run", id="r1"), approve=True)
    assert [each.concerns[0].subject for each in assistant.of_kind("approval")][-2:] == [str(file)] * 2
    assert project.find("dredging").total == 1
