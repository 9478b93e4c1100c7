import os
import select
import signal
import time

from tests.support.provider import call, say
from tests.support.site import page
from tests.support.systems import needs_posix


def test_with_no_model_it_says_how_to_set_one(gx):
    assert "GX_MODEL" in gx("echo", "Hello", expect=2).stderr


def test_without_a_terminal_an_approval_is_declined(gx, provider, project):
    project.add(["a.example"])
    provider.script(call("undo_run", id="r1"), say("Kept \x1b[2J[n1] and n9."))
    done = gx("echo", "Undo it", input="y\n", expect=3)
    assert '→ undo_run {"id": "r1"}' in done.stderr and "no terminal" in done.stderr
    assert "[n1] a.example" in done.stdout and "[n9] does not exist" in done.stdout and "\x1b" not in done.stdout
    assert project.nodes().total == 1
    assert "Declined." in gx("echo", "--show", "c1").stdout


@needs_posix("it opens a pseudo-terminal")
def test_a_conversation_in_a_terminal_goes_on_from_the_latest(gx, assistant, provider, project):
    assistant.turn("Add a.example", call("add_nodes", values=["a.example"]))
    provider.script(call("undo_run", id="r1"), call("undo_run", id="r1"), say("Undone."))
    keyboard, terminal = os.openpty()
    process = gx.start("echo", "--continue", "--json", stdin=terminal)

    def wait_for(text):
        seen = ""
        while not seen.endswith(text):
            seen += (sign := process.stderr.read(1))
            assert sign, seen

    try:
        wait_for("you> ")
        os.write(keyboard, b"Undo it\n")
        wait_for("[y/N] ")
        process.send_signal(signal.SIGINT)
        wait_for("you> ")
        assert project.nodes().total == 1
        os.write(keyboard, b"Do undo it\nn\n")  # typed ahead, and so no answer
        wait_for("[y/N] ")
        os.write(keyboard, "sí\nexit\n".encode())
        out, errors = process.communicate(timeout=100)
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)
    assert process.returncode == 0 and "Traceback" not in errors, errors
    assert '"answer": "Undone."' in out and project.nodes().total == 0
    assert provider.requests[-1]["messages"][1]["content"] == "Add a.example"


@needs_posix("it opens a pseudo-terminal")
def test_a_terminal_edits_lines_and_keeps_progress_on_one(gx, provider, site):
    url = site.serve("/", lambda _: time.sleep(1.3) or page("<p>" + "Three berths were awarded. " * 20))
    provider.script(call("run_enricher", enricher="fetch_webpage", targets=[url]), say("Read."))
    keyboard, terminal = os.openpty()
    env = {"TERM": "xterm", "PYTHONIOENCODING": "utf-8:strict"}
    process = gx.start("echo", stdin=terminal, stdout=terminal, stderr=terminal, env=env)

    def until(text):
        seen = b""
        while text not in seen:
            assert select.select([keyboard], [], [], 60)[0], seen
            seen += os.read(keyboard, 1)
        return seen

    try:
        until(b"you> ")
        os.write(keyboard, b"Pe\xff!\n")
        assert b"not valid text" in until(b"you> ")
        os.write(keyboard, f"{url}\x1b[HRead \n".encode())  # the Home key
        shown = until(b"Read.")
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)
    assert provider.requests[0]["messages"][1]["content"] == f"Read {url}"
    assert b"tasks done\r " in shown and b"tasks done\r\n" not in shown
