from graph_explorer.browser.profiles.cookie_jar import CookieJar
from tests.browser.test_saved_state import cookie, write_profile
from tests.support.members import Members


def test_cookies_that_chromium_evicts_while_room_is_being_made_are_no_crash_and_no_logout(pool, site, monkeypatch):
    members = Members(site)
    write_profile("racing", [members.cookie()])
    pool.visit("racing", members.url(1))
    opened, make_room = pool.opened("racing"), CookieJar._make_room

    async def flood(first, last):
        await opened._jar._set([cookie(f"c{n % 100}", f"site{n // 100}.example") for n in range(first, last)])

    async def make_room_while_a_page_sets_more(jar, *arguments):
        monkeypatch.setattr(CookieJar, "_make_room", make_room)
        await flood(3200, 3400)  # past 3,300, Chromium drops the 300 oldest
        await make_room(jar, *arguments)

    async def browse():
        await opened.collect_cookies()
        monkeypatch.setattr(CookieJar, "_make_room", make_room_while_a_page_sets_more)
        async with opened._jar._one_at_a_time:
            await flood(0, 3200)
        await opened.collect_cookies()
        await opened.collect_cookies()

    pool.background.call(browse())
    assert opened.is_alive
    assert "Members: 2" in pool.dom("racing", members.url(2))
