"""Taking a newer starter from the task that its older copy could not read."""

from pathlib import Path

from graph_explorer.recipes.starter_types import StarterVersion
from tests.support.linkedin_pages import job, profile


def test_a_task_offers_the_newer_starter(tab, server, site):
    Path(server.project, "types.yaml").write_text(StarterVersion("linkedin", 1).text, encoding="utf-8")
    url = site.serve("/in/ada", profile(job("Analyst", "Acme", "2019 - 2020")))
    tab.page.reload()
    server.call("start_run", enricher="extract_dom_data", targets=[url], type="LinkedInProfile")
    tab.page.get_by_text("A newer version of the starter linkedin exists.").wait_for()
    tab.press("Update the starter")
    tab.page.get_by_text("Read 5 of 6 fields").wait_for()
