"""Pages that stand in the place of the one asked for: challenges, login walls and empty shells.

Each is recognised by its structure and by how little else the page has. Words alone prove nothing, since articles
quote them.
"""

from dataclasses import dataclass
from typing import Literal

from graph_explorer.extract.documents import parse_html
from graph_explorer.extract.walls.challenges import find_challenge
from graph_explorer.extract.walls.checkpoints import is_checkpoint
from graph_explorer.extract.walls.login_addresses import route_of
from graph_explorer.extract.walls.logins import find_login_wall
from graph_explorer.extract.walls.notices import find_notice
from graph_explorer.extract.walls.outline import Outline
from graph_explorer.extract.walls.shells import is_blank, is_shell
from graph_explorer.messages import Message, message
from graph_explorer.model.captures import VisitSummary

__all__ = ["Wall", "find_wall"]


@dataclass(frozen=True)
class Wall:
    kind: Literal["challenge", "login", "missing", "shell", "blank"]
    cause: Message


def find_wall(visit: VisitSummary, dom: bytes | None) -> Wall | None:
    """`dom` is None for a file, which only its status and address can show to be a wall."""
    page = Outline(parse_html(dom or b"", visit.final_url))
    if dom is not None and is_checkpoint(page, visit.final_url, moved=route_of(visit.url) != route_of(visit.final_url)):
        return Wall("challenge", message("wall.checkpoint", url=visit.url))
    if challenge := find_challenge(visit, page):
        return Wall("challenge", challenge)
    if cause := find_login_wall(visit, page, is_file=dom is None):
        return Wall("login", cause)
    if (visit.status or 200) < 300 and (notice := find_notice(page)):
        return Wall(notice[0], message("wall.notice", url=visit.url, text=notice[1]))
    if dom is not None and is_shell(page, rendered=visit.rendered, unfinished=bool(visit.cut_short)):
        return Wall("shell", message("wall.shell", url=visit.url))
    if dom is not None and is_blank(page):
        return Wall("blank", message("wall.blank", url=visit.url))
    return None
