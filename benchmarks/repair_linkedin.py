"""What a repair does from LinkedIn's markup of 2025 to that of 2026.

The saved pages of the two years show different people. So the 2025 page is first used as it is, and then with the
person of the 2026 page written into its markup. The selectors are those that a person would write for 2025.
"""

import json
import os
import tempfile
from copy import deepcopy
from pathlib import Path

from lxml import html

from graph_explorer import Project
from tests.support.shared_data import OFFLINE_HEADERS, SHARED_DATA
from tests.support.site import Reply, Site

FOLDER = SHARED_DATA / "sites" / "linkedin"
SINGLE = {"name": "h1", "headline": ".text-body-medium.break-words", "location": ".text-body-small.inline.break-words"}
JOBS = "//*[@id='experience']/..//li[contains(@class, 'artdeco-list__item')]"
COLUMNS = {
    "role": ".t-bold > span[aria-hidden]",
    "company": "span.t-14.t-normal:not(.t-black--light) > span[aria-hidden]",
    "dates": ".pvs-entity__caption-wrapper",
}
TYPE = {"name": "Profile", "selectors": SINGLE | {"jobs": {"xpath": JOBS, "many": True, "fields": COLUMNS}}}
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes()) if FOLDER.is_dir() else {}


def parsed(name):
    return html.document_fromstring((FOLDER / name).read_bytes(), html.HTMLParser(encoding="utf-8"))


def with_the_later_person(root):
    person = EXPECTED["sdui_profile.html"]
    for name, selector in SINGLE.items():
        root.cssselect(selector)[0].text = person[name]
    lines = parsed("sdui_profile.html").xpath("//*[contains(@componentkey, 'ExperienceTopLevelSection')]//p")
    dates = [text for each in lines if " - " in (text := each.text_content()) and " · " in text]
    rows = root.xpath(JOBS)
    for job, period in zip(person["jobs"], dates, strict=True):
        rows[0].addprevious(row := deepcopy(rows[0]))
        for selector, text in zip(COLUMNS.values(), (job["role"], job["company"], period), strict=True):
            shown = row.cssselect(selector)[0]
            for each in (shown, shown.getnext()):  # the second is for screen readers
                each[:], each.text = [], text
    for row in rows:
        row.drop_tree()
    return root


def repair(folder, site, earlier):
    def read(path, root):
        headers = OFFLINE_HEADERS | {"Content-Type": "text/html; charset=utf-8"}
        url = site.serve(path, Reply(html.tostring(root, encoding="utf-8"), headers=headers))
        project.run("fetch_webpage", [url], type="Profile", delay_s=0)
        return project.run("extract_dom_data", [url], {"plain_first": True}, delay_s=0).tasks[0].target.metadata

    with Project(folder) as project:
        (folder / "types.yaml").write_text(json.dumps([TYPE], indent=2))
        read("/in/one", earlier)
        read("/in/one", parsed("sdui_profile.html"))
        for field in project.repair_type("Profile", apply=True).fields:
            print(f"  {field.name}: {field.status}. {field.reason or ''} {field.values[0].new}")
            for column in field.columns:
                print(f"    {column.name}: {column.status}. {column.reason or ''}")
        unseen, right = (
            read("/in/two", parsed("sdui_profile_before_scroll.html")),
            EXPECTED["sdui_profile_before_scroll.html"],
        )
        for name in SINGLE:
            result = "right" if unseen.get(name) == right[name] else "wrong" if unseen.get(name) else "not read"
            print(f"  {name} of another 2026 profile: {result}")


def main():
    cases = {"Two people": parsed("pvs_profile.html"), "One person": with_the_later_person(parsed("pvs_profile.html"))}
    site = Site()
    with tempfile.TemporaryDirectory(prefix="gx-benchmark-") as scratch:
        os.environ["GX_HOME"] = str(Path(scratch, "home"))
        for name, earlier in cases.items():
            print(name, flush=True)
            repair(Path(scratch, name), site, earlier)
    site.close()


if __name__ == "__main__":
    main()
