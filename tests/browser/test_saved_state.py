"""What a profile keeps from one browser context to the next."""

import asyncio
import json
import re

import pytest
from playwright.async_api import async_playwright

from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.browser.launching.install import is_root
from graph_explorer.browser.launching.launch_flags import NO_ROUTE, launch_flags
from graph_explorer.home.profiles import Profiles
from tests.support.members import Members, profile_file, saved, saved_cookies, write_profile
from tests.support.site import Reply, page, redirect
from tests.support.waiting import wait_until

DATABASE = """
const done = (r) => new Promise((ok, no) => { r.onsuccess = () => ok(r.result); r.onerror = () => no(r.error); });
async function store(mode) {
  const opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => opening.result.createObjectStore("tokens").createIndex("by_name", "name");
  return (await done(opening)).transaction("tokens", mode).objectStore("tokens");
}
"""
LOG_IN = """
localStorage.token = "local \\ud800"; sessionStorage.token = "session";
(await done(indexedDB.open("empty"))).close();
const key = await crypto.subtle.importKey("raw", new Uint8Array(16).fill(7), "AES-GCM", true, ["encrypt"]);
const value = {name: "db", at: new Date(5), bytes: new Uint8Array([1, 2]), map: new Map([[1, new Set([2n])]]),
               blob: new Blob(["blob"]), key};
value.self = value;
await done((await store("readwrite")).put(value, ["a", 1]));
await done((await store("readonly")).count());
"""
WHO = """
const v = await done((await store("readonly")).get(["a", 1]));
return [localStorage.token?.length, sessionStorage.token, (await indexedDB.databases()).map((d) => d.name).sort(),
        v && [v.name, +v.at, [...v.bytes], v.map.get(1).has(2n), v.self === v, await v.blob.text?.(), v.key.usages]];
"""
LOG_OUT = 'localStorage.clear(); sessionStorage.clear(); await done((await store("readwrite")).clear());'
LOGGED_IN = [7, "session", ["auth", "empty"], ["db", 5, [1, 2], True, True, "blob", ["encrypt"]]]
LOGGED_OUT = [None, None, ["auth", "empty"], None]


def scripted(code):
    show = 'document.body.innerHTML = `<pre id="out">${JSON.stringify(result ?? null)}</pre>`'
    return page(f"<script>{DATABASE} (async () => {{ {code} }})().then((result) => {{ {show} }})</script>")


def result_of(pool, profile, url):
    return json.loads(re.search(r'<pre id="out">(.*?)</pre>', pool.dom(profile, url, wait_for="#out"))[1])


def cookie(name, domain, **more):
    return {"name": name, "value": "1", "domain": domain, "path": "/", "expires": -1} | more


def test_storage_survives_and_nothing_revives_it_after_a_logout(pool, site, make_site):
    elsewhere = make_site("127.0.0.2")
    who = site.serve("/who", scripted(WHO))
    write_profile("app", [cookie("c", site.host)])
    result_of(pool, "app", site.serve("/in", scripted(LOG_IN)))
    pool.release()
    assert result_of(pool, "app", who) == LOGGED_IN
    pool.release()
    assert result_of(pool, "app", elsewhere.serve("/go", redirect(who)))[2:] == LOGGED_IN[2:]

    stale = site.serve(
        "/stale",
        page(
            "<script>setInterval(() => fetch('/go-on').then((r) => r.ok && (document.body.id = 'out')), 100)"
            "</script>Waiting"
        ),
    )
    stale_tab = pool.background.submit(pool.visiting("app", stale, wait_for="#out"))
    wait_until(lambda: site.hits("/go-on"))
    bye = elsewhere.serve("/bye", scripted(""))
    result_of(pool, "app", site.serve("/out", scripted(f"{LOG_OUT} location = '{bye}'; await new Promise(() => 0)")))
    site.serve("/go-on", "")
    stale_tab.result()
    assert result_of(pool, "app", who) == LOGGED_OUT
    pool.release()
    assert result_of(pool, "app", who) == LOGGED_OUT
    assert not [request.path for request in site.requests if "graph_explorer" in request.path]


def test_a_logout_by_headers_alone_is_saved(pool, site, make_site):
    origin = {"origin": site.url(""), "localStorage": [{"name": "token", "value": "1"}]}
    write_profile("headers", [cookie("sid", site.host)], [origin])
    bye = make_site("127.0.0.2").serve("/bye", page("Bye"))
    headers = {"Location": bye, "Clear-Site-Data": '"storage"', "Set-Cookie": "sid=; Max-Age=0; Path=/"}
    pool.visit("headers", site.serve("/out", Reply(status=302, headers=headers)))
    pool.release()
    assert (saved("headers")["cookies"], saved("headers")["origins"]) == ([], [])


def test_playwright_loads_our_file_and_we_load_its(pool, site):
    who = site.serve("/who", scripted(WHO))
    result_of(pool, "ours", site.serve("/in", Reply(scripted(LOG_IN), headers={"Set-Cookie": "a=1"})))
    pool.release()

    async def with_stock_playwright():
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=find_browser(pool.home).path,
                chromium_sandbox=not is_root(),
                args=launch_flags(None, for_a_person=False),
                proxy={"server": NO_ROUTE, "bypass": site.host},
            )
            context = await browser.new_context(storage_state=profile_file("ours"))
            profile_file("theirs").write_text(json.dumps(await context.storage_state(indexed_db=True)))

    asyncio.run(with_stock_playwright())
    found = result_of(pool, "theirs", who)
    assert (found[0], found[3][:5]) == (7, LOGGED_IN[3][:5])
    assert site.hits("/who")[-1].cookies == {"a": "1"}


def test_session_and_partitioned_cookies_survive_and_browsing_is_no_login(pool, site):
    cookies = ["plain=1; HttpOnly", "part=2; Secure; Partitioned; SameSite=None"]
    url = site.serve("/", Reply(page("Hello"), headers={"Set-Cookie": cookies}))
    pool.visit("kinds", url)
    pool.release()
    before = saved("kinds")["cookies"]
    pool.visit("kinds", site.serve("/again", page("Hello")))
    pool.release()
    assert site.hits("/again")[0].cookies == {"plain": "1", "part": "2"}
    assert saved("kinds")["cookies"] == before
    assert {each["name"]: each.get("partitionKey") for each in before} == {"plain": None, "part": "http://127.0.0.1"}
    assert not Profiles(pool.home).has_login("kinds", url)


def test_a_rotated_cookie_is_on_disk_when_its_page_ends(pool, site):
    members = Members(site, rotate=True)
    write_profile("rotating", [members.cookie()])
    for number in range(3):
        assert f"Members: {number}" in pool.dom("rotating", members.url(number))
        assert [saved_cookies("rotating")["sid"]] == list(members.sessions)


def test_no_amount_of_browsing_evicts_a_login(pool, make_site):
    members = Members(make_site())
    write_profile("crowded", [members.cookie(), cookie("bad\x01name", members.site.host)])
    flood = {"Set-Cookie": [f"c{number}=1; Max-Age=9999" for number in range(150)]}
    others = [make_site(f"127.0.1.{number}") for number in range(1, 27)]
    crumbs = "<script>for (let n = 0; n < 400; n++) document.cookie = `own${n}=1; path=/`</script>"
    pool.visit("crowded", members.site.serve("/own-flood", page(f"Crumbs{crumbs}")))
    for other, following in zip(others, [*others[1:], None], strict=True):
        onward = f"<script>location.replace('{following.url('/flood')}')</script>" if following else ""
        other.serve(
            "/flood", Reply(page("<p id=end>End" if other in (others[12], others[-1]) else onward), headers=flood)
        )
    for first in (others[0], others[13]):  # each visit passes through 13 sites, and is given 1,950 cookies
        pool.visit("crowded", first.url("/flood"), wait_for="#end")
    assert "Members: 1" in pool.dom("crowded", members.url(1))
    pool.release()
    assert len(saved("crowded")["cookies"]) > 2900
    assert "Members: 2" in pool.dom("crowded", members.url(2))
    pool.visit("crowded", others[10].serve("/back", page("Back")))
    assert len(others[10].hits("/back")[0].cookies) == 150


def test_parked_cookies_stay_in_the_file_and_reach_their_site(pool, site):
    many = [cookie(f"c{number % 5}", f"site{number // 5}.example") for number in range(5000)]
    write_profile("many", [cookie("oldest", site.host), *many])
    pool.visit("many", site.serve("/", page("Hello")))
    pool.release()
    assert site.hits("/")[0].cookies == {"oldest": "1"}
    assert len(saved("many")["cookies"]) == 5001


@pytest.mark.parametrize(
    "sabotage", ["JSON.stringify = () => '{\"origin\": 1}'", "Storage.prototype.getItem = () => 7"]
)
def test_a_page_cannot_damage_the_file(pool, site, sabotage):
    write_profile("sabotaged", [cookie("sid", site.host)])
    pool.visit("sabotaged", site.serve("/", page(f"Hello<script>localStorage.a = 1; {sabotage}</script>")))
    pool.release()
    assert Profiles(pool.home).read("sabotaged").cookies[0]["name"] == "sid"


def test_a_run_names_a_damaged_file(pool, site):
    profile_file("torn").write_text('{"cookies": [')
    visit = pool.visit("torn", site.serve("/", page("Hello")))
    [aside] = pool.home.profiles.glob("torn.json.damaged-*")
    assert str(aside) in visit.warnings[-1]
