"""A forum thread over three pages, with a pinned post and an attachment."""

from graph_explorer.demo.http import DemoReply, DemoRequest, layout, not_found

_PER_PAGE = 3
_POSTS = (
    ("harbourmaster", "2 March 2022", "Berth 7 has gone to Tern Freight for ten years."),
    ("gull", "2 March 2022", "Was there a tender? I saw no notice."),
    ("old_pilot", "3 March 2022", "There was, for five days, over the holidays."),
    ("gull", "3 March 2022", "Who ran it?"),
    ("clerk42", "5 March 2022", "The minutes are attached. See who drafted the terms."),
    ("old_pilot", "5 March 2022", "She left for Tern Freight the year before the award."),
    ("gull", "8 March 2022", "And Lantern Holdings answers on the same telephone."),
    ("harbourmaster", "9 March 2022", "Keep to what the documents show, please."),
)
_ATTACHED_TO = 5
_MINUTES = """Harbour Authority, minutes of 14 December 2020

Chair: Tomas Okoro. The terms of the tender for berth 7 were drafted by Inés Varga and approved without debate.
"""


def _post(number: int) -> str:
    author, date, text = _POSTS[number - 1]
    file = '<a class="attachment" href="/forum/minutes.txt">minutes.txt</a>' if number == _ATTACHED_TO else ""
    return (
        f'<article class="post" id="post-{number}"><p><b class="author">{author}</b>, '
        f'<span class="date">{date}</span></p><p class="text">{text}</p>{file}<hr></article>'
    )


def _thread(request: DemoRequest) -> DemoReply:
    first_posts = {str(page): start for page, start in enumerate(range(1, len(_POSTS) + 1, _PER_PAGE), 1)}
    page = request.query.get("page", "1")
    if page not in first_posts:
        return not_found()
    numbers = sorted({1, *range(first_posts[page], min(first_posts[page] + _PER_PAGE, len(_POSTS) + 1))})
    following = str(int(page) + 1)
    link = f'<a rel="next" href="?page={following}">Next page</a>' if following in first_posts else ""
    return layout("Who got berth 7?", f"<h1>Who got berth 7?</h1>{''.join(map(_post, numbers))}{link}")


def _minutes(request: DemoRequest) -> DemoReply:
    download = {"Content-Disposition": 'attachment; filename="minutes.txt"'}
    return DemoReply(_MINUTES, media_type="text/plain; charset=utf-8", headers=download)


ROUTES = {"/forum/berth-7": _thread, "/forum/minutes.txt": _minutes}
MENU = ("/forum/berth-7", "Forum: a thread over several pages")
