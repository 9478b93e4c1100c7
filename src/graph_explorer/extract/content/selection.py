"""Choosing the lines of the main text: the model proposes, and rules about structure keep it from losing content."""

from collections import Counter
from itertools import accumulate

from graph_explorer.extract.content.features import PROSE_BYTES
from graph_explorer.extract.content.layout import LayoutBox, Line, total_size

_LEAST_BODY_BYTES = 400
_MOST_RECORD_PROSE_BYTES = 1500
_MOST_NAME_BYTES = 45
_MOST_PLAIN_LINES, _MOST_PLAIN_STYLES = 50, 12
_NAMED_EXTRAS = ("menu", "bottom", "side", "comments", "related", "share", "promotion", "overlay")
_EXTRAS = ("nav", "aside", *(f"named_{name}" for name in _NAMED_EXTRAS))
_ARTICLE_MARGINS = ("header", "footer", "form", "named_byline")


def main_lines(lines: list[Line], probabilities: list[float], kinds: set[str]) -> set[Line]:
    """Each rule only adds to what the model chose. `kinds` is what the page declares itself to be."""
    kept, content = _likeliest(lines, probabilities), outside_landmarks(lines)
    prose = [line for line in kept if line.size >= PROSE_BYTES]
    paragraphs = (line for line in kept if "paragraph" in line.box.roles and not line.link_share)
    if total_size({*prose, *paragraphs}) < _LEAST_BODY_BYTES:
        return kept | content  # an app, a list or a record, where any line may be the one that matters
    is_kept_whole = _is_unlike_the_training_pages(lines, prose, kinds)
    data_tables = {line.box.roles.get("table") for line in lines if "column_heading" in line.box.roles} - {None}
    added = {
        line
        for line in content
        if "embedded" in line.box.roles
        or ((is_kept_whole or line.box.roles.get("table") in data_tables) and not _is_extra(line))
    }
    return kept | added | _styled_alike(lines, kept) | _further_bodies(lines, prose) | _lists_in_body(lines, prose)


def _is_unlike_the_training_pages(lines: list[Line], prose: list[Line], kinds: set[str]) -> bool:
    """The model learned from the published pages of large sites, and would drop the fields of a profile or a record."""
    return (
        "published" not in kinds
        or "profile" in kinds
        or (kinds.isdisjoint({"article", "product"}) and total_size(prose) <= _MOST_RECORD_PROSE_BYTES)
        or len(lines) <= _MOST_PLAIN_LINES
        or len({line.box.path for line in lines}) <= _MOST_PLAIN_STYLES
    )


def outside_landmarks(lines: list[Line]) -> set[Line]:
    """Returns all but the page's navigation, banner, sidebars and footer, unless those hold nearly all of its text."""
    title_headers = {line.box.roles.get("header") for line in lines if "h1" in line.box.roles}
    content = {line for line in lines if not in_landmark(line, title_headers)}
    own_size = {line: line.size * (1 - line.link_share) for line in lines}
    return content if content and sum(map(own_size.__getitem__, content)) * 4 >= sum(own_size.values()) else set(lines)


def in_landmark(line: Line, title_headers: set[LayoutBox | None]) -> bool:
    for name in ("nav", "header", "footer", "aside"):
        if box := line.box.roles.get(name):
            # The header, footer or aside of a post or a frame belongs to that, and not to the page.
            owners = ("article", "section", "list", "embedded", *(() if name == "aside" else ("main",)))
            is_the_pages = box not in title_headers and box.roles.keys().isdisjoint(owners)
            if is_the_pages or name == "nav" or box.element.get("role"):
                return True
    return False


def _likeliest(lines: list[Line], probabilities: list[float]) -> set[Line]:
    """Takes lines in order of probability, as far as that raises the expected F1."""
    ranked = sorted(zip(probabilities, lines, strict=True), key=lambda each: -each[0])
    right = list(accumulate(probability * line.size for probability, line in ranked))
    taken = accumulate(line.size for _, line in ranked)
    scores = [hits / (size + right[-1]) for hits, size in zip(right, taken, strict=True)]
    least = ranked[scores.index(max(scores))][0]
    return {line for probability, line in ranked if probability >= least}


def _is_extra(line: Line, below_depth: int = 0, also: tuple[str, ...] = ()) -> bool:
    """Whether an element around the line says that it is a menu, an advertisement or the like."""
    roles = line.box.roles
    return any(name in roles and roles[name].depth > below_depth for name in _EXTRAS + also)


def _styled_alike(lines: list[Line], kept: set[Line]) -> set[Line]:
    """The rows of a list, or the paragraphs of a body that goes on after a break, are not kept in part."""
    balance: Counter[int] = Counter()
    for line in lines:
        balance[line.box.path] += line.size if line in kept else -line.size
    return {line for line in lines if balance[line.box.path] > 0}


def _further_bodies(lines: list[Line], prose: list[Line]) -> set[Line]:
    """An article that an advertisement interrupts goes on in another element of the same class."""
    bodies = {box for line in prose if (box := line.box.roles.get("named_body"))}
    classes = {box.element.get("class") for box in bodies} - {None}
    return {
        line
        for line in lines
        if (box := line.box.roles.get("named_body")) and box not in bodies
        if box.element.get("class") in classes and line.link_share < 1 and not _is_extra(line, box.depth)
    }


def _lists_in_body(lines: list[Line], prose: list[Line]) -> set[Line]:
    """A list or a table among the paragraphs belongs to the body, even if it holds only links.

    Elsewhere in the article, tables and items as short as a name do. Longer items there are other articles' headlines.
    """
    parents = {line.box.roles.get("paragraph", line.box).parent for line in prose}
    bodies = parents | {line.box.roles.get(role) for line in prose for role in ("article", "named_body")}
    found = set()
    for line in lines:
        roles = line.box.roles
        if not (box := roles.get("table") or roles.get("list")) or not box.parent:
            continue
        around = [each for each in (box.parent, box.parent.parent) if each in parents]  # it may have a wrapper
        if "table" in roles or line.size <= _MOST_NAME_BYTES:
            around += [roles.get(role) for role in ("article", "named_body") if roles.get(role) in bodies]
        if any(each and not _is_extra(line, each.depth, also=_ARTICLE_MARGINS) for each in around):
            found.add(line)
    return found
