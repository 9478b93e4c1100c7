"""A members' area, to practise logging in. Its sessions end when the site stops, or at /members/logout."""

import secrets
from html import escape

from graph_explorer.demo.http import DemoReply, DemoRequest, layout, not_found, redirect

USER = PASSWORD = "demo"
_COOKIE = "member"
_BIDS = {
    "berth-7": (("Tern Freight", "£410,000", "won"),),
    "berth-9": (("Lantern Holdings", "£265,000", "won"), ("Tern Freight", "£262,000", "lost")),
}


class _MembersArea:
    def __init__(self) -> None:
        self._sessions: set[str] = set()

    def login(self, request: DemoRequest) -> DemoReply:
        if (request.form.get("user"), request.form.get("password")) == (USER, PASSWORD):
            token = secrets.token_hex(16)
            self._sessions.add(token)
            return redirect("/members", {"Set-Cookie": f"{_COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax"})
        hint = "Wrong name or password. Try" if request.method == "POST" else "Use"
        return layout(
            "Log in",
            f"""<h1>Log in</h1><p>{hint} <b>{USER}</b> and <b>{PASSWORD}</b>.</p><form method="post">
            <p><label>Name <input name="user" autofocus></label></p>
            <p><label>Password <input name="password" type="password"></label></p><button>Log in</button></form>""",
        )

    def logout(self, request: DemoRequest) -> DemoReply:
        self._sessions.discard(request.cookies.get(_COOKIE, ""))
        return redirect("/members/login", {"Set-Cookie": f"{_COOKIE}=; Path=/; Max-Age=0"})

    def page(self, request: DemoRequest) -> DemoReply:
        if request.cookies.get(_COOKIE) not in self._sessions:
            return redirect("/members/login")
        tender = request.path.removeprefix("/members").strip("/")
        if tender and tender not in _BIDS:
            return not_found()
        title, body = _tender(tender) if tender else _index()
        account = f'<p class="account">Logged in as {USER}. <a href="/members/logout">Log out</a></p>'
        return layout(title, f"<h1>{title}</h1>{body}{account}")


def _title(tender: str) -> str:
    return f"Bids for {tender.replace('-', ' ')}"


def _index() -> tuple[str, str]:
    links = "".join(f'<li><a href="/members/{tender}">{_title(tender)}</a></li>' for tender in _BIDS)
    return (
        "Members' area",
        f"<p>The sealed bids for each berth are open to members of the register.</p><ul>{links}</ul>",
    )


def _tender(tender: str) -> tuple[str, str]:
    rows = "".join(
        f'<li class="bid"><span class="bidder">{escape(bidder)}</span> offered <span class="sum">{offer}</span> '
        f'a year, and <span class="result">{result}</span>.</li>'
        for bidder, offer, result in _BIDS[tender]
    )
    return _title(tender), f"<p>These are all the bids that the Harbour Authority received.</p><ul>{rows}</ul>"


_area = _MembersArea()
ROUTES = {
    "/members": _area.page,
    "/members/*": _area.page,
    "/members/login": _area.login,
    "/members/logout": _area.logout,
}
MENU = ("/members", "Members: pages behind a login")
