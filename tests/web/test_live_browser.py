"""Logging in and capturing inside the explorer, on a server with no screen."""

import base64
import json

import pytest

from tests.support.explorer import Server
from tests.support.members import PASSWORD, Members
from tests.support.site import Reply, page
from tests.support.waiting import wait_until

# Each control fills a row of 40 pixels, and the page tells its server what happens to it.
CONTROLS = """
<style>body { margin: 0; height: 3000px } body > :not(style, script) { display: block; box-sizing: border-box;
  margin: 0; border: 0; width: 300px; height: 40px }</style>
<input id=text oninput="tell('text', value)" onkeydown="event.key == 'Escape' && tell('key', event.key)">
<input onpaste="event.preventDefault(); tell('code', event.clipboardData.getData('text'))">
<input type=range value=0 onchange="tell('range', value)">
<button onclick="alert('Mind <b>this</b>'); tell('dialogs', [confirm('Sure?'), prompt('Who?', 'me')])">Ask</button>
<iframe src="FRAME"></iframe>
<input type=date onchange="tell('date', value)">
<input type=file onchange="files[0].text().then(text => tell('file', text))">
<button onclick="open('/pop-up', 'sign-on', 'width=400,height=300')">Sign on</button>
<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
<div ondragover="return false" ondrop="event.preventDefault(); tell('drop', event.dataTransfer.getData('text'))"></div>
<script>
  const post = body => () => fetch('/tell', {method: 'POST', body})
  const tell = (name, value) => { told = told.then(post(JSON.stringify({[name]: value}))) }
  let told = Promise.resolve()
  onmessage = ({data}) => tell(...data)
  onscroll = () => tell('scroll', scrollY)
</script>"""
ROWS = ("text", "code", "range", "dialogs", "select", "date", "file", "pop-up", "card", "drop")
FRAME = """<body style="margin: 0" onload="parent.postMessage(['ready', true], '*')">
<select style="width: 300px; height: 36px" onchange="parent.postMessage(['select', value], '*')">
<option>Chile<optgroup label=Europe><option disabled>Italy<option value=es>España</optgroup></select>"""
POP_UP = """<form onsubmit="opener.postMessage(['pop-up', who.value], '*'); window.close(); return false">
<input id=who autofocus onfocus="opener.postMessage(['pop-up', 'open'], '*')"></form>"""


@pytest.fixture(scope="module")
def module_server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("served"), DISPLAY="", WAYLAND_DISPLAY="", GX_ALLOW_HOSTS="localhost")
    yield started
    started.stop()


def open_browser(tab, button, profile, url):
    tab.press("Profiles")
    tab.press(button)
    tab.dialog.get_by_label("Address").fill(url)
    tab.dialog.get_by_label("Profile").fill(profile)
    tab.press("Open here")
    wait_for_address(tab, url)


def wait_for_address(tab, url):
    line = tab.page.locator(".live").get_by_label("Address", exact=True)
    wait_until(lambda: line.input_value() == url and not tab.page.locator(".live .spinner").count())


def log_in(tab, members):
    wait_for_address(tab, members.login_url)
    tab.page.locator(".live-surface").click(position={"x": 60, "y": 90})
    tab.page.keyboard.type(PASSWORD + "\n")
    wait_for_address(tab, members.url())


def profile(server, name):
    return server.call("profile_status", name=name)["profiles"][0]


def everything_stored(server):
    return b"".join(file.read_bytes() for file in server.folder.rglob("*") if file.is_file())


def test_keys_mouse_dialogs_and_pop_ups_reach_the_page_and_are_not_recorded(tab, server, site):
    told = {}
    site.serve("/tell", lambda request: told.update(json.loads(request.body)) or Reply(""))
    site.serve("/pop-up", page(POP_UP, title="Sign on"))
    other_site = site.serve("/frame", page(FRAME)).replace("127.0.0.1", "localhost")
    url = site.serve("/", page(CONTROLS.replace("FRAME", other_site)))
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_browser(tab, "Capture by hand", "by-hand", url)
    keyboard, mouse, prompt = tab.page.keyboard, tab.page.mouse, tab.page.locator(".live-prompt")
    box = tab.page.locator(".live-surface").bounding_box()

    def at(row, x=20):
        return box["x"] + x, box["y"] + 40 * ROWS.index(row) + 20

    def drag(start, end):
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()

    def expect(name, value):
        wait_until(lambda: told.get(name) == value)

    expect("ready", True)
    mouse.click(*at("text"))
    keyboard.type("wrong")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("Muñoz @x")
    keyboard.press("Backspace")
    devtools = tab.page.context.new_cdp_session(tab.page)
    devtools.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})
    expect("text", "Muñoz @にほ")
    keyboard.insert_text("日本")
    keyboard.press("Escape")
    expect("key", "Escape")
    assert told["text"] == "Muñoz @日本"
    keyboard.press("ControlOrMeta+a")
    keyboard.press("ControlOrMeta+c")
    wait_until(lambda: tab.page.evaluate("navigator.clipboard.readText()") == "Muñoz @日本")
    tab.page.evaluate("navigator.clipboard.writeText('pasted-secret')")
    for key in ("ControlOrMeta+v", "Tab", "ControlOrMeta+v"):
        keyboard.press(key)
    expect("code", "pasted-secret")
    assert told["text"] == "pasted-secret"

    drag(at("range", 5), at("range", 400))
    expect("range", "100")
    drag(at("card"), at("drop"))
    expect("drop", "card")
    mouse.click(*at("dialogs"))
    prompt.get_by_text("Mind <b>this</b>").wait_for()
    keyboard.press("Enter")
    prompt.get_by_text("Sure?").wait_for()
    keyboard.press("Escape")
    prompt.get_by_label("Who?").fill("prompted-secret")
    tab.press("OK")
    expect("dialogs", [False, "prompted-secret"])
    for row, answer, value in (
        ("select", lambda: prompt.get_by_role("option", name="España").click(), "es"),
        ("date", lambda: [prompt.get_by_label("Value").fill("1971-02-03"), tab.press("OK")], "1971-02-03"),
        ("file", lambda: [prompt.locator("input").set_input_files(__file__), tab.press("OK")], None),
    ):
        prompt.wait_for(state="detached")
        mouse.click(*at(row))
        answer()
        assert wait_until(lambda row=row: told.get(row)) == value or "ROWS" in told[row]

    prompt.wait_for(state="detached")
    mouse.click(*at("pop-up"))
    wait_for_address(tab, site.url("/pop-up"))
    expect("pop-up", "open")
    keyboard.type("ada\n")
    expect("pop-up", "ada")
    wait_for_address(tab, url)
    mouse.wheel(0, 120)
    expect("scroll", 120)
    tab.press("Capture this page")
    tab.dialog.get_by_role("status").get_by_text("r1").wait_for()

    expected = "Basic " + base64.b64encode(b"ada:basic-secret").decode()
    refusal = Reply("", 401, headers={"WWW-Authenticate": 'Basic realm="x"'})
    site.serve("/basic", lambda asked: Reply(page("In")) if asked.headers.get("authorization") == expected else refusal)
    for address in ("file:///misplaced-secret", site.url("/basic")):
        tab.page.locator(".live textarea").press("ControlOrMeta+l")
        keyboard.type(address + "\n")
        if address.startswith("file"):
            tab.dialog.get_by_text("That is not a web address").wait_for()
    prompt.get_by_label("User name").fill("ada")
    prompt.get_by_label("Password").fill("basic-secret")
    tab.press("OK")
    wait_for_address(tab, site.url("/basic"))
    tab.press("Reload")
    wait_until(lambda: len(site.hits("/basic")) == 3)
    wait_for_address(tab, site.url("/basic"))
    tab.press("Back")
    wait_for_address(tab, url)

    bad = server.request(
        "POST", "/api/live/input", json={"session": "x", "inputs": [{"kind": "key", "key": "a-secret"}]}
    )
    assert bad.status_code == 400 and "secret" not in bad.text
    assert profile(server, "by-hand")["in_use"]
    tab.page.close()
    wait_until(lambda: not profile(server, "by-hand")["in_use"])
    assert b"-secret" not in everything_stored(server)


def test_a_login_is_made_in_the_page_and_then_offered_first(tab, server, site):
    members = Members(site)
    server.call("set_profile", name="another", values={})
    server.call("add_nodes", values=[members.url("minutes")])
    tab.click_node("n1")
    tab.press("Capture")
    tab.press("Log in")
    tab.dialog.get_by_label("Profile").fill("Work")
    assert not tab.page.get_by_role("button", name="In a window").count()
    tab.press("Open, then resume")
    log_in(tab, members)
    tab.press("I am done")
    tab.details.get_by_role("heading", name="Members minutes").wait_for()
    assert profile(server, "work")["status"] == "valid" and PASSWORD.encode() not in everything_stored(server)

    [node] = server.call("add_nodes", values=[members.url("accounts")])["nodes"]
    tab.click_node(node["id"])
    tab.press("Run", tab.details)
    tab.page.get_by_title("fetch_webpage_browser").click()
    tab.dialog.get_by_text("will see that you are logged in").wait_for()
    assert tab.dialog.get_by_label("Profile").input_value() == "Work"
    tab.press("Cancel")
    tab.press("Capture as Work")
    tab.details.get_by_role("heading", name="Members accounts").wait_for()

    # A page that opens without the login offers it too, and a list's later pages keep it.
    rows = "".join(f"<li>{word}. {'Open to all. ' * 12}</li>" for word in ("Dredging", "Tides"))
    notices = site.serve("/notices", page(f"<h1>Notices</h1><ul>{rows}</ul><a href={members.url('older')}>Older</a>"))
    [task] = server.run("fetch_webpage", notices)["tasks"]
    tab.page.locator(".run").first.get_by_text("was read anonymously").wait_for()
    tab.press("Use the login Work")
    wait_until(lambda: any(each["logged_in"] for each in server.call("get_node", id=task["target"]["id"])["captures"]))
    tab.click_node(task["target"]["id"])
    tab.press("Point at fields")
    tab.press("A list")
    for word in ("Dredging", "Tides"):
        tab.saved_page.get_by_text(word).click()
    tab.dialog.get_by_label("Name of the field").first.wait_for()
    tab.press("Next page")
    tab.saved_page.get_by_text("Older").click()
    tab.dialog.get_by_text("logged in as Work").wait_for()
    tab.dialog.get_by_label("Name of the type").fill("Notices")
    tab.press("Save and extract")
    assert "sid" in wait_until(lambda: site.hits("/private/older"))[0].cookies

    tab.press("Profiles")
    tab.press("Log in to a site")
    tab.dialog.get_by_label("Address").fill(members.url())
    tab.dialog.get_by_text("It has a login for 127.0.0.1").wait_for()
    tab.press("Open here")
    wait_for_address(tab, members.url())
    tab.press("Close", tab.dialog)
    wait_until(lambda: not profile(server, "Work")["in_use"])
    server.call("delete_profile", name="work")


def test_a_login_that_a_run_begins_appears_in_the_page(tab, server, site):
    members = Members(site)
    server.call("add_nodes", values=["club.example:ada"], type="Account")
    tab.place_of("n1")
    params = {"url": members.login_url, "browser_profile": "club"}
    run = server.call("start_run", enricher="browser_login", targets=["n1"], params=params)
    log_in(tab, members)
    tab.press("Close", tab.dialog)
    assert server.call("wait_for_run", id=run["id"], timeout_s=60)["outcomes"] == {"ok": 1}
    assert profile(server, "club")["status"] == "valid"


def test_imported_cookies_keep_their_port_and_capitals_make_no_second_profile(tab, server, site, tmp_path):
    members, file = Members(site), tmp_path / "cookies.json"
    file.write_text(json.dumps([members.cookie()]))
    tab.press("Profiles")
    for name, address in (("Desk", members.url()), ("desk", "")):
        tab.press("Import cookies", tab.page.locator("dialog footer"))
        tab.dialog.get_by_label("Profile").fill(name)
        tab.dialog.get_by_label("A page for members").fill(address)
        with tab.page.expect_file_chooser() as choosing:
            tab.press("Choose a file")
        choosing.value.set_files(file)
        tab.press("Import", tab.dialog)
        tab.page.get_by_role("dialog", name="Import cookies").wait_for(state="detached")
    card = tab.page.get_by_role("article", name="desk")
    tab.press("Check on the site", card)
    card.get_by_text("valid", exact=True).wait_for()
    assert card.count() == 1 and site.hits("/private/home")
