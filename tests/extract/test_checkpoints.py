"""Checkpoints are walls, whatever their language; pages that merely resemble one are not."""

import pytest

from graph_explorer.extract.walls import find_wall
from graph_explorer.model.captures import Visit

ASKED = "https://www.example.org/in/ada"
PROSE = "<p>" + "The harbour board met on Tuesday and agreed on the new dues. " * 15 + "</p>"


def is_checkpoint(markup, final=None, asked=ASKED):
    final_url = f"https://www.example.org{final}" if final else asked
    visit = Visit(url=asked, final_url=final_url, status=200, captured_at="2026-01-01T00:00:00Z", captures=())
    wall = find_wall(visit, f"<main>{markup}</main>".encode())
    return wall is not None and wall.cause.code == "wall.checkpoint"


@pytest.mark.parametrize(
    ("markup", "final"),
    [
        ("<h1>Revisa tu aplicación</h1>", "/checkpoint/challenge/AgE1"),
        (PROSE * 4, "/checkpoint/challengesV2/AgE1"),
        ("<h1>Sprawdź</h1><button>Dalej</button>", "/checkpoint/rp/confirm"),
        ("<h1>Your account has been locked</h1><button>Start</button>", "/account/access"),
        ('<h1>Ещё шаг</h1><form action="/checkpoint/challenge/verify"><input name="pin"></form>', None),
        ('<h1>Ein Schritt</h1><form><input name="a" autocomplete="one-time-code"></form>', None),
        ('<p>Enter the code that we sent to a***@example.org</p><form><input name="pin"></form>', None),
        ("<p>Enter the 6-digit code</p>" + '<input maxlength="1">' * 6, None),
        ("<h1>Confirm that it is you</h1><p>Tap Yes on your phone.</p><button>Resend</button>", None),
        ("<h1>Confirma que eres tú</h1>", "/seguridad"),
    ],
)
def test_checkpoints(markup, final):
    assert is_checkpoint(markup, final)


@pytest.mark.parametrize(
    ("markup", "final"),
    [
        (
            '<form action="/checkpoint/lg/login-submit"><input name="u"><input type="password"></form>',
            "/checkpoint/lg/login",
        ),
        (f"<h1>Checkpoint Charlie</h1>{PROSE}", "/checkpoint/charlie"),
        (f"<h1>Confirm your identity</h1>{PROSE}<button>Helpful</button>", None),
        ("<article><h1>Verify your identity</h1><p>Open Settings.</p><button>Helpful</button></article>", None),
        ('<h1>Find a post office</h1><form><input name="pin"></form>', None),
        ('<h1>Verify a parcel</h1><form><input name="code"><input name="surname"></form>', None),
    ],
)
def test_pages_that_resemble_one(markup, final):
    assert not is_checkpoint(markup, final)
