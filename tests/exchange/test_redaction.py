import hashlib
import html
import json
from base64 import b64decode, b64encode, urlsafe_b64encode
from io import BytesIO
from urllib.parse import quote, quote_plus
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from warcio.archiveiterator import ArchiveIterator

from graph_explorer import InputError
from graph_explorer.exchange.redaction.masker import Masker
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import ProfileLimits, Profiles
from graph_explorer.operations.files.archiving import export_archive, verify_archive
from graph_explorer.operations.files.reporting import write_report
from graph_explorer.store.writing.observation import FactSource, Observer
from tests.support.exchanging import load
from tests.support.members import write_profile
from tests.support.site import Reply, page

SECRET = "k9Xq/7+Tz=Lm4Vb2Rw"
NAME = "Zoë O'Rourke"
SPELLINGS = [
    str,
    html.escape,
    quote_plus,
    lambda text: quote(quote(text, safe=""), safe=""),
    lambda text: json.dumps(text)[1:-1].replace("/", r"\/"),
    lambda text: json.dumps(json.dumps(text))[3:-3],
    lambda text: "".join(f"&#{ord(sign)};" for sign in text),
    lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    lambda text: text.encode().hex(),
]


@settings(max_examples=25)
@given(st.text("abXY019 +/=&\"'<%_.é漢😀", min_size=8, max_size=16).map(lambda text: f"k{text}9"))
def test_a_secret_is_masked_in_every_common_encoding(secret):
    mask = Masker([secret], [])
    for spell in SPELLINGS:
        assert mask(f"[{spell(secret)}]").startswith("[REDACTED"), spell(secret)
    for encode in (b64encode, urlsafe_b64encode):
        for before in ("", "a", "ab"):
            assert "REDACTED" in mask(encode(f"{before}{secret};".encode()).decode())


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("by ZOË O'ROURKE.", "by REDACTED."),
        ("Zo&euml;&nbsp;O&#x27;Rourke", "REDACTED"),
        ("Zoe\u0308 O'Rourke", "REDACTED"),
        ("<b>Zoë</b>\n<i>O'Rourke</i>", "<b>REDACTED</b><i></i>"),
        ("?q=by%20Zo%C3%AB+O%27Rourke", "?q=by%20REDACTED"),
        ("Ann wrote the Annual report", "REDACTED wrote the Annual report"),
        ("作者是王小明。", "作者是REDACTED。"),
    ],
)
def test_a_chosen_text_is_masked_as_whole_words(text, masked):
    assert Masker([], [NAME, "Ann", "王小明"])(text) == masked


def everything_in(archive):
    with ZipFile(archive) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}
    records = ArchiveIterator(BytesIO(files.pop("archive/data.warc.gz")))
    warc = b"".join(f"{each.rec_headers}{each.http_headers}".encode() + each.raw_stream.read() for each in records)
    return files | {"warc": warc}


def shows_red(picture):
    image = Image.open(BytesIO(picture)).convert("RGB")
    return any(red > 200 and green < 60 for _, (red, green, _) in image.getcolors(2**24))


def test_nothing_masked_leaves_in_any_copy_and_the_project_is_untouched(project, site, tmp_path):
    portrait = BytesIO()
    Image.new("RGB", (40, 40), "red").save(portrait, "PNG")
    site.serve("/me.png", Reply(portrait.getvalue(), headers={"Content-Type": "image/png"}))
    site.serve(
        "/state.js",
        Reply(
            f"window.me = {json.dumps([NAME, SECRET], ensure_ascii=False)}", headers={"Content-Type": "text/javascript"}
        ),
    )
    body = f"""<div id="me" style="background:red"><img src="/me.png"><a href="/u/zrourke">{html.escape(NAME)}</a></div>
        <h1>Minutes</h1><p>{"The berth went to Tern Freight. " * 9} Seen by {NAME}.</p>
        <a href="/out?t={quote(SECRET, safe="")}">Log out</a><script src="/state.js"></script>"""
    legacy = {"Content-Type": "text/html; charset=windows-1252"}
    url = site.serve("/private", Reply(page(body, f"Minutes for {NAME}").encode("cp1252"), headers=legacy))
    write_profile("work", [{"name": "sid", "value": SECRET, "domain": site.host, "path": "/", "expires": -1}])
    [task] = project.run("fetch_webpage_browser", [url], {"browser_profile": "work"}).tasks
    assert task.outcome == "ok", task.message
    project.note(task.target.id, f"Checked by {NAME}")
    workspace, archive, report = project._workspace, tmp_path / "case.wacz", tmp_path / "report.html"

    assert "logged in" in export_archive(workspace, archive).warnings[0]
    assert "logged in" in write_report(workspace, report).warnings[0]
    assert any(shows_red(data) for name, data in everything_in(archive).items() if name.endswith(".png"))

    written = export_archive(workspace, archive, redact_selectors=["#me", ".absent"])
    write_report(workspace, report, redact_selectors=["#me"])
    files = everything_in(archive) | {"report": report.read_bytes()}
    for name in ("graph.json", "graph.graphml"):
        project.export(tmp_path / name, redact_selectors=["#me"])
        files[name] = (tmp_path / name).read_bytes()
    for name, data in files.items():
        assert not [each for each in (b"Rourke", b"rourke", b"Lm4Vb2Rw", portrait.getvalue()) if each in data], name
    assert b"The berth went to Tern Freight" in files["warc"]
    pictures = [data for name, data in files.items() if name.endswith(".png")]
    pictures += [b64decode(each.partition(b'"')[0]) for each in files["report"].split(b";base64,")[1:]]
    assert [shows_red(each) for each in pictures] == [False, False]
    assert any("'.absent' matches nothing" in each for each in written.warnings)

    exported = {each.original_sha256: each.exported_sha256 for each in written.redacted}
    held = {hashlib.sha256(data).hexdigest() for data in files.values()}
    for capture in task.captures:
        assert exported[capture.sha256] in held, capture.kind
        assert capture.sha256.encode() in files["datapackage.json"]
    dom = next(each.sha256 for each in task.captures if each.kind == "dom")
    assert dom.encode() in files["report"]
    assert exported[dom].encode() in files["report"]
    assert verify_archive(workspace, archive).ok
    assert project.verify().ok


def test_a_bad_selector_writes_nothing(project, tmp_path):
    with pytest.raises(InputError, match="not a CSS or XPath selector"):
        export_archive(project._workspace, tmp_path / "case.wacz", redact_selectors=["div["])
    assert not (tmp_path / "case.wacz").exists()


def test_a_name_in_a_workbooks_properties_or_in_utf_16_does_not_leave(project, tmp_path):
    for author in (NAME, "Somebody Else"):
        book = openpyxl.Workbook()
        book.active.append(["a.example"])
        book.properties.creator = author
        book.save(data := BytesIO())
        load(project._workspace, data.getvalue(), f"by {author[0]}.xlsx")
    load(project._workspace, f"Domain,Remark\nb.example,{NAME}\n".encode("utf-16-le"), "wide.csv")
    written = project.export(tmp_path / "case.json", redact_texts=[NAME])
    assert {each.url: each.exported_sha256 for each in written.redacted} == {
        "file:by%20Z.xlsx": None,
        "file:wide.csv": None,
    }


def test_a_name_in_a_search_query_or_a_profiles_name_does_not_leave_in_json(project, tmp_path):
    project.add(["a.example"])
    observer = Observer(run=1, origin="enricher", node=1, enricher="x", profile="Quokka", looked_for=("quokka\n*",))
    with project._workspace.store.observe(observer) as observation:
        observation.set(1, "title", "A page", FactSource(None, "quokka\n1"))
    project.export(tmp_path / "case.json", redact_texts=["Quokka"])
    assert "quokka" not in (tmp_path / "case.json").read_text().lower()
    assert project.import_file(tmp_path / "case.json").node_count == 1


@pytest.mark.parametrize(
    ("term", "spellings"),
    [
        ("+34 600 333 444", ["+34600333444", "600 33 34 44", "0034-600-333-444", "34600333444", "%2B34600333444"]),
        ("600 333 444", ["+34600333444", "+34 600 333 444", "600.333.444"]),
        ("020 7946 0958", ["+442079460958", "+44 (0)20 7946 0958"]),
        ("Call +44 20 7946 0958 now", ["02079460958"]),
        (NAME, ["Zoë O’Rourke", "Zoe ORourke", "zoe-o-rourke", "zoe_orourke", "O&rsquo;Rourke, Zo\\u00eb"]),
        ("Lukasz Sorensen", ["Łukasz Sørensen", "%C5%81ukasz%20S%C3%B8rensen", "lukasz.sorensen", "LukaszSorensen"]),
        ("Jürgen Weiß", ["juergen-weiss", "J%FCrgen+Wei%DF", "Jur\u00adgen Weiss"]),
        ("Ana@München.example", ["ana@xn--mnchen-3ya.example", "ana%40münchen.example"]),
        ("ES91 2100 0418 4502 0005 1332", ["ES9121000418450200051332"]),
        ("Renée", ["Rene\u0301e", "renee\u0301"]),
    ],
)
def test_a_term_is_masked_in_every_spelling_that_means_the_same(term, spellings):
    mask = Masker([], [term])
    assert {each: mask(f"é /in/{each}/ é") for each in spellings} == dict.fromkeys(spellings, "é /in/REDACTED/ é")


def test_a_term_inside_a_longer_word_or_number_stays():
    text = "3ada9f Canada 96003334445 Lukaszewski"
    assert Masker([], ["Ada", "600 333 444", "Łukasz"])(text) == text


def test_a_redacted_report_names_no_profile_and_says_which_terms_did_nothing(project, site, tmp_path):
    write_profile("night-owl", [{"name": "sid", "value": SECRET, "domain": site.host, "path": "/", "expires": -1}])
    Profiles(Home()).set_limits("night-owl", ProfileLimits(sites=("harbour.example",)))
    [task] = project.run("fetch_webpage_browser", [site.url("/zoe-orourke")], {"browser_profile": "night-owl"}).tasks
    assert "night-owl" in task.message
    project.add(["+34 600 333 444"])
    project.merge([node.id for node in project.add(["Zoë O’Rourke", "Quokka Roe"], "Person").nodes][::-1])
    terms = [NAME, "600 333 444", "Nobody Here"]
    for name, write in (("report.html", project.report), ("graph.json", project.export)):
        warnings = write(tmp_path / name, redact_texts=terms).warnings
        written = (tmp_path / name).read_text().lower()
        assert [each for each in ("night-owl", "rourke", "600333444", "quokka") if each in written] == []
        assert [each.split("'")[1] for each in warnings if "matches nothing" in each] == ["Nobody Here"]
