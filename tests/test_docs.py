import re
from pathlib import Path

from tests.support import reference
from tests.support.site import page

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(), re.DOTALL)[1]


def test_the_reference_matches_the_code():
    assert reference.FILE.read_text() == reference.reference(), "run: python -m tests.support.reference"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = [(file, link) for file in PAGES for link in re.findall(r"\]\(([\w./-]+)[#)]", file.read_text())]
    assert [(file.name, link) for file, link in links if not (file.parent / link).exists()] == []
    assert {f"docs/{file.name}" for file in PAGES[1:]} <= {link for file, link in links if file == PAGES[0]}


def test_links_to_sections_name_a_heading():
    def anchors(file):
        headings = re.findall(r"^#+ (.+)", file.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [(file, *link) for file in PAGES for link in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", file.read_text())]
    lost = [(file.name, to) for file, name, to in links if to not in anchors(file.parent / (name or file.name))]
    assert links and lost == []


def test_the_manuals_python_example_runs(site, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    url = site.serve("/", page("<p>An ordinary page about the harbour and its berths.</p>", "Harbour"))
    exec(example("manual.md", "python").replace("https://example.org", url))
    assert f"title Harbour {tmp_path / 'case' / 'evidence'}" in capsys.readouterr().out


def test_the_example_playbook_runs(project, site):
    (project.path / "playbooks" / "own.yaml").write_text(example("playbooks.md", "yaml"))
    site.serve("/contact", page("<p>Write to the harbour office at office@harbour.example for a berth.</p>"))
    start = site.serve("/", page('<p>The harbour office: <a href="/contact">contact</a>, <a href="/tag/x">x</a></p>'))
    assert "office@harbour.example" in [node.label for node in project.playbook("own", [start]).new_nodes]
    assert site.hits("/tag/x") == []
